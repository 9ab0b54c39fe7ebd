#include "tensorwire/query/cast.h"

#include "tensorwire/query/number.h"
#include "tensorwire/query/values.h"

namespace tensorwire {
namespace {

std::string TextOf(const Value& value) {
  if (value.kind == Kind::kBytes) return std::string(value.text);
  ByteBuffer text;
  value.kind == Kind::kFloat ? AppendFloat(value.real, text) : AppendInteger(value.integer, text);
  return std::string(AsText(text.bytes()));
}

std::string Shown(const Value& value) {
  constexpr size_t kLongestShown = 60;
  if (value.kind != Kind::kBytes) return TextOf(value);
  return value.text.size() <= kLongestShown && IsPrintable(AsBytes(value.text))
             ? Quoted(value.text)
             : StrCat("a value of ", value.text.size(), " bytes");
}

}  // namespace

Result<Array> Cast(const FeatureView& feature, Kind kind) {
  ValuesBuilder out;
  for (ValueCursor cursor({&feature, 1}); cursor.left() > 0;) {
    const Value value = cursor.Next();
    if (kind == Kind::kBytes) {
      out.AddString(AsBytes(TextOf(value)));
      continue;
    }
    const std::optional<Number> number = value.kind == Kind::kBytes   ? ParseNumber(value.text)
                                         : value.kind == Kind::kFloat ? Number::Of(value.real)
                                                                      : Number::Of(value.integer);
    if (!number) return Fail(Code::kMismatch, Shown(value), " is not a number");
    if (kind == Kind::kFloat) {
      out.bytes().Push(number->narrow);
    } else if (number->is_integer()) {
      out.bytes().Push(number->floor);
    } else {
      return Fail(Code::kMismatch, Shown(value), " is not a whole number of 64 bits");
    }
  }
  return out.Finish(DTypeOf(kind));
}

}  // namespace tensorwire
