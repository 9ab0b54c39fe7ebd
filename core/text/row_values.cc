// The part of RowWriter that turns a value of any type into one of a kind.

#include <algorithm>
#include <cmath>

#include "tensorwire/example/entries.h"
#include "tensorwire/query/number.h"
#include "tensorwire/text/row_writer.h"

namespace tensorwire {
namespace {

bool HasInteger(const TextValue& value) {
  return value.type == TextValue::kInteger || value.type == TextValue::kBoolean;
}

bool IsWhole(const TextValue& value) {
  if (HasInteger(value) || value.type == TextValue::kNull) return true;
  const std::optional<Number> number = ParseNumber(value.text);
  return number && number->is_integer();
}

}  // namespace

Status RowWriter::Misfit(uint32_t column, const TextValue& value, std::string_view problem) const {
  const std::string& name = table_.columns[column].name;
  const std::string text = Excerpt(value.text);
  return Fail(Code::kMismatch, value.type <= TextValue::kBase64 ? Quoted(text) : text, " in ",
              Quoted(name), " ", problem)
      .WithFeature(name);
}

Status RowWriter::Pack(uint32_t column, Kind& kind, std::span<const TextValue> values) {
  const ColumnPlan& type = table_.columns[column];
  if (kind == Kind::kNone && !values.empty()) kind = Kind::kBytes;  // It has only had nulls.
  if (kind == Kind::kFloat && type.keeps_integers) {
    const auto fraction = std::find_if_not(
        values.begin(), values.end(),
        [&](const TextValue& value) { return IsNan(value) ? type.nan_is_null : IsWhole(value); });
    if (fraction == values.end()) {
      kind = Kind::kInt64;
    } else if (const auto stored = static_cast<float>(fraction->real);
               std::isfinite(stored) && stored == std::floor(stored)) {
      // The cast itself would see a whole number.
      return Misfit(column, *fraction, "is not a whole number of 64 bits");
    }
  }
  packed_.Clear();
  for (const TextValue& value : values) {
    if (kind == Kind::kInt64 && HasInteger(value)) {
      const uint8_t* end = WriteVarint(value.integer, packed_.Reserve(kMaxVarintSize));
      packed_.Resize(end - packed_.data());
    } else if (kind == Kind::kFloat && value.type >= TextValue::kBoolean) {
      packed_.Push(static_cast<float>(value.real));
    } else if (const bool is_null =
                   value.type == TextValue::kNull || (kind == Kind::kInt64 && IsNan(value));
               is_null && !table_.fills_nulls) {
      return Fail(Code::kMismatch, Quoted(type.name),
                  " has a null or a missing value inside a list, which a feature cannot hold; "
                  "--fill-null writes 0, NaN or \"\" in its place")
          .WithFeature(type.name);
    } else {
      TW_TRY(PackOne(column, kind, is_null ? TextValue() : value));
    }
  }
  return {};
}

Status RowWriter::PackOne(uint32_t column, Kind kind, const TextValue& value) {
  if (kind == Kind::kBytes) {
    ByteBuffer made;
    if (value.type == TextValue::kBase64 && !AppendFromBase64(value.text, made))
      return Misfit(column, value, "is not base64");
    // A number keeps its digits, as they were written.
    const Bytes bytes = value.type == TextValue::kBase64 ? made.bytes() : AsBytes(value.text);
    Copy(bytes, AddField(1, bytes.size(), packed_));
    return {};
  }
  std::optional<Number> number;
  if (value.type == TextValue::kNull) {
    number = Number{.wide = NAN};
  } else if (value.type != TextValue::kBase64) {
    number = ParseNumber(value.text);
  }
  if (!number) return Misfit(column, value, StrCat("is not ", KindName(kind)));
  if (kind == Kind::kFloat) {
    packed_.Push(static_cast<float>(number->wide));
  } else if (number->is_integer() || value.type == TextValue::kNull) {
    AppendVarint(number->floor, packed_);
  } else {
    const bool is_huge = number->beyond != 0 && std::isfinite(number->wide);
    return Misfit(column, value, is_huge ? "is out of the range of int64" : "is not int64");
  }
  return {};
}

}  // namespace tensorwire
