// Encoding tapes, and writing files.

#include "boundary.h"
#include "tensorwire/base/budget.h"
#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/example/tape_encoder.h"
#include "tensorwire/record/deflater.h"
#include "tensorwire/record/record_writer.h"

namespace tensorwire::js {
namespace {

Tape TapeFrom(const val& tape) {
  const auto numbers = [&](DType dtype, const char* name) {
    return Array::Primitive(dtype, BufferFrom(tape[name]));
  };
  return {numbers(DType::kUint32, "words"), StringsFrom(tape["newNames"]),
          Array::Binary(BufferFrom(tape["offsets"]), BufferFrom(tape["bytes"])),
          numbers(DType::kFloat32, "floats"), numbers(DType::kInt64, "int64s")};
}

val EncodeTape(const val& tape) {
  Buffer record;
  const Status status = TapeEncoder().Encode(TapeFrom(tape), [&](Bytes bytes) {
    record = Buffer::CopyOf(bytes);
    return CheckArraySize(bytes.size(), 1);
  });
  return status.ok() ? ToJs(record) : ToJs(status);
}

val EncodeColumns(const val& features, const val& lists) {
  const Batch batch = {ArrayFrom(features), ArrayFrom(lists)};
  const Message message =
      batch.feature_lists.names.empty() ? Message::kExample : Message::kSequenceExample;
  return ToJs(EncodeBatch(batch, message), [](const Array& records) { return ToJs(records); });
}

std::unique_ptr<PartCutter> NewCutter(int compression) {
  return std::make_unique<PartCutter>(static_cast<Compression>(compression));
}

val Cut(PartCutter& cutter, const val& content, bool last) {
  return ToJs(cutter.Add(BufferFrom(content).bytes(), last));
}

val Deflate(const val& parts) { return ToJs(DeflateParts(BufferFrom(parts).bytes())); }

ShardPlan ShardPlanFrom(const val& options) {
  return {CountAt(options, "count"), CountAt(options, "expectedRecords"),
          CountAt(options, "records"), CountAt(options, "bytes")};
}

std::unique_ptr<ShardDealer> NewDealer(const val& options) {
  return std::make_unique<ShardDealer>(ShardPlanFrom(options));
}

// `offsets` are where some frames begin, and where the last ends.
val Deal(ShardDealer& dealer, const val& offsets) {
  const Buffer bytes = BufferFrom(offsets);
  const std::span<const int32_t> ends = bytes.as<int32_t>();
  ByteBuffer shards;
  for (size_t i = 1; i < ends.size(); ++i)
    shards.Push<uint32_t>(dealer.Next(ends[i] - ends[i - 1]));
  return ToJs(Array::Primitive(DType::kUint32, shards.Finish()))["values"];
}

class Writer {
 public:
  explicit Writer(const val& options)
      : writer_(*EnumAt<Compression>(options, "compression"), ShardPlanFrom(options),
                LimitsFrom(options["limits"])) {}

  val Write(const val& tape, bool last) {
    const Status status =
        encoder_.Encode(TapeFrom(tape), [&](Bytes record) { return writer_.Write(record); });
    return status.ok() ? Take(last) : ToJs(status);
  }

  val WriteFramed(const val& piece) {
    return ToJs(writer_.WriteFramed(BufferFrom(piece).bytes()), Number<size_t>);
  }

  val Take(bool last) {
    return List(writer_.Take(last), [](const ShardedWriter::Chunk& chunk) {
      return Object({{"shard", Number(chunk.shard)}, {"bytes", ToJs(chunk.bytes)}});
    });
  }

 private:
  TapeEncoder encoder_;
  ShardedWriter writer_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(write) {
  emscripten::function("encodeTape", &EncodeTape);
  emscripten::class_<Writer>("Writer")
      .constructor<const val&>()
      .function("write", &Writer::Write)
      .function("writeFramed", &Writer::WriteFramed)
      .function("take", &Writer::Take);
  emscripten::class_<ShardDealer>("ShardDealer").constructor(&NewDealer).function("next", &Deal);
  emscripten::function("encodeBatch", &EncodeColumns);
  emscripten::class_<PartCutter>("PartCutter").constructor(&NewCutter).function("add", &Cut);
  emscripten::function("deflateParts", &Deflate);
}

}  // namespace tensorwire::js
