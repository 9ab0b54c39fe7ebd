#include "tensorwire/table/table_builder.h"

#include <algorithm>

namespace tensorwire {
namespace {

template <typename To, typename From, typename Convert>
Array Converted(const Array& values, DType dtype, Convert convert) {
  ByteBuffer out;
  for (const From value : values.values.as<From>()) out.Push(static_cast<To>(convert(value)));
  return Array::Primitive(dtype, out.Finish());
}

// A RowChecker has seen that each value fits.
Array Typed(Array column, const RowField& field, bool as_printed) {
  const RowType type = field.type;
  if (column.layout == Layout::kList) {
    column.children[0] = Typed(column.child(), field, as_printed);
    return column;
  }
  if (field.is_unsigned) return Array::Primitive(DType::kUint64, column.values);
  const auto same = [](int64_t value) { return value; };
  if (type == RowType::kInteger) return Converted<int32_t, int64_t>(column, DType::kInt32, same);
  if (type == RowType::kBoolean) return Converted<uint8_t, int64_t>(column, DType::kBool, same);
  if (type != RowType::kDouble && type != RowType::kDecimal) return column;
  return Converted<double, float>(column, DType::kFloat64, [&](float value) {
    return as_printed ? ShortestAsDouble(value) : value;
  });
}

}  // namespace

Result<Array> AsScalars(const Array& lists, const std::string& name) {
  for (size_t row = 0; row < lists.length; ++row) {
    if (lists.SizeOf(row) == 1 || !lists.IsValid(row)) continue;
    return Fail(Code::kMismatch, "feature ", Quoted(name), " must have one value, not ",
                lists.SizeOf(row))
        .WithFeature(name);
  }
  Array values = lists.child();
  if (lists.validity.empty()) return values;
  ByteBuffer slots;
  if (values.layout == Layout::kStruct) {
    for (Array& field : values.children)
      field = *AsScalars(Array::List(lists.offsets, field, lists.validity), name);
  } else if (values.layout != Layout::kPrimitive) {
    for (size_t row = 0; row <= lists.length; ++row)
      slots.Push<int32_t>(values.Begin(lists.Begin(row)));
    values.offsets = slots.Finish();
  } else {
    const size_t size = Info(values.dtype).size;
    // A copy of a fixed size needs no call, and the next one overwrites what was too much.
    constexpr uint8_t kZeros[16] = {};
    uint8_t* to = slots.Extend(lists.length * size);
    for (size_t row = 0; row < lists.length; ++row, to += size) {
      const uint8_t* const own = values.values.data() + lists.Begin(row) * size;
      std::memcpy(to, lists.IsValid(row) ? own : kZeros, sizeof kZeros);
    }
    values.values = slots.Finish();
  }
  values.length = lists.length;
  values.validity = lists.validity;
  return values;
}

Array Conformed(const Array* column, const Array& type, size_t rows) {
  if (column != nullptr && column->layout != Layout::kNull) {
    Array known = *column;
    if (known.layout == Layout::kList)
      known.children[0] = Conformed(&known.child(), type.child(), 0);
    return known;
  }
  if (type.layout == Layout::kNull) return Array::Null(0);
  if (type.layout != Layout::kList) return ValuesBuilder().Finish(type.dtype);
  ListBuilder lists;
  lists.AddNulls(rows);
  return lists.Finish(Conformed(nullptr, type.child(), 0));
}

TableBuilder::TableBuilder(RowSchema schema, std::span<const std::string> as_printed,
                           BatchSize size)
    : RowColumnBuilder(schema, size), schema_(std::move(schema)) {
  for (const std::string& name : as_printed) static_cast<void>(as_printed_.Intern(name));
}

Array TableBuilder::FinishTable() {
  const Batch batch = Finish();
  Array table = Array::Struct(batch.features.length);
  for (const RowField& field : schema_) {
    Array type = ListBuilder().Finish(ValuesBuilder().Finish(DTypeOf(field.kind())));
    if (field.is_feature_list()) type = ListBuilder().Finish(std::move(type));
    // The fields of a batch are in the order of their names.
    const Array& part = field.is_feature_list() ? batch.feature_lists : batch.features;
    const size_t at =
        std::lower_bound(part.names.begin(), part.names.end(), field.name) - part.names.begin();
    const bool is_there = at < part.names.size() && part.names[at] == field.name;
    Array column = Typed(Conformed(is_there ? &part.children[at] : nullptr, type, table.length),
                         field, as_printed_.Find(field.name).has_value());
    table.AddField(field.name, field.is_scalar() ? std::move(*AsScalars(column, field.name))
                                                 : std::move(column));
  }
  return table;
}

}  // namespace tensorwire
