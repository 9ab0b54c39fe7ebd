#include "tensorwire/dataset/tfds_features.h"

#include <algorithm>

#include "tensorwire/dataset/tfds_splits.h"

namespace tensorwire {
namespace {

using Encoding = DeclaredTensor::Encoding;
using Type = JsonValue::Type;

constexpr size_t kMostDepth = 64;

// The Python classes that TFDS named before version 4.5, and the keys of feature.proto for them.
constexpr std::pair<std::string_view, std::string_view> kKeys[] = {
    {"FeaturesDict", "featuresDict"},
    {"Sequence", "sequence"},
    {"Dataset", "sequence"},
    {"Tensor", "tensor"},
    {"Scalar", "tensor"},
    {"ClassLabel", "classLabel"},
    {"Image", "image"},
    {"Video", "video"},
    {"Audio", "audio"},
    {"BBoxFeature", "boundingBox"},
    {"Text", "text"},
    {"Translation", "translation"},
    {"TranslationVariableLanguages", "translation"}};

// Where a feature is in the tree.
struct Path {
  Path Child(std::string_view key) const {
    std::string dotted(key);
    std::replace(dotted.begin(), dotted.end(), '/', '.');
    if (depth == 0) return {std::string(key), dotted, 1, lengths};
    return {StrCat(name, "/", key), StrCat(file_stem, "-", dotted), depth + 1, lengths};
  }
  Path InSequence(int64_t length) const {
    Path inner = *this;
    inner.lengths.push_back(length);
    return inner;
  }

  std::string name;
  std::string file_stem;
  size_t depth = 0;
  Shape lengths;  // Of the sequences around it.
};

// A size that is not given varies. One that is no integer is -2, which no shape may have.
int64_t SizeIn(const JsonValue& size) {
  return size.is(Type::kNull) ? -1 : ProtoInteger(size).value_or(-2);
}

Shape ShapeIn(const JsonValue& content) {
  const JsonValue& stored = content["shape"];
  Shape shape;
  for (const JsonValue& size : (stored.is(Type::kList) ? stored : stored["dimensions"]).items())
    shape.push_back(SizeIn(size));
  return shape;
}

std::optional<DType> DTypeIn(const JsonValue& content) {
  const std::string& name = content["dtype"].text();
  return DTypeNamed(name == "str" || name == "object" ? "string" : name);
}

bool HasSeveralUnknownSizes(const Shape& shape) {
  return std::count(shape.begin(), shape.end(), -1) > 1;
}

class Flattener {
 public:
  Status Add(const JsonValue& feature, const Path& path) {
    if (path.depth + path.lengths.size() > kMostDepth)
      return Fail(Code::kMalformed, "its features nest more than ", kMostDepth, " deep");
    for (const auto& [old_name, key] : kKeys) {
      if (feature[key].is(Type::kObject)) return AddOfKind(key, feature[key], false, path);
    }
    const std::string& type =
        (feature["type"].is(Type::kText) ? feature["type"] : feature["pythonClassName"]).text();
    const std::string_view class_name = std::string_view(type).substr(type.rfind('.') + 1);
    const JsonValue& json = feature["jsonFeature"]["json"];
    TW_ASSIGN(const JsonValue parsed,
              json.is(Type::kText) ? JsonValue::Parse(json.text()) : JsonValue());
    for (const auto& [old_name, key] : kKeys) {
      if (old_name == class_name)
        return AddOfKind(key, json.is(Type::kText) ? parsed : feature["content"],
                         class_name.ends_with("VariableLanguages"), path);
    }
    return {};
  }

  std::vector<TfdsFeature> features;

 private:
  Status AddOfKind(std::string_view kind, const JsonValue& content, bool has_variable_languages,
                   const Path& path) {
    if (kind == "featuresDict") {
      // In the oldest form the content is the features themselves.
      const bool is_bare = !content.items().empty() && content.items()[0]["type"].is(Type::kText);
      for (const JsonValue& child : (is_bare ? content : content["features"]).items())
        TW_TRY(Add(child, path.Child(child.key())));
      return {};
    }
    if (kind == "sequence")
      return Add(content["feature"], path.InSequence(SizeIn(content["length"])));
    if (kind == "classLabel")
      return Put({.dtype = DType::kInt64}, path, path.file_stem + ".labels.txt");
    if (kind == "boundingBox") return Put({.dtype = DType::kFloat32, .shape = {4}}, path);
    if (kind == "tensor") return AddTensor(content, path);
    if (kind == "translation") {
      if (has_variable_languages || content["variableLanguagesPerExample"].integer() != 0) {
        TW_TRY(Put({.dtype = DType::kString}, path.Child("language").InSequence(-1)));
        return Put({.dtype = DType::kString}, path.Child("translation").InSequence(-1));
      }
      for (const JsonValue& language : content["languages"].items())
        TW_TRY(Put({.dtype = DType::kString}, path.Child(language.text())));
      return {};
    }
    Shape shape = ShapeIn(content);
    if (kind == "image") return Put({.dtype = DType::kString, .image_shape = shape}, path);
    if (kind != "video") return {};
    const int64_t frames = shape.empty() ? -1 : shape[0];
    if (!shape.empty()) shape.erase(shape.begin());
    return Put({.dtype = DType::kString, .image_shape = shape}, path.InSequence(frames));
  }

  Status AddTensor(const JsonValue& content, const Path& path) {
    const std::optional<DType> dtype = DTypeIn(content);
    if (!dtype) return {};
    const std::string& stored = content["encoding"].text();
    const Encoding encoding = stored == "bytes"  ? Encoding::kRaw
                              : stored == "zlib" ? Encoding::kZlib
                                                 : Encoding::kValues;
    const Shape shape = ShapeIn(content);
    // An encoded tensor with several unknown sizes is stored as `value`, beside its `shape`.
    const bool is_paired = encoding != Encoding::kValues && HasSeveralUnknownSizes(shape);
    return Put({.dtype = *dtype, .shape = shape, .encoding = encoding},
               is_paired ? path.Child("value") : path);
  }

  Status Put(DeclaredTensor tensor, const Path& path, std::string labels_file = "") {
    const bool is_ragged = path.lengths.size() > 1;
    tensor.name = path.name + (is_ragged ? "/ragged_flat_values" : "");
    if (tensor.encoding == Encoding::kValues) {
      const Shape outer = is_ragged ? Shape{-1} : path.lengths;
      tensor.shape.insert(tensor.shape.begin(), outer.begin(), outer.end());
    } else {
      tensor.is_sequence = !path.lengths.empty();
    }
    for (const int64_t size : tensor.shape) {
      if (size < -1 || size >= int64_t{1} << 53)
        return Fail(Code::kMalformed, "the shape of ", Quoted(tensor.name), " is not valid");
    }
    if (HasSeveralUnknownSizes(tensor.shape)) tensor.shape = {-1};
    features.push_back({std::move(tensor), std::move(labels_file)});
    return {};
  }
};

}  // namespace

Result<std::vector<TfdsFeature>> ReadTfdsFeatures(std::string_view json) {
  TW_ASSIGN(const JsonValue tree, JsonValue::Parse(json));
  Flattener flattener;
  if (const Status status = flattener.Add(tree, {}); !status.ok())
    return Fail(Code::kMalformed,
                "these are not features as TFDS writes them: ", status.error().message);
  return std::move(flattener.features);
}

std::vector<std::string> ClassNamesIn(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  std::vector<std::string> names;
  if (!IsUtf8(AsBytes(text))) return names;
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  for (size_t begin = 0; (begin = text.find_first_not_of(kSpaces, begin)) != std::string::npos;) {
    const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    names.emplace_back(line.substr(0, line.find_last_not_of(kSpaces) + 1));
    begin += line.size();
  }
  return names;
}

}  // namespace tensorwire
