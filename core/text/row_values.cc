// The part of RowWriter that turns a value of any type into one of a kind.

#include <algorithm>
#include <cmath>

#include "tensorwire/example/entries.h"
#include "tensorwire/query/number.h"
#include "tensorwire/text/row_writer.h"

namespace tensorwire {
namespace {

bool HasInteger(const Scalar& value) {
  return value.type == Scalar::kInteger || value.type == Scalar::kBoolean;
}

bool IsWhole(const Scalar& value) {
  if (HasInteger(value) || value.type == Scalar::kNull) return true;
  const std::optional<Number> number = ParseNumber(value.text);
  return number && number->is_integer();
}

// As JavaScript would print it.
void AppendAsText(const Scalar& value, ByteBuffer& out) {
  if (value.type == Scalar::kBoolean) return out.Append(value.integer != 0 ? "true" : "false");
  if (value.type == Scalar::kInteger) return AppendInteger(value.integer, out);
  if (value.type == Scalar::kHugeInteger) return out.Append(value.text);
  AppendFloat(value.real == 0 ? 0 : value.real, out, Style::kJavaScript);
  if (AsText(out.bytes()).ends_with(".0")) out.Resize(out.size() - 2);
}

}  // namespace

Status RowWriter::Misfit(uint32_t column, const Scalar& value, std::string_view problem) const {
  const std::string& name = table_.columns[column].name;
  const std::string text = Excerpt(value.text);
  return Fail(Code::kMismatch, value.type <= Scalar::kBase64 ? Quoted(text) : text, " in ",
              Quoted(name), " ", problem)
      .WithFeature(name);
}

Status RowWriter::Pack(uint32_t column, Kind& kind, std::span<const Scalar> values) {
  const TextColumn& type = table_.columns[column];
  if (kind == Kind::kNone && !values.empty()) kind = Kind::kBytes;  // It has only had nulls.
  if (kind == Kind::kFloat && type.keeps_integers) {
    const auto fraction = std::find_if_not(values.begin(), values.end(), IsWhole);
    if (fraction == values.end()) {
      kind = Kind::kInt64;
    } else if (const auto stored = static_cast<float>(fraction->real);
               std::isfinite(stored) && stored == std::floor(stored)) {
      // The cast itself would see a whole number.
      return Misfit(column, *fraction, "is not a whole number of 64 bits");
    }
  }
  packed_.Clear();
  for (const Scalar& value : values) {
    if (kind == Kind::kInt64 && HasInteger(value)) {
      const uint8_t* end = WriteVarint(value.integer, packed_.Reserve(kMaxVarintSize));
      packed_.Resize(end - packed_.data());
    } else if (kind == Kind::kFloat && value.type >= Scalar::kBoolean) {
      packed_.Push(static_cast<float>(value.real));
    } else if (value.type == Scalar::kNull && !table_.fills_nulls) {
      return Fail(Code::kMismatch, Quoted(type.name),
                  " has a null or a missing value inside a list, which a feature cannot hold; "
                  "--fill-null writes 0, NaN or \"\" in its place")
          .WithFeature(type.name);
    } else {
      TW_TRY(PackOne(column, kind, value));
    }
  }
  return {};
}

Status RowWriter::PackOne(uint32_t column, Kind kind, const Scalar& value) {
  if (kind == Kind::kBytes) {
    ByteBuffer made;
    if (value.type == Scalar::kBase64 && !AppendFromBase64(value.text, made))
      return Misfit(column, value, "is not base64");
    if (value.type > Scalar::kBase64) AppendAsText(value, made);
    const Bytes bytes = value.type == Scalar::kText ? AsBytes(value.text) : made.bytes();
    Copy(bytes, AddField(1, bytes.size(), packed_));
    return {};
  }
  std::optional<Number> number;
  if (value.type == Scalar::kNull) {
    number = Number{.wide = NAN};
  } else if (value.type != Scalar::kBase64) {
    number = ParseNumber(value.text);
  }
  if (!number) return Misfit(column, value, StrCat("is not ", KindName(kind)));
  if (kind == Kind::kFloat) {
    packed_.Push(static_cast<float>(number->wide));
  } else if (number->is_integer() || value.type == Scalar::kNull) {
    AppendVarint(number->floor, packed_);
  } else {
    const bool is_huge = number->beyond != 0 && std::isfinite(number->wide);
    return Misfit(column, value, is_huge ? "is out of the range of int64" : "is not int64");
  }
  return {};
}

}  // namespace tensorwire
