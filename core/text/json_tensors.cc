#include "tensorwire/text/json_tensors.h"

#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/tensor/elements.h"
#include "tensorwire/tensor/half.h"

namespace tensorwire {
namespace {

void WriteFloat(const uint8_t* at, size_t size, JsonWriter& json) {
  size == sizeof(float) ? json.Float(Load<float>(at)) : json.Float(Load<double>(at));
}

void WriteElement(const Tensor& tensor, size_t i, JsonWriter& json) {
  const DTypeInfo& info = Info(tensor.dtype);
  const uint8_t* at = tensor.values.values.data() + i * info.size;
  switch (info.family) {
    case Family::kSigned:
      return AppendInteger(IntegerAt(tensor.values, i), json.out());
    case Family::kUnsigned:
      return AppendInteger(static_cast<uint64_t>(IntegerAt(tensor.values, i)), json.out());
    case Family::kBool:
      return json.out().Append(*at != 0 ? "true" : "false");
    case Family::kHalf:
      return json.Float(HalfToFloat(Load<uint16_t>(at), tensor.dtype));
    case Family::kFloat:
      return WriteFloat(at, info.size, json);
    case Family::kComplex:
      return json.List(
          2, [&](size_t part) { WriteFloat(at + part * info.size / 2, info.size / 2, json); });
    case Family::kString:
      return json.String(tensor.values.BytesAt(i));
    case Family::kVariant:
      return WriteDenseTensor(tensor.variants[i], json);
  }
}

// TFDS gives -1 to what has no label.
void WriteClass(int64_t number, std::span<const std::string> classes, JsonWriter& json) {
  if (static_cast<uint64_t>(number) >= classes.size()) return json.out().Append("null");
  AppendJsonString(classes[number], json.out());
}

// A tensor with no elements is [], since its other dimensions may be any size.
void WriteNested(const Tensor& tensor, JsonWriter& json, std::span<const std::string> classes = {},
                 size_t dimension = 0, size_t position = 0) {
  if (dimension == tensor.rank()) {
    return classes.empty() ? WriteElement(tensor, position, json)
                           : WriteClass(tensor.int64s()[position], classes, json);
  }
  const size_t size = tensor.size() == 0 ? 0 : static_cast<size_t>(tensor.shape[dimension]);
  json.List(size, [&](size_t i) {
    WriteNested(tensor, json, classes, dimension + 1, position * size + i);
  });
}

void WriteSparse(const SparseTensor& sparse, const StoredTensor& stored, JsonWriter& json) {
  json.out().Append(StrCat(
      "{\"dtype\":\"", Info(sparse.values.dtype).name, "\",\"denseShape\":",
      ListText(sparse.dense_shape.int64s()), stored.shape_inferred ? ",\"shapeInferred\":true" : "",
      stored.invalid.empty() ? "" : StrCat(",\"invalid\":", Quoted(stored.invalid)),
      ",\"indices\":"));
  const auto width = static_cast<size_t>(sparse.indices.shape[1]);
  // Rows with no columns take no room, so an invalid tensor may claim any number of them.
  json.List(width > 0 ? sparse.indices.size() / width : sparse.entries(), [&](size_t row) {
    json.out().Append(ListText(sparse.indices.int64s().subspan(row * width, width)));
  });
  json.out().Append(",\"values\":");
  WriteNested(sparse.values, json);
  json.Close('}');
}

}  // namespace

void WriteDenseTensor(const Tensor& tensor, JsonWriter& json, const StoredTensor* stored) {
  const DeclaredTensor* declared = stored != nullptr ? stored->declared : nullptr;
  json.out().Append(
      StrCat("{\"dtype\":\"", Info(tensor.dtype).name,
             stored != nullptr && stored->dtype_guessed ? "\",\"dtypeGuessed\":true" : "\"",
             ",\"shape\":", ListText(tensor.shape)));
  if (declared != nullptr && !declared->image_shape.empty())
    json.out().Append(StrCat(",\"imageShape\":", ListText(declared->image_shape)));
  if (stored != nullptr && !stored->invalid.empty())
    json.out().Append(StrCat(",\"invalid\":", Quoted(stored->invalid)));
  json.out().Append(",\"values\":");
  WriteNested(tensor, json);
  if (declared != nullptr && !declared->classes.empty() && tensor.dtype == DType::kInt64) {
    json.out().Append(",\"names\":");
    WriteNested(tensor, json, declared->classes);
  }
  json.Close('}');
}

void WriteStoredTensor(const StoredTensor& stored, JsonWriter& json) {
  json.List(stored.dense.size() + stored.sparse.size(), [&](size_t i) {
    stored.dense.empty() ? WriteSparse(stored.sparse[i], stored, json)
                         : WriteDenseTensor(stored.dense[i], json, &stored);
  });
}

}  // namespace tensorwire
