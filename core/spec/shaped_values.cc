#include "tensorwire/spec/shaped_values.h"

#include <algorithm>

namespace tensorwire {
namespace {

bool Varies(const DeclaredTensor& declared) { return std::ranges::count(declared.shape, -1) > 0; }

// TFDS stores the shape of such a tensor in each record, so even its rank is not declared.
bool HasStoredShape(const DeclaredTensor& declared) {
  return declared.name.ends_with("/value") && declared.shape == Shape{-1};
}

bool IsRaggedByRows(const DeclaredTensor& declared) {
  return !declared.shape.empty() && declared.shape[0] == -1 && !HasStoredShape(declared);
}

Tensor Joined(std::span<const Tensor> tensors, DType dtype, Shape shape) {
  ValuesBuilder values;
  for (const Tensor& tensor : tensors) values.AddFrom(tensor.values, 0, tensor.size());
  return {std::move(shape), values.Finish(dtype)};
}

// Makes one tensor of a declared feature's several, where they can be one.
Status JoinDeclared(ShapedValue& value) {
  const DeclaredTensor& declared = *value.declared;
  Shape shape = declared.shape;
  if (value.in_feature_lists || declared.is_sequence) {
    value.is_list = Varies(declared);
    if (value.is_list) return {};
    shape.insert(shape.begin(), static_cast<int64_t>(value.count()));
  } else if (value.count() == 1) {
    return {};
  } else if (IsRaggedByRows(declared)) {
    shape[0] = 0;
    for (const Tensor& tensor : value.dense) shape[0] += tensor.shape[0];
  } else {
    return Fail(Code::kMismatch, "feature ", Quoted(value.name), " has ", value.count(),
                " arrays of the shape ", ListText(shape),
                "; to join them, declare a first size of -1")
        .WithFeature(value.name);
  }
  value.dense = {Joined(value.dense, declared.dtype, std::move(shape))};
  return {};
}

// A sequence with no steps has no bytes to make a tensor of.
void AddEmptySequences(const ExampleParser& parser, const ShapeOptions& options,
                       std::vector<StoredTensor>& found) {
  for (const DeclaredTensor& declared : options.declared) {
    if (!declared.is_sequence) continue;
    for (const FeatureView& feature : parser.view().features) {
      if (feature.count == 0 && parser.names()[feature.name] == declared.name)
        found.push_back({.name = declared.name, .features = {feature.name}, .declared = &declared});
    }
  }
}

}  // namespace

Result<std::vector<ShapedValue>> ShapedValuesOf(const ExampleParser& parser,
                                                const ShapeOptions& options) {
  const auto is_paired = [](const DeclaredTensor& one) { return !one.parts.empty(); };
  std::vector<StoredTensor> found;
  if (options.finds_tensors || std::ranges::any_of(options.declared, is_paired)) {
    TW_ASSIGN(found, TensorsOf(parser, options.declared, options.limits));
    std::erase_if(found, [&](const StoredTensor& one) {
      return !options.finds_tensors &&
             std::ranges::count(options.declared, one.name, &DeclaredTensor::name) == 0;
    });
  } else {
    TW_TRY(ApplyDeclared(options.declared, parser.view(), parser.names(), options.limits, found));
  }
  AddEmptySequences(parser, options, found);
  std::vector<ShapedValue> values;
  values.reserve(found.size());
  for (StoredTensor& stored : found) {
    TW_TRY(CheckUsable(stored));
    ShapedValue& value = values.emplace_back(ShapedValue{std::move(stored)});
    if (value.declared != nullptr && value.sparse.empty()) {
      TW_TRY(JoinDeclared(value));
    } else {
      value.is_list = value.count() != 1 || (value.in_feature_lists && value.sparse.empty());
    }
  }
  return values;
}

ShapedColumnBuilder::ShapedColumnBuilder(const ShapeOptions& options,
                                         const std::optional<std::vector<std::string>>& selected)
    : options_(options), selected_(selected) {}

ShapedColumnBuilder::Column& ShapedColumnBuilder::Begin(const std::string& name,
                                                        const DeclaredTensor* declared,
                                                        const ShapedValue* first) {
  using enum ShapedColumn::Form;
  const NameId id = *names_.Intern(name);
  if (id < columns_.size()) return columns_[id];
  Column& column = columns_.emplace_back();
  if (first != nullptr && !first->is_list && !first->sparse.empty()) {
    column.form = kSparse;
    column.dtype = first->dtype();
    column.inner.resize(first->rank());
  } else if (declared != nullptr && declared->parts.empty()) {
    const bool has_steps = declared->is_sequence || (first != nullptr && first->in_feature_lists);
    column.form = !Varies(*declared)                        ? (has_steps ? kRagged : kDense)
                  : IsRaggedByRows(*declared) && !has_steps ? kRagged
                                                            : kEach;
    column.dtype = declared->dtype;
    column.inner = declared->shape;
    if (column.form == kRagged && !has_steps) column.inner.erase(column.inner.begin());
  }
  return column;
}

Status ShapedColumnBuilder::Prepare(std::span<const ShapedValue> values) {
  using enum ShapedColumn::Form;
  size_t required = 0;
  for (const ShapedValue& value : values) {
    const Column& column = Begin(value.name, value.declared, &value);
    const bool is_sparse = !value.is_list && !value.sparse.empty();
    const bool fits =
        column.form == kSparse
            ? is_sparse && value.dtype() == column.dtype && value.rank() == column.inner.size()
            : column.form == kEach ||
                  (!value.is_list && value.sparse.empty() &&
                   value.rank() == column.inner.size() + (column.form == kRagged));
    if (!fits || column.values.byte_size() > kMaxOffset / 2)
      return Fail(fits ? Code::kLimit : Code::kMismatch, "feature ", Quoted(value.name),
                  fits ? " has over 1 GiB in one batch" : " is another kind of tensor than before")
          .WithFeature(value.name);
    required += column.form <= kSparse && column.rows == rows_ ? 1 : 0;
  }
  for (size_t i = 0; rows_ == 0 && i < options_.declared.size(); ++i) {
    const DeclaredTensor& declared = options_.declared[i];
    if (!selected_ || std::ranges::count(*selected_, declared.name) > 0)
      Begin(declared.name, &declared, nullptr);
  }
  const auto is_required = [](const Column& column) { return column.form <= kSparse; };
  if (std::cmp_equal(std::ranges::count_if(columns_, is_required), required)) return {};
  for (NameId id = 0;; ++id) {
    const std::string& name = names_[id];
    const bool is_here = std::ranges::count(values, name, &ShapedValue::name) > 0;
    if (is_required(columns_[id]) && (!is_here || columns_[id].rows != rows_)) {
      return Fail(Code::kMismatch, is_here ? "an earlier record" : "the record", " has no tensor ",
                  Quoted(name),
                  ", which a batch needs in every record; leave those records out "
                  "with a filter, or give a spec with a default")
          .WithFeature(name);
    }
  }
}

void ShapedColumnBuilder::Add(std::vector<ShapedValue> values) {
  using enum ShapedColumn::Form;
  for (ShapedValue& value : values) {
    Column& column = columns_[*names_.Find(value.name)];
    if (column.form == kEach) {
      column.each.resize(rows_);
      column.each.emplace_back(std::move(value));
      continue;
    }
    ++column.rows;
    const Tensor& tensor = value.ValuesAt(0);
    column.values.AddFrom(tensor.values, 0, tensor.size());
    if (column.form == kRagged) {
      column.lists.AddNulls(rows_ - column.lists.length());
      column.lists.Add(tensor.shape[0]);
      column.length += tensor.shape[0];
    }
    for (const SparseTensor& sparse : value.sparse) {
      for (size_t entry = 0; entry < sparse.entries(); ++entry) {
        column.indices.Push<int64_t>(rows_);
        column.indices.Append(AsBytes(sparse.index(entry)));
      }
      for (size_t d = 0; d < sparse.rank(); ++d)
        column.inner[d] = std::max(column.inner[d], sparse.dense_shape.int64s()[d]);
    }
  }
  ++rows_;
}

std::vector<ShapedColumn> ShapedColumnBuilder::Finish() {
  using enum ShapedColumn::Form;
  std::vector<ShapedColumn> finished;
  for (NameId id = 0; id < columns_.size(); ++id) {
    Column& column = columns_[id];
    if (column.form <= kSparse && column.rows != rows_) continue;  // A refused record began it.
    ShapedColumn& out = finished.emplace_back(ShapedColumn{names_[id], column.form});
    Shape shape = column.inner;
    shape.insert(shape.begin(), column.form == kRagged ? column.length : rows_);
    if (column.form == kEach) {
      out.each = std::move(column.each);
      out.each.resize(rows_);
    } else if (column.form == kSparse) {
      out.sparse = MakeSparse(column.indices.Finish(), column.values.Finish(column.dtype), shape);
    } else {
      out.values = {std::move(shape), column.values.Finish(column.dtype)};
    }
    if (column.form != kRagged) continue;
    column.lists.AddNulls(rows_ - column.lists.length());
    out.rows = column.lists.Finish(Array::Null(column.length));
  }
  columns_.clear();
  names_ = NameTable();
  rows_ = 0;
  return finished;
}

}  // namespace tensorwire
