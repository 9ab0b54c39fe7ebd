#include "tensorwire/detect/raw_array.h"

#include <algorithm>

#include "tensorwire/detect/image_header.h"
#include "tensorwire/detect/payload.h"
#include "tensorwire/tensor/raw.h"

namespace tensorwire {
namespace {

class SiblingFinder {
 public:
  SiblingFinder(const ExampleView& view, const NameTable& names)
      : features_(view.features), order_(names.Order(view.features)), names_(names) {}

  // The nearest feature to `name` that is called by one of the words, and has this kind.
  const FeatureView* Find(std::string_view name, std::initializer_list<const char*> words,
                          Kind kind) const {
    for (const std::string_view stem : {name, StemOf(name), std::string_view()}) {
      for (const char* separator : {"/", "_", "."}) {
        for (const char* word : words) {
          const FeatureView* found = Named(StrCat(stem, stem.empty() ? "" : separator, word));
          if (found != nullptr && found->kind == kind) return found;
        }
      }
    }
    return nullptr;
  }

  // Appends its values, and returns whether there are any.
  bool AddSizes(std::string_view name, std::initializer_list<const char*> words,
                Shape& shape) const {
    const FeatureView* found = Find(name, words, Kind::kInt64);
    if (found == nullptr || found->count > kMaxRank / 4) return false;
    ByteBuffer sizes;
    AppendInt64s(*found, sizes);
    for (const int64_t size : sizes.as<int64_t>()) shape.push_back(size);
    return !sizes.empty();
  }

  const FeatureView* Named(const std::string& name) const {
    const auto at = std::partition_point(
        order_.begin(), order_.end(), [&](uint32_t i) { return names_[features_[i].name] < name; });
    return at != order_.end() && names_[features_[*at].name] == name ? &features_[*at] : nullptr;
  }

 private:
  static std::string_view StemOf(std::string_view name) {
    const size_t end = name.find_last_of("/_.");
    for (const char* ending : {"encoded", "raw", "bytes", "data", "value"}) {
      if (end != name.npos && name.substr(end + 1) == ending) return name.substr(0, end);
    }
    return name;
  }

  std::span<const FeatureView> features_;
  std::vector<uint32_t> order_;
  const NameTable& names_;
};

// From text such as "float32", "tf.float32" or "<dtype: 'float32'>".
std::optional<DType> DTypeIn(const FeatureView& feature) {
  std::string_view text;
  ForEachString(feature, [&](Bytes value) { text = AsText(value); });
  text = text.substr(0, text.rfind("'>"));
  text.remove_prefix(text.find_last_of(".'") + 1);
  for (int number = 1; number <= static_cast<int>(DType::kUint64); ++number) {
    const std::optional<DType> dtype = DTypeFromNumber(number);
    if (dtype && Info(*dtype).name == text) return dtype;
  }
  return std::nullopt;
}

// Small integers that are read as floats come out tiny, or not numbers if they are negative.
std::optional<DType> GuessDType(Bytes bytes, uint64_t size) {
  if (size == 1) return DType::kUint8;
  if (size != 2 && size != 4 && size != 8) return std::nullopt;
  int64_t lead_of_floats = 0;
  for (size_t at = 0; at < bytes.size(); at += size) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[at], size);
    const uint64_t half_exponent = bits >> 10 & 31;
    const bool is_likely =
        size == 2 ? half_exponent > 4 && half_exponent < 31 : IsLikelyFloat(bits, size == 8);
    if (bits != 0) lead_of_floats += is_likely ? 1 : -1;
  }
  if (lead_of_floats < 0)
    return size == 2 ? DType::kUint16 : size == 4 ? DType::kInt32 : DType::kInt64;
  return size == 2 ? DType::kFloat16 : size == 4 ? DType::kFloat32 : DType::kFloat64;
}

// Nothing unless each value fits.
std::vector<Tensor> DecodeAll(std::span<const Bytes> values, const Shape& shape,
                              std::optional<DType> dtype) {
  const Result<int64_t> count = ElementCount(shape);
  if (!count.ok() || *count == 0 || values[0].size() % *count != 0) return {};
  if (!dtype) dtype = GuessDType(values[0], values[0].size() / *count);
  if (!dtype) return {};
  std::vector<Tensor> tensors;
  for (const Bytes value : values) {
    Result<Tensor> tensor = DecodeRaw(value, *dtype, shape);
    if (!tensor.ok()) return {};
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}

StoredTensor AsRawArray(const FeatureView& feature, const std::string& name,
                        const SiblingFinder& siblings) {
  std::vector<Bytes> values;
  ForEachString(feature, [&](Bytes value) { values.push_back(value); });
  const FeatureView* stated = siblings.Find(name, {"dtype"}, Kind::kBytes);
  const std::optional<DType> dtype = stated != nullptr ? DTypeIn(*stated) : std::nullopt;
  StoredTensor stored = {name, StoredForm::kRaw, {feature.name}};
  stored.dtype_guessed = !dtype;
  // Text is far commoner than an array that happens to be printable.
  if (ReadImageHeader(values[0]) || IsPrintable(values[0])) return stored;

  Shape shape;
  if (siblings.AddSizes(name, {"shape"}, shape)) stored.dense = DecodeAll(values, shape, dtype);
  shape.clear();
  if (!stored.dense.empty() || !siblings.AddSizes(name, {"height", "rows"}, shape) ||
      !siblings.AddSizes(name, {"width", "cols"}, shape) || shape.size() != 2)
    return stored;
  siblings.AddSizes(name, {"depth", "channels"}, shape);
  stored.dense = DecodeAll(values, shape, dtype);
  constexpr int64_t kColours = 3;
  if (stored.dense.empty()) stored.dense = DecodeAll(values, {shape[0], shape[1], kColours}, dtype);
  return stored;
}

// x_shape may be about something else, such as the image that points lie in, so it counts only if
// it fits.
StoredTensor AsShapedList(const FeatureView& feature, const std::string& name,
                          const SiblingFinder& siblings) {
  const FeatureView* own = siblings.Named(name + "/shape");
  const FeatureView* sizes = own != nullptr ? own : siblings.Named(name + "_shape");
  if (sizes == nullptr || sizes->kind != Kind::kInt64) return {};
  const Array stored_shape = ValuesOf(*sizes);
  const Int64Span shape = stored_shape.values.as<int64_t>();
  const Result<int64_t> count = ElementCount(shape);
  StoredTensor stored = {name, StoredForm::kShapedList, {feature.name}};
  stored.is_own_values = true;
  if (count.ok() && *count == feature.count) {
    stored.dense.emplace_back(Shape(shape.begin(), shape.end()), ValuesOf(feature));
  } else if (own != nullptr && feature.kind != Kind::kBytes) {
    stored = Misfitting(
        name, feature.name, {&feature, 1}, false, Misfit::kShape,
        StrCat("its ", Plural(feature.count, "value"), " do not fill the shape ", ListText(shape)));
  }
  stored.features.push_back(sizes->name);
  return stored;
}

}  // namespace

void FindRawArrays(const ExampleView& view, const ExampleView& whole, const NameTable& names,
                   std::vector<StoredTensor>& found) {
  std::vector<uint32_t> is_taken;
  for (const StoredTensor& stored : found) {
    for (const NameId name : stored.features) {
      if (is_taken.size() <= name) is_taken.resize(name + 1);
      is_taken[name] |= stored.in_feature_lists ? 0 : 1;
    }
  }
  const SiblingFinder siblings(whole, names);
  for (const uint32_t i : names.Order(view.features)) {
    const FeatureView& feature = view.features[i];
    if (feature.kind == Kind::kNone) continue;
    if (feature.name < is_taken.size() && is_taken[feature.name] != 0) continue;
    const bool is_bytes = feature.kind == Kind::kBytes;
    StoredTensor stored;
    if (is_bytes && IsFilled(feature)) stored = AsRawArray(feature, names[feature.name], siblings);
    if (stored.dense.empty() && (!is_bytes || feature.count > 1))
      stored = AsShapedList(feature, names[feature.name], siblings);
    if (!stored.dense.empty()) found.push_back(std::move(stored));
  }
}

}  // namespace tensorwire
