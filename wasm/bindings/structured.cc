// Slicing structured values. Only their structure comes in; the values stay in JavaScript.

#include "sink.h"
#include "tensor.h"
#include "tensorwire/structured/get_item.h"
#include "tensorwire/structured/slice_tensor.h"

namespace tensorwire::js {
namespace {

// A leaf comes in as a null array whose list size is its number, and goes out as its chosen runs.
Array DescribeRuns(const Array& leaf, std::span<const Run> runs) {
  Array result = Array::Primitive(DType::kUint32, Buffer::CopyOf(AsBytes(runs)));
  result.list_size = leaf.list_size;
  return result;
}

val Get(const val& structure, const val& key) {
  return ToJs(GetItem(ArrayFrom(structure), KeyFrom(key), DescribeRuns),
              [](const Array& array) { return ToJs(array); });
}

val SliceByKey(const val& tensor, bool is_sparse, const std::string& text) {
  Result<std::vector<KeyPart>> key = ParseKey(text);
  if (!key.ok()) return ToJs(std::move(key).status());
  return is_sparse ? ToJs(SliceTensor(SparseFrom(tensor), *key), SparseToJs)
                   : ToJs(SliceTensor(TensorFrom(tensor), *key), TensorToJs);
}

val Parse(const std::string& text) {
  return ToJs(ParseKey(text), [](const std::vector<KeyPart>& key) {
    return List(key, [](const KeyPart& part) {
      const auto bound = [](std::optional<int64_t> number) {
        return number ? Number(*number) : val::null();
      };
      return Object({{"type", Number(part.type)},
                     {"name", Text(part.name)},
                     {"start", bound(part.start)},
                     {"stop", bound(part.stop)},
                     {"step", bound(part.step)}});
    });
  });
}

}  // namespace

std::vector<KeyPart> KeyFrom(const val& key) {
  return VectorFrom(key, [](const val& part) {
    const auto bound = [&](const char* name) {
      return part[name].isNull() ? std::nullopt
                                 : std::optional(static_cast<int64_t>(part[name].as<double>()));
    };
    return KeyPart{*EnumAt<KeyPart::Type>(part, "type"), TextAt(part, "name"), bound("start"),
                   bound("stop"), bound("step")};
  });
}

EMSCRIPTEN_BINDINGS(structured) {
  emscripten::function("getItem", &Get);
  emscripten::function("sliceByKey", &SliceByKey);
  emscripten::function("parseKey", &Parse);
}

}  // namespace tensorwire::js
