// Reading files: the pump, and the sinks that do not look inside records.

#include "sink.h"
#include "tensorwire/dataset/random.h"
#include "tensorwire/dataset/record_index.h"
#include "tensorwire/pipeline/payload_sinks.h"
#include "tensorwire/record/record_pump.h"

namespace tensorwire::js {
namespace {

class Pump {
 public:
  Pump(const val& options, SinkHandle& sink)
      : pump_({EnumAt<Compression>(options, "compression"), FlagAt(options, "skipDamage"),
               LimitsFrom(options["limits"]), CountAt(options, "restartSpacing")},
              {CountAt(options, "skip"), CountAt(options, "limit"), CountAt(options, "step"),
               CountAt(options, "resumeAt")},
              sink.pipeline) {
    if (const val shuffle = options["shuffle"]; !shuffle.isUndefined())
      pump_.Shuffle(
          ShuffleBufferFor(CountAt(shuffle, "seed"), EnumAt<uint64_t>(shuffle, "buffer")));
  }

  void Feed(double remainder, double divisor, bool is_last) {
    pump_.TakeShare(static_cast<uint64_t>(remainder), static_cast<uint64_t>(divisor));
    if (is_last) pump_.MarkLastFile();
  }

  void BeginFile(double record, double offset, bool is_pushed) {
    pump_.BeginFile({static_cast<uint64_t>(record), static_cast<uint64_t>(offset)});
    if (is_pushed) pump_.queue();
  }
  void RestartAt(const val& point) {
    pump_.reader().RestartAt(
        {CountAt(point, "stored"), CountAt(point, "plain"), BufferFrom(point["state"])});
    if (!point["end"].isUndefined()) pump_.reader().StopAt(CountAt(point, "end"));
  }
  val TakeRestartPoints() {
    return List(pump_.reader().TakeRestartPoints(), [](const RestartPoint& point) {
      return Object({{"stored", Number(point.stored_offset)},
                     {"plain", Number(point.plain_offset)},
                     {"state", ToJs(point.state)}});
    });
  }
  uintptr_t Reserve(size_t size) {
    return reinterpret_cast<uintptr_t>(pump_.reader().Reserve(size));
  }
  void Commit(size_t size) { size > 0 ? pump_.reader().Commit(size) : pump_.reader().Close(); }
  // In place of Reserve and Commit. Undefined ends the file.
  void Push(const val& block) {
    if (block.isUndefined()) return pump_.queue().Close();
    pump_.queue().Push(BufferFrom(block["frames"]), BufferFrom(block["offsets"]));
  }
  val Run() { return ToJs(pump_.Run(), Number<PumpEvent>); }
  double Delivered() { return static_cast<double>(pump_.delivered()); }
  double NextRecord() { return static_cast<double>(pump_.next_record()); }
  double RecordsRead() { return static_cast<double>(pump_.reader().next_number()); }
  int FileCompression() {
    return static_cast<int>(pump_.reader().compression().value_or(Compression::kNone));
  }

  val LastDamage() {
    const Damage& damage = pump_.damage();
    return Object({{"code", Number(damage.code)},
                   {"file", Number(pump_.damaged_file())},
                   {"reason", Text(damage.reason)},
                   {"record", Number(damage.record)},
                   {"begin", Number(damage.begin)},
                   {"end", Number(damage.end)}});
  }

 private:
  RecordPump pump_;
};

std::unique_ptr<SinkHandle> DiscardSink(const val& options) {
  return MakeSink<Discarder>(
      options, [](Discarder&) { return val::undefined(); },
      options["payload"].isUndefined() ? Parsing::kNone : Parsing::kExamples);
}

std::unique_ptr<SinkHandle> RecordsSink(const val& options) {
  return MakeSink<PayloadCollector>(
      options, [](PayloadCollector& sink) { return ToJs(sink.Finish()); }, BatchSizeFrom(options));
}

std::unique_ptr<SinkHandle> IndexSink(const val& options) {
  return MakeSink<RecordIndexer>(options, [](RecordIndexer& sink) {
    ByteBuffer table;
    for (const auto& [first, size, records] : sink.Finish()) {
      for (const uint64_t number :
           {uint64_t{first.file}, first.offset, size, first.record, records}) {
        table.Push(static_cast<double>(number));
      }
    }
    return ToJs(Array::Primitive(DType::kFloat64, table.Finish()))["values"];
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(record) {
  emscripten::class_<Pump>("Pump")
      .constructor<const val&, SinkHandle&>()
      .function("beginFile", &Pump::BeginFile)
      .function("feed", &Pump::Feed)
      .function("restartAt", &Pump::RestartAt)
      .function("takeRestartPoints", &Pump::TakeRestartPoints)
      .function("reserve", &Pump::Reserve)
      .function("commit", &Pump::Commit)
      .function("push", &Pump::Push)
      .function("run", &Pump::Run)
      .function("delivered", &Pump::Delivered)
      .function("nextRecord", &Pump::NextRecord)
      .function("recordsRead", &Pump::RecordsRead)
      .function("compression", &Pump::FileCompression)
      .function("damage", &Pump::LastDamage);
  emscripten::function("discardSink", &DiscardSink);
  emscripten::function("recordsSink", &RecordsSink);
  emscripten::function("indexSink", &IndexSink);
}

}  // namespace tensorwire::js
