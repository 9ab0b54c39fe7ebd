#include "tensorwire/table/arrow_values.h"

#include <algorithm>

#include "tensorwire/array/builder.h"
#include "tensorwire/array/take.h"
#include "tensorwire/base/json.h"
#include "tensorwire/query/number.h"
#include "tensorwire/table/arrow_reader.h"
#include "tensorwire/table/fixed_bytes.h"
#include "tensorwire/table/rounding.h"
#include "tensorwire/tensor/half.h"

namespace tensorwire {
namespace {

constexpr int64_t kNanosecondsADay = 86'400'000'000'000;
constexpr int64_t kDaysOfInt64 = INT64_MAX / (kNanosecondsADay / 1000);  // As microseconds.

// A null list may have items, which mean nothing.
Array WithoutHiddenItems(Array lists) {
  bool has_any = false;
  for (size_t i = 0; !lists.validity.empty() && i < lists.length; ++i)
    has_any |= !lists.IsValid(i) && lists.SizeOf(i) > 0;
  if (!has_any) return lists;
  ListBuilder sizes;
  std::vector<uint32_t> items;
  for (size_t i = 0; i < lists.length; ++i) {
    const size_t size = lists.IsValid(i) ? lists.SizeOf(i) : 0;
    sizes.Add(size);
    for (size_t item = 0; item < size; ++item) items.push_back(lists.Begin(i) + item);
  }
  return Array::List(sizes.FinishOffsets(), Take(lists.child(), items), lists.validity);
}

template <typename IsSet>
Buffer BitmapOf(size_t count, IsSet is_set) {
  ByteBuffer bits;
  std::memset(bits.Extend((count + 7) / 8), 0, (count + 7) / 8);
  for (size_t i = 0; i < count; ++i) bits.data()[i / 8] |= (is_set(i) ? 1 : 0) << i % 8;
  return bits.Finish();
}

// Each value that is not null becomes what `append` writes.
template <typename Append>
Array Spelled(const Array& values, Append append) {
  ListBuilder sizes;
  ByteBuffer text;
  for (size_t i = 0; i < values.length; ++i) {
    const size_t before = text.size();
    if (values.IsValid(i)) append(i, text);
    sizes.Add(text.size() - before);
  }
  Array strings = Array::Binary(sizes.FinishOffsets(), text.Finish());
  strings.validity = values.validity;
  return strings;
}

template <typename T, typename Convert>
Array Mapped(const Array& values, DType dtype, T of_null, Convert convert) {
  ByteBuffer bytes;
  T* to = bytes.Extend<T>(values.length);
  for (size_t i = 0; i < values.length; ++i) to[i] = values.IsValid(i) ? convert(i) : of_null;
  Array result = Array::Primitive(dtype, bytes.Finish());
  result.validity = values.validity;
  return result;
}

}  // namespace

[[gnu::cold]] Result<LeafValues> LeafValues::Of(const ArrowLeaf& leaf, const Array& rows,
                                                int64_t nanoseconds) {
  LeafValues result(leaf);
  const Array* array = &rows;
  Buffer validity = rows.validity;
  auto field = leaf.route.begin();
  Array items;
  while (array->layout == Layout::kStruct || array->layout == Layout::kList) {
    if (array->layout == Layout::kStruct) {
      array = &array->children[*field++];
    } else {
      Array lists = WithoutHiddenItems(
          Array::List(array->offsets, array->child(), std::exchange(validity, {})));
      items = std::exchange(lists.children[0], {});
      array = &items;
      result.lists_.push_back(std::move(lists));
    }
    validity = BothValid(validity, array->validity);
  }
  result.values_ = *array;
  result.values_.validity = validity;
  // A dictionary that has no values, and only nulls, has not shown its lists.
  while (std::cmp_less(result.lists_.size(), leaf.depth)) {
    ListBuilder lists;
    lists.AddNulls(std::exchange(result.values_, Array::Null(0)).length);
    result.lists_.push_back(lists.Finish({}));
  }
  TW_TRY(result.Normalize(nanoseconds));
  return result;
}

[[gnu::cold]] Status LeafValues::Normalize(int64_t nanoseconds) {
  using Meaning = ArrowField::Meaning;
  const ArrowField& field = *leaf_->field;
  const Array stored = values_;
  if (stored.layout == Layout::kNull) return {};
  if (field.meaning == Meaning::kDecimal || field.meaning == Meaning::kUuid) {
    is_number_text_ = field.meaning == Meaning::kDecimal;
    values_ = Spelled(stored, [&](size_t i, ByteBuffer& out) {
      is_number_text_ ? AppendDecimal(stored.BytesAt(i), field.scale, out)
                      : AppendUuid(stored.BytesAt(i), out);
    });
  } else if (field.meaning == Meaning::kInt96 || field.nanoseconds > 0) {
    const bool is_date = (field.signs & SignsOf(Sign::kDate)) != 0;
    return ScaleTimes(nanoseconds > 0 ? nanoseconds : is_date ? kNanosecondsADay : 1000);
  } else if (stored.dtype == DType::kFloat16) {
    values_ = Mapped(stored, DType::kFloat32, 0.0F, [&](size_t i) {
      return HalfToFloat(stored.values.as<uint16_t>()[i], DType::kFloat16);
    });
  } else if (Info(stored.dtype).family <= Family::kBool) {
    values_ = WidenedIntegers(stored);
    const std::span<const int64_t> bits = values_.values.as<int64_t>();
    is_number_text_ = stored.dtype == DType::kUint64 &&
                      std::any_of(bits.begin(), bits.end(), [](int64_t one) { return one < 0; });
    if (is_number_text_) {
      values_ = Spelled(stored, [&](size_t i, ByteBuffer& out) {
        AppendInteger(stored.values.as<uint64_t>()[i], out);
      });
    }
  }
  return {};
}

[[gnu::cold]] Status LeafValues::ScaleTimes(int64_t nanoseconds) {
  const bool is_int96 = leaf_->field->meaning == ArrowField::Meaning::kInt96;
  const int64_t own = is_int96 ? 1 : leaf_->field->nanoseconds;
  const Array stored = is_int96 ? values_ : WidenedIntegers(values_);
  values_ = stored;
  if (own == nanoseconds && !is_int96) return {};
  const int64_t factor = std::max<int64_t>(own / nanoseconds, 1);
  const int64_t divisor = std::max<int64_t>(nanoseconds / own, 1);
  Status fault;
  values_ = Mapped(stored, DType::kInt64, int64_t{0}, [&](size_t i) {
    const Int96Time time =
        is_int96 ? ReadInt96(stored.BytesAt(i)) : Int96Time{0, stored.values.as<int64_t>()[i]};
    int64_t value = 0;
    int64_t of_days = 0;
    bool overflows = __builtin_mul_overflow(time.nanoseconds / divisor, factor, &value);
    overflows |= __builtin_mul_overflow(time.days, kNanosecondsADay / nanoseconds, &of_days);
    overflows |= __builtin_add_overflow(value, of_days, &value);
    // Spark's microseconds wrap around on their way to a Julian day near the end of their range,
    // and back.
    const bool is_wrapped = is_int96 && nanoseconds == 1000 && time.days < 0 &&
                            time.days > -kDaysOfInt64 - kJulianDayOf1970 - 2;
    if (fault.ok() && overflows && !is_wrapped)
      fault = Misfit(i, "has a time that is out of the range of int64");
    if (fault.ok() && time.nanoseconds % divisor != 0) {
      fault = nanoseconds == kNanosecondsADay
                  ? Misfit(i, "is a date, but has a time of day; save it as a timestamp")
                  : Misfit(i, "has a part of a microsecond, which would be lost; --cast ",
                           leaf_->name, "=int64 stores nanoseconds");
    }
    return value;
  });
  return fault;
}

void LeafValues::ObserveRounding(uint32_t column, uint64_t position, Observer& observer) const {
  if (values_.layout != Layout::kPrimitive && !is_number_text_) return;
  for (size_t i = 0; i < values_.length; ++i) {
    Signs signs = 0;
    if (values_.dtype == DType::kFloat64) {
      const double value = values_.values.as<double>()[i];
      if (IsOrdinary(value, observer.seen(column))) continue;
      signs = RoundingOf(value, false);
    } else if (values_.dtype == DType::kInt64) {
      signs = RoundingOf(values_.values.as<int64_t>()[i]);
    } else if (values_.dtype == DType::kFloat32) {
      signs = RoundingOf(double{values_.values.as<float>()[i]}, false);
    } else if (values_.IsValid(i)) {
      signs = RoundingOfDigits(AsText(values_.BytesAt(i)), false);
    }
    if ((signs & ~observer.seen(column)) == 0 || !values_.IsValid(i)) continue;
    observer.BeginRow(position + RowOf(i));
    observer.NoteAll(column, signs, TextAt(i));
  }
}

bool LeafValues::IsBinary() const {
  return values_.layout == Layout::kBinary && !IsUtf8(values_.values.bytes());
}

[[gnu::cold]] Result<std::vector<Array>> LeafValues::ToColumns(const ColumnPlan& plan,
                                                               bool fills_nulls) const {
  const bool has_strings = values_.layout == Layout::kBinary && !is_number_text_;
  if (has_strings && plan.kind != Kind::kBytes)
    return Misfit(0, "is bytes here, but must be ", KindName(plan.kind));
  if (plan.kind != Kind::kInt64 && !plan.keeps_integers) {
    TW_ASSIGN(Array column,
              InLists(plan.kind == Kind::kFloat ? ToFloats() : ToStrings(), fills_nulls));
    return std::vector{std::move(column)};
  }
  std::vector<uint8_t> is_other(lists_.empty() ? values_.length : lists_[0].length);
  TW_ASSIGN(Array integers, ToInt64s(plan.nan_is_null, plan.keeps_integers ? &is_other : nullptr));
  TW_ASSIGN(Array whole, InLists(std::move(integers), fills_nulls));
  if (!plan.keeps_integers) return std::vector{std::move(whole)};
  TW_ASSIGN(Array other, InLists(ToFloats(), fills_nulls));
  other.validity = BitmapOf(is_other.size(), [&](size_t row) { return is_other[row] != 0; });
  whole.validity = BitmapOf(is_other.size(),
                            [&](size_t row) { return whole.IsValid(row) && is_other[row] == 0; });
  return std::vector{std::move(whole), std::move(other)};
}

Result<Array> LeafValues::ToInt64s(bool nan_is_null, std::vector<uint8_t>* other_rows) const {
  if (values_.dtype == DType::kInt64 && (lists_.empty() || values_.validity.empty()))
    return values_;
  Status fault;
  std::vector<uint8_t> is_nan(values_.length);
  Array integers = Mapped(values_, DType::kInt64, int64_t{0}, [&](size_t i) -> int64_t {
    if (values_.dtype == DType::kInt64) return values_.values.as<int64_t>()[i];
    double value = 0;
    if (is_number_text_) {
      const Number number = *ParseNumber(AsText(values_.BytesAt(i)));
      if (number.is_integer()) return number.floor;
      value = number.wide;
    } else {
      value = values_.dtype == DType::kFloat64 ? values_.values.as<double>()[i]
                                               : values_.values.as<float>()[i];
      if (value == std::trunc(value) && value < 0x1p63 && value >= -0x1p63)
        return static_cast<int64_t>(value);
    }
    const auto stored = static_cast<float>(value);
    if (std::isnan(value) && nan_is_null) {
      is_nan[i] = 1;
    } else if (other_rows != nullptr && stored != std::trunc(stored)) {
      (*other_rows)[RowOf(i)] = 1;  // The cast will refuse it, unless a filter drops it first.
    } else if (fault.ok()) {
      fault = Misfit(i, "has ", TextAt(i),
                     ", which is not a whole number in the range of int64; --cast ", leaf_->name,
                     "=bytes keeps its digits");
    }
    return 0;
  });
  TW_TRY(std::move(fault));
  integers.validity =
      BitmapOf(values_.length, [&](size_t i) { return values_.IsValid(i) && is_nan[i] == 0; });
  return integers;
}

Array LeafValues::ToFloats() const {
  if (values_.dtype == DType::kFloat32 && (lists_.empty() || values_.validity.empty()))
    return values_;
  return Mapped(values_, DType::kFloat32, NAN, [&](size_t i) {
    if (is_number_text_) return ParseNumber(AsText(values_.BytesAt(i)))->narrow;
    if (values_.dtype == DType::kFloat64) return static_cast<float>(values_.values.as<double>()[i]);
    if (values_.dtype == DType::kInt64) return static_cast<float>(values_.values.as<int64_t>()[i]);
    return values_.values.as<float>()[i];
  });
}

[[gnu::cold]] Array LeafValues::ToStrings() const {
  // A null in a list may have bytes behind it.
  if (values_.layout == Layout::kBinary && (lists_.empty() || values_.validity.empty()))
    return values_;
  return Spelled(values_, [&](size_t i, ByteBuffer& out) { out.Append(TextAt(i)); });
}

[[gnu::cold]] Result<Array> LeafValues::InLists(Array values, bool fills_nulls) const {
  if (lists_.empty()) {
    Array lists = Array::FixedList(values.length, 1, values);
    lists.validity = values.validity;
    return lists;
  }
  for (size_t i = 0; !fills_nulls && !values.validity.empty() && i < values.length; ++i) {
    if (values.IsValid(i)) continue;
    return Misfit(i,
                  "has a null inside a list, which a feature cannot hold; --fill-null writes 0, "
                  "NaN or \"\" in its place");
  }
  for (auto level = lists_.rbegin(); level != lists_.rend(); ++level)
    values = Array::List(level->offsets, std::move(values), level->validity);
  return values;
}

[[gnu::cold]] std::string LeafValues::TextAt(size_t i) const {
  if (values_.layout == Layout::kBinary) return std::string(AsText(values_.BytesAt(i)));
  if (values_.dtype == DType::kInt64) return StrCat(values_.values.as<int64_t>()[i]);
  if (values_.dtype == DType::kFloat64) return NumberText(values_.values.as<double>()[i]);
  ByteBuffer text;
  AppendFloat(values_.values.as<float>()[i], text);
  return std::string(AsText(text.bytes()));
}

size_t LeafValues::RowOf(size_t i) const {
  for (auto level = lists_.rbegin(); level != lists_.rend(); ++level) {
    const std::span<const int32_t> ends = level->offsets.as<int32_t>().subspan(1);
    i = std::upper_bound(ends.begin(), ends.end(), static_cast<int32_t>(i)) - ends.begin();
  }
  return i;
}

template <typename... Pieces>
[[gnu::cold]] Status LeafValues::Misfit(size_t i, const Pieces&... problem) const {
  return Fail(Code::kMismatch, Quoted(leaf_->name), " ", problem...)
      .WithFeature(leaf_->name)
      .WithRecord(i < values_.length ? RowOf(i) : 0);
}

}  // namespace tensorwire
