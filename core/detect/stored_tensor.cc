#include "tensorwire/detect/stored_tensor.h"

#include "tensorwire/detect/sibling_features.h"
#include "tensorwire/sparse/serialize.h"
#include "tensorwire/tensor/tensor_reader.h"

namespace tensorwire {
namespace {

// Every writer begins with the dtype, of one byte, and then the shape.
bool BeginsLikeTensor(Bytes value) {
  return value.size() >= 4 && value[0] == 0x08 && value[2] == 0x12;
}

// Nothing unless each value is a tensor.
Result<std::vector<Tensor>> ParseAll(std::span<const Bytes> values, Budget& budget) {
  std::vector<Tensor> tensors;
  if (values.empty() || !BeginsLikeTensor(values[0])) return tensors;
  TensorReader reader;
  for (const Bytes value : values) {
    if (!BeginsLikeTensor(value) || !reader.Parse(value) || !reader.IsPlain())
      return std::vector<Tensor>();
    Status status = reader.Check(budget);
    Result<Tensor> tensor = status.ok() ? reader.ToTensor(budget) : std::move(status);
    if (!tensor.ok() && tensor.error().code == Code::kLimit) return std::move(tensor).status();
    if (!tensor.ok()) return std::vector<Tensor>();
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}

// The rows of serialized sparse tensors that could not be read as such, for this reason.
StoredTensor AsInvalidRows(std::span<const Tensor> tensors, const Error& reason,
                           const Limits& limits) {
  std::vector<Bytes> strings;
  for (const Tensor& tensor : tensors) {
    if (tensor.dtype != DType::kString || tensor.rank() == 0 || tensor.shape.back() != 3) return {};
    for (size_t i = 0; i < tensor.size(); ++i) strings.push_back(tensor.values.BytesAt(i));
  }
  Budget budget(limits);
  const Result<std::vector<Tensor>> parts = ParseAll(strings, budget);
  if (!parts.ok() || reason.code == Code::kLimit) return {};
  StoredTensor stored = AsTriples(*parts, StoredForm::kSparseInTensor);
  if (stored.misfit != Misfit::kNone) return stored;
  stored.misfit = Misfit::kRows;
  stored.invalid = reason.message;
  return stored;
}

// It has no tensors unless each of these is a serialized sparse one, or a batch of them.
StoredTensor Unwrap(std::span<const Tensor> tensors, const Limits& limits) {
  Limits share = limits;
  share.max_implied_elements /= tensors.size();
  StoredTensor stored = {.form = StoredForm::kSparseInTensor};
  for (const Tensor& tensor : tensors) {
    Result<SparseTensor> sparse = DeserializeSparse(tensor, {}, share);
    if (!sparse.ok()) return AsInvalidRows(tensors, sparse.error(), limits);
    if (const Status status = CheckSparseStructure(*sparse); !status.ok())
      return AsInvalidRows(tensors, status.error(), limits);
    stored.sparse.push_back(std::move(*sparse));
  }
  return stored;
}

Result<std::optional<StoredTensor>> FindInValues(std::span<const Bytes> values, Budget& budget) {
  TW_ASSIGN(std::vector<Tensor> tensors, ParseAll(values, budget));
  if (tensors.empty()) return std::optional<StoredTensor>();
  StoredTensor stored = AsTriples(tensors, StoredForm::kSparseTriple);
  if (stored.sparse.empty()) stored = Unwrap(tensors, budget.limits());
  if (stored.sparse.empty()) stored = {.form = StoredForm::kTensor, .dense = std::move(tensors)};
  return std::optional(std::move(stored));
}

Status FindAmong(const std::vector<NamedSteps>& fields, bool are_lists, const NameTable& names,
                 std::span<const DeclaredTensor> declared, Budget& budget,
                 std::vector<StoredTensor>& found) {
  std::vector<Bytes> values;
  for (const auto& [name, steps] : fields) {
    values.clear();
    for (const FeatureView& step : steps) {
      if (step.kind == Kind::kBytes)
        ForEachString(step, [&](Bytes value) { values.push_back(value); });
    }
    Result<std::optional<StoredTensor>> stored = FindInValues(values, budget);
    if (!stored.ok()) return std::move(stored).status().WithFeature(names[name]);
    if (!stored->has_value()) continue;
    found.push_back(std::move(**stored));
    found.back().name = names[name];
    found.back().features = {name};
    found.back().in_feature_lists = are_lists;
  }
  FindSparseSiblings(fields, are_lists, names, declared, found);
  return {};
}

}  // namespace

std::pair<Misfit, std::string> MisfitOf(const SparseTensor& sparse) {
  const Shape& matrix = sparse.indices.shape;
  if (matrix[0] != sparse.values.shape[0])
    return {Misfit::kEntries, StrCat("its counts of indices and values differ (", matrix[0],
                                     " and ", sparse.values.shape[0], ")")};
  if (matrix[1] != sparse.dense_shape.shape[0])
    return {Misfit::kRank, StrCat("its indices have rank ", matrix[1], ", and its shape has rank ",
                                  sparse.dense_shape.shape[0])};
  if (CheckSparseStructure(sparse).ok()) return {};
  return {Misfit::kNegativeSize,
          StrCat("its shape ", ListText(sparse.dense_shape.int64s()), " has a negative size")};
}

Array ValuesOf(const FeatureView& feature) {
  ValuesBuilder values;
  AppendValues(feature, values);
  return values.Finish(DTypeOf(feature.kind));
}

StoredTensor PlainLists(std::string_view name, NameId feature, std::span<const FeatureView> steps,
                        bool is_list) {
  StoredTensor stored = {std::string(name), StoredForm::kPlainList, {feature}, is_list};
  for (const FeatureView& step : steps) stored.dense.push_back(Tensor::Vector(ValuesOf(step)));
  return stored;
}

StoredTensor Misfitting(std::string_view name, NameId feature, std::span<const FeatureView> steps,
                        bool is_list, Misfit misfit, std::string cause) {
  StoredTensor stored = PlainLists(name, feature, steps, is_list);
  stored.form = misfit == Misfit::kShape ? StoredForm::kShapedList : StoredForm::kDeclared;
  stored.misfit = misfit;
  stored.invalid = std::move(cause);
  return stored;
}

StoredTensor AsTriples(std::span<const Tensor> tensors, StoredForm form) {
  StoredTensor stored = {.form = form};
  const size_t rest = tensors.size() % 3;
  if (rest > 0) {
    const Tensor& indices = tensors[tensors.size() - rest];
    const bool begins_like_one = indices.dtype == DType::kInt64 && indices.rank() == 2 &&
                                 (rest == 1 || tensors.back().rank() == 1);
    if (tensors.size() < 3 || !begins_like_one) return stored;
  }
  for (size_t at = 0; at + 3 <= tensors.size(); at += 3) {
    stored.sparse.push_back({tensors[at], tensors[at + 1], tensors[at + 2]});
    if (!CheckSparseRanks(stored.sparse.back()).ok()) return {};
    if (stored.misfit != Misfit::kNone) continue;
    std::tie(stored.misfit, stored.invalid) = MisfitOf(stored.sparse.back());
    if (stored.misfit != Misfit::kNone && tensors.size() > 3)
      stored.invalid.insert(0, StrCat("in row ", at / 3, ", "));
  }
  if (rest > 0 && stored.misfit == Misfit::kNone) {
    stored.misfit = Misfit::kParts;
    stored.invalid =
        StrCat("in row ", tensors.size() / 3, ", it has only ", rest, " of its 3 parts");
  }
  return stored;
}

Result<std::optional<StoredTensor>> FindTensorsInValues(std::span<const Bytes> values,
                                                        const Limits& limits) {
  Budget budget(limits);
  return FindInValues(values, budget);
}

Result<std::vector<StoredTensor>> FindStoredTensors(const ExampleView& view, const NameTable& names,
                                                    const Limits& limits,
                                                    std::span<const DeclaredTensor> declared) {
  Budget budget(limits);
  std::vector<StoredTensor> found;
  std::vector<NamedSteps> fields;
  for (const uint32_t i : names.Order(view.features))
    fields.push_back({view.features[i].name, view.features.subspan(i, 1)});
  TW_TRY(FindAmong(fields, false, names, declared, budget, found));
  fields.clear();
  for (const uint32_t i : names.Order(view.lists))
    fields.push_back({view.lists[i].name, view.StepsOf(view.lists[i])});
  TW_TRY(FindAmong(fields, true, names, declared, budget, found));
  return found;
}

}  // namespace tensorwire
