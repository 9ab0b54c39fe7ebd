// ArrayRecord: writing it, and reading its index.

#include "tensorwire/record/array_record.h"

#include "boundary.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/record/record_writer.h"

namespace tensorwire::js {
namespace {

// `compress` is a function from bytes to a zstd frame, or undefined.
std::unique_ptr<ArrayRecordWriter> NewWriter(const val& compress) {
  if (compress.isUndefined()) return std::make_unique<ArrayRecordWriter>(nullptr);
  return std::make_unique<ArrayRecordWriter>([compress](Bytes plain, ByteBuffer& out) {
    AppendFrom(compress(val(emscripten::typed_memory_view(plain.size(), plain.data()))), out);
  });
}

val Add(ArrayRecordWriter& writer, const val& frames, bool last) {
  return ToJs(writer.Add(BufferFrom(frames).bytes(), last));
}

// Undefined, or how many bytes it needs, or five numbers for each block.
val IndexOf(const val& tail, const val& file) {
  const std::optional<ArrayRecordIndex> index = ReadArrayRecordIndex(
      BufferFrom(tail).bytes(), CountAt(file, "size"), CountAt(file, "maxRecordBytes"));
  if (!index) return val::undefined();
  if (index->tail_size > 0) return Number(index->tail_size);
  ByteBuffer table;
  for (const auto& [stored_offset, first, size, records] : index->blocks) {
    for (const uint64_t number : {stored_offset, first.offset, size, first.record, records})
      table.Push(static_cast<double>(number));
  }
  return ToJs(Array::Primitive(DType::kFloat64, table.Finish()))["values"];
}

bool IsName(const std::string& name) { return IsArrayRecordName(name); }

val CheckCompression(int compression, bool is_array_record) {
  return ToJs(CheckWrittenCompression(static_cast<Compression>(compression), is_array_record));
}

}  // namespace

EMSCRIPTEN_BINDINGS(array_record) {
  emscripten::class_<ArrayRecordWriter>("ArrayRecordWriter")
      .constructor(&NewWriter)
      .function("add", &Add);
  emscripten::function("arrayRecordIndex", &IndexOf);
  emscripten::function("isArrayRecordName", &IsName);
  emscripten::function("checkWrittenCompression", &CheckCompression);
}

}  // namespace tensorwire::js
