#include "tensorwire/detect/declared_tensor.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/base/budget.h"
#include "tensorwire/detect/stored_tensor.h"
#include "tensorwire/record/inflater.h"
#include "tensorwire/tensor/half.h"
#include "tensorwire/tensor/raw.h"

namespace tensorwire {
namespace {

using Encoding = DeclaredTensor::Encoding;

Kind KindThatHolds(const DeclaredTensor& declared, bool is_raw) {
  const Family family = Info(declared.dtype).family;
  if (is_raw || family >= Family::kComplex) return Kind::kBytes;
  return family == Family::kHalf || family == Family::kFloat ? Kind::kFloat : Kind::kInt64;
}

// An Example has every integer as an int64, and every float with 32 bits.
Result<Array> Narrow(const Array& stored, DType dtype) {
  const DTypeInfo& info = Info(dtype);
  if (stored.dtype == dtype) return stored;
  ByteBuffer out;
  for (size_t i = 0; i < stored.length; ++i) {
    if (stored.dtype == DType::kFloat32) {
      const double value = stored.values.as<float>()[i];
      if (info.family != Family::kHalf) {
        out.Push(value);
        continue;
      }
      const uint16_t half = HalfFromDouble(value, dtype);
      if (HalfToFloat(half, dtype) != value && !std::isnan(value)) {
        ByteBuffer text;
        AppendFloat(static_cast<float>(value), text);
        return Fail(Code::kMismatch, AsText(text.bytes()), " would change as a ", info.name);
      }
      out.Push(half);
      continue;
    }
    const int64_t value = stored.values.as<int64_t>()[i];
    const bool is_signed = info.family == Family::kSigned;
    const int bits = info.family == Family::kBool ? 1 : 8 * info.size - (is_signed ? 1 : 0);
    if (bits < 64 && (is_signed && value < 0 ? ~value : value) >> bits != 0)
      return Fail(Code::kMismatch, value, " does not fit ", info.name);
    std::memcpy(out.Extend(info.size), &value, info.size);
  }
  return Array::Primitive(dtype, out.Finish());
}

// Some writers store each byte of an array as a value of its own.
bool IsSpelledOut(const Array& strings, const DeclaredTensor& declared) {
  for (size_t i = 0; i < strings.length; ++i) {
    if (strings.SizeOf(i) != 1) return false;
  }
  const auto is_one = [](int64_t size) { return size == 1; };
  return strings.length > 1 &&
         (Info(declared.dtype).size > 1 || !std::ranges::all_of(declared.shape, is_one));
}

// Where two or more sizes vary, TFDS stores each tensor as x/value and its shape in x/shape.
Status ApplyStoredShapes(const ExampleView& view, const NameTable& names, StoredTensor& stored) {
  if (!stored.name.ends_with("/value") || stored.declared->shape != Shape{-1}) return {};
  const std::optional<NameId> id =
      names.Find(StrCat(stored.name.substr(0, stored.name.rfind('/')), "/shape"));
  for (const FeatureView& feature : view.features) {
    if (feature.name != id || feature.kind != Kind::kInt64) continue;
    const Array all = ValuesOf(feature);
    const size_t rank = all.length / stored.dense.size();
    for (size_t i = 0; i < stored.dense.size(); ++i) {
      const Int64Span sizes = all.values.as<int64_t>().subspan(i * rank, rank);
      const Result<int64_t> count = ElementCount(sizes);
      if (!count.ok() || static_cast<uint64_t>(*count) != stored.dense[i].size())
        return Fail(Code::kMismatch, "its ", stored.dense[i].size(),
                    " values do not fill the stored shape ", ListText(sizes));
      stored.dense[i].shape.assign(sizes.begin(), sizes.end());
    }
  }
  return {};
}

Status Decode(const FeatureView& feature, const DeclaredTensor& declared, const Limits& limits,
              std::vector<Tensor>& tensors) {
  const bool is_raw = declared.encoding == Encoding::kZlib ||
                      (declared.encoding == Encoding::kRaw && feature.kind <= Kind::kBytes) ||
                      Info(declared.dtype).family == Family::kComplex;
  const Kind kind = KindThatHolds(declared, is_raw);
  if (feature.kind != kind && feature.kind != Kind::kNone)
    return Fail(Code::kMismatch, "it is stored as ", KindName(feature.kind), ", not ",
                KindName(kind));
  ValuesBuilder builder;
  AppendValues(feature, builder);
  const Array stored = builder.Finish(DTypeOf(kind));
  if (is_raw && IsSpelledOut(stored, declared)) {
    TW_ASSIGN(tensors.emplace_back(), DecodeDeclared(stored.values.bytes(), declared, limits));
    return {};
  }
  if (is_raw) {
    for (size_t i = 0; i < stored.length; ++i) {
      TW_ASSIGN(tensors.emplace_back(), DecodeDeclared(stored.BytesAt(i), declared, limits));
    }
    return {};
  }
  std::optional<Shape> shape = FitShape(declared.shape, stored.length);
  if (!shape && stored.length == 0) return {};  // An optional feature that is not there.
  if (!shape) return Fail(Code::kMismatch, "it has ", stored.length, " values");
  TW_ASSIGN(Array values, Narrow(stored, declared.dtype));
  tensors.emplace_back(std::move(*shape), std::move(values));
  return {};
}

}  // namespace

JsonValue DeclaredJson(const DeclaredTensor& declared) {
  const auto same = [](const auto& item) { return JsonValue(item); };
  JsonValue json = JsonValue::Object();
  json.Set("dtype", Info(declared.dtype).name)
      .Set("shape", JsonValue::ListOf(declared.shape, same));
  if (declared.encoding != DeclaredTensor::Encoding::kValues)
    json.Set("encoding", declared.encoding == DeclaredTensor::Encoding::kZlib ? "zlib" : "bytes");
  if (!declared.image_shape.empty())
    json.Set("imageShape", JsonValue::ListOf(declared.image_shape, same));
  if (!declared.classes.empty()) json.Set("classes", JsonValue::ListOf(declared.classes, same));
  return json;
}

Result<Tensor> DecodeDeclared(Bytes value, const DeclaredTensor& declared, const Limits& limits) {
  if (declared.encoding != Encoding::kZlib) return DecodeRaw(value, declared.dtype, declared.shape);
  constexpr size_t kStep = 64 << 10;
  Inflater inflater(Compression::kZlib);
  Budget budget(limits);
  ByteBuffer plain;
  for (size_t before = SIZE_MAX; before != plain.size();) {
    before = plain.size();
    TW_TRY(inflater.Decompress(value, true, kStep, plain));
    TW_TRY(budget.Spend("decompressing", plain.size() - before));
  }
  return DecodeRaw(plain.bytes(), declared.dtype, declared.shape);
}

Status ApplyDeclared(std::span<const DeclaredTensor> declared, const ExampleView& view,
                     const NameTable& names, const Limits& limits,
                     std::vector<StoredTensor>& found) {
  const auto declaration = [&](NameId name) -> const DeclaredTensor* {
    const auto at =
        std::partition_point(declared.begin(), declared.end(),
                             [&](const DeclaredTensor& one) { return one.name < names[name]; });
    return at != declared.end() && at->name == names[name] && at->parts.empty() ? &*at : nullptr;
  };
  std::vector<NameId> shapes;  // Such as x/shape, which stays a part of x when that is declared.
  for (const StoredTensor& one : found) {
    if (one.form == StoredForm::kShapedList) shapes.push_back(one.features.back());
  }
  std::erase_if(found, [&](const StoredTensor& one) {
    return std::any_of(one.features.begin(), one.features.end(), declaration);
  });
  const auto apply = [&](NameId name, std::span<const FeatureView> steps, bool is_list) -> Status {
    StoredTensor stored = {names[name], StoredForm::kDeclared, {name}, is_list};
    stored.declared = declaration(name);
    if (stored.declared == nullptr) return {};
    Status status;
    for (const FeatureView& step : steps) {
      stored.is_own_values |= step.kind > Kind::kBytes || stored.declared->dtype == DType::kString;
      if (status.ok()) status = Decode(step, *stored.declared, limits, stored.dense);
    }
    if (status.ok() && !stored.dense.empty()) status = ApplyStoredShapes(view, names, stored);
    if (!status.ok()) {
      stored =
          Misfitting(names[name], name, steps, is_list, Misfit::kDeclared,
                     StrCat("is declared as ", Info(stored.declared->dtype).name,
                            ListText(stored.declared->shape), ", but ", status.error().message));
      if (status.error().code == Code::kLimit)
        return Fail(Code::kLimit, "feature ", Quoted(stored.name), " ", stored.invalid)
            .WithFeature(stored.name);
    }
    const std::optional<NameId> shape = names.Find(stored.name + "/shape");
    if (shape && !is_list && declaration(*shape) == nullptr &&
        std::ranges::count(shapes, *shape) > 0)
      stored.features.push_back(*shape);
    if (!stored.dense.empty()) found.push_back(std::move(stored));
    return {};
  };
  for (const FeatureView& feature : view.features)
    TW_TRY(apply(feature.name, {&feature, 1}, false));
  for (const FeatureListView& list : view.lists) TW_TRY(apply(list.name, view.StepsOf(list), true));
  return {};
}

}  // namespace tensorwire
