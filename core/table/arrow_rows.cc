// The part of ArrowEncoder that writes the fields of a row schema, as Spark's writer needs.

#include "tensorwire/row/row_encoder.h"
#include "tensorwire/table/arrow_encoder.h"

namespace tensorwire {
namespace {

Status RowMismatch(const std::string& name, std::string_view problem, size_t row) {
  return Fail(Code::kMismatch, Quoted(name), " ", problem).WithFeature(name).WithRecord(row);
}

// Lists of one value each, as values.
Array Unwrapped(const Array& lists) {
  Array values = lists.child();
  values.validity = lists.validity;
  return values;
}

Status RefuseNullSteps(const std::string& name, const Array& lists) {
  for (size_t row = 0; row < lists.length; ++row) {
    for (size_t step = lists.Begin(row); step < lists.Begin(row + 1); ++step) {
      if (!lists.child().IsValid(step)) return RowMismatch(name, "has a null inside a list", row);
    }
  }
  return {};
}

}  // namespace

Result<Array> ArrowEncoder::ColumnOfField(const std::string& name, Kind kind, int depth,
                                          uint32_t field, const Array& rows) {
  const std::optional<NameId> number = leaf_names_.Find(name);
  if (!number) return Fail(Code::kMismatch, "there is no column ", Quoted(name));
  ArrowLeaf leaf = *leaves_[*number];
  // A column of nothing but nulls has no depth of its own.
  if (leaf.field->format == "n" && leaf.depth < depth) leaf.depth = depth;
  if (leaf.depth != depth || (leaf.field->signs & SignsOf(Sign::kUnsupported)) != 0)
    return RowMismatch(name, "has another type than the schema gives it", 0);
  TW_ASSIGN(const LeafValues values, LeafValues::Of(leaf, rows, 0));
  if (kind == Kind::kFloat) {
    observer_.NoteAll(field, SignsOf(Sign::kReal, Sign::kWide));
    values.ObserveRounding(field, first_row_ + next_, observer_);
  }
  TW_ASSIGN(std::vector<Array> columns, values.ToColumns({.kind = kind}, encoding_.fills_nulls));
  if (depth == 2) TW_TRY(RefuseNullSteps(name, columns[0]));
  return depth == 0 ? Unwrapped(columns[0]) : std::move(columns[0]);
}

// As EncodeRows takes it, from a list or from Spark's struct, which has no indices if it is dense.
Result<Array> ArrowEncoder::VectorColumn(uint32_t field, const Array& rows) {
  const std::string& name = encoding_.schema[field].name;
  const bool is_struct = !leaf_names_.Find(name);
  TW_ASSIGN(const Array values,
            ColumnOfField(is_struct ? name + "/values" : name, Kind::kFloat, 1, field, rows));
  Array indices = values;
  Array stated;
  if (is_struct) {
    TW_ASSIGN(indices, ColumnOfField(name + "/indices", Kind::kInt64, 1, field, rows));
    TW_ASSIGN(stated, ColumnOfField(name + "/size", Kind::kInt64, 0, field, rows));
  }
  ByteBuffer sizes;
  for (size_t row = 0; row < rows.length; ++row) {
    const bool is_sparse = is_struct && indices.IsValid(row);
    const int64_t size = is_sparse && stated.IsValid(row) ? stated.values.as<int64_t>()[row] : -1;
    if (is_sparse && size < 0) return RowMismatch(name, "has a sparse vector with no size", row);
    sizes.Push(size);
  }
  Array vectors = Array::Struct(rows.length);
  vectors.validity = values.validity;
  vectors.children = {Array::Primitive(DType::kInt64, sizes.Finish()), indices, values};
  return vectors;
}

Status ArrowEncoder::EncodeFields(const Array& rows) {
  const RowSchema& schema = encoding_.schema;
  Array fields = Array::Struct(rows.length);
  for (uint32_t i = 0; i < schema.size(); ++i) {
    TW_ASSIGN(fields.children.emplace_back(),
              schema[i].type == RowType::kVector
                  ? VectorColumn(i, rows)
                  : ColumnOfField(schema[i].name, schema[i].kind(), schema[i].depth, i, rows));
  }
  TW_ASSIGN(const Array records,
            EncodeRows(fields, schema, encoding_.plan.message, encoding_.limits));
  for (size_t row = 0; row < records.length; ++row) {
    if (Status status = records_.Add(records.BytesAt(row)); !status.ok())
      return std::move(status).WithRecord(row);
  }
  return {};
}

}  // namespace tensorwire
