// Reading files: the pump, and the sinks that do not look inside records.

#include "sink.h"
#include "tensorwire/array/builder.h"
#include "tensorwire/record/record_index.h"
#include "tensorwire/record/record_pump.h"

namespace tensorwire::js {
namespace {

class Pump {
 public:
  Pump(const val& options, Sink& sink)
      : pump_({EnumAt<Compression>(options, "compression"), FlagAt(options, "skipDamage"),
               LimitsFrom(options["limits"])},
              {CountAt(options, "skip"), CountAt(options, "limit"), CountAt(options, "step")},
              sink.core()) {}

  void BeginFile(double record, double offset) {
    pump_.BeginFile({static_cast<uint64_t>(record), static_cast<uint64_t>(offset)});
  }
  uintptr_t Reserve(size_t size) {
    return reinterpret_cast<uintptr_t>(pump_.reader().Reserve(size));
  }
  void Commit(size_t size) { size > 0 ? pump_.reader().Commit(size) : pump_.reader().Close(); }
  val Run() { return ToJs(pump_.Run(), Number<PumpEvent>); }
  double Delivered() { return static_cast<double>(pump_.delivered()); }
  int FileCompression() {
    return static_cast<int>(pump_.reader().compression().value_or(Compression::kNone));
  }

  val LastDamage() {
    const Damage& damage = pump_.damage();
    return Object({{"code", Number(damage.code)},
                   {"reason", Text(damage.reason)},
                   {"record", Number(damage.record)},
                   {"begin", Number(damage.begin)},
                   {"end", Number(damage.end)}});
  }

 private:
  RecordPump pump_;
};

struct Discarder : RecordSink {
  Status Add(const Record& /*record*/) override { return {}; }
};

struct Collector : RecordSink {
  explicit Collector(BatchSize size) : size(size) {}
  Status Add(const Record& record) override {
    payloads.AddString(record.payload);
    return {};
  }
  bool Full() const override {
    return payloads.string_count() >= size.rows || payloads.byte_size() >= size.bytes;
  }

  BatchSize size;
  ValuesBuilder payloads;
};

std::unique_ptr<Sink> DiscardSink() {
  return MakeSink<Discarder>([](Discarder&) { return val::undefined(); });
}

std::unique_ptr<Sink> RecordsSink(const val& options) {
  return MakeSink<Collector>(
      [](Collector& sink) { return ToJs(sink.payloads.Finish(DType::kString)); },
      BatchSizeFrom(options));
}

std::unique_ptr<Sink> IndexSink() {
  return MakeSink<RecordIndexer>([](RecordIndexer& sink) {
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

// Gives a sink records that are already in memory. A failure has the record's position.
val AddRecords(Sink& sink, const val& list) {
  const Array records = StringsFrom(list);
  for (size_t i = 0; i < records.length; ++i) {
    Status status = sink.core().Add({records.BytesAt(i), {i}});
    if (!status.ok()) return ToJs(std::move(status).WithRecord(i));
  }
  return val::undefined();
}

}  // namespace

BatchSize BatchSizeFrom(const val& options) {
  return {static_cast<size_t>(CountAt(options, "rows")),
          static_cast<size_t>(CountAt(options, "bytes"))};
}

EMSCRIPTEN_BINDINGS(record) {
  emscripten::class_<Sink>("Sink")
      .function("take", &Sink::Take)
      .function("addRecords", &AddRecords);
  emscripten::class_<Pump>("Pump")
      .constructor<const val&, Sink&>()
      .function("beginFile", &Pump::BeginFile)
      .function("reserve", &Pump::Reserve)
      .function("commit", &Pump::Commit)
      .function("run", &Pump::Run)
      .function("delivered", &Pump::Delivered)
      .function("compression", &Pump::FileCompression)
      .function("damage", &Pump::LastDamage);
  emscripten::function("discardSink", &DiscardSink);
  emscripten::function("recordsSink", &RecordsSink);
  emscripten::function("indexSink", &IndexSink);
}

}  // namespace tensorwire::js
