#include "tensorwire/detect/sibling_features.h"

#include <algorithm>

namespace tensorwire {
namespace {

constexpr const char* kIndexWords[] = {"indices", "index", "idx", "ix"};
constexpr const char* kShapeWords[] = {"dense_shape", "shape"};

struct Siblings {
  const NamedSteps* values;
  std::vector<const NamedSteps*> indices;
  const NamedSteps* shape = nullptr;
};

// The name without its ending, if that marks values. It keeps its separator.
std::optional<std::string_view> StemOf(std::string_view name) {
  const size_t end = name.find_last_of("_/.") + 1;
  const std::string_view ending = name.substr(end);
  const bool marks_values =
      ending == "values" || ending == "value" || ending == "vals" || ending == "val";
  return marks_values ? std::optional(name.substr(0, end)) : std::nullopt;
}

const NamedSteps* FindField(std::span<const NamedSteps> fields, const NameTable& names,
                            std::string_view name) {
  const auto at = std::partition_point(fields.begin(), fields.end(), [&](const NamedSteps& field) {
    return names[field.name] < name;
  });
  return at != fields.end() && names[at->name] == name ? &*at : nullptr;
}

// The stem without its separator, unless that is empty or a feature's name.
std::string_view TensorName(std::string_view values, std::span<const NamedSteps> fields,
                            const NameTable& names) {
  std::string_view stem = *StemOf(values);
  if (!stem.empty()) stem.remove_suffix(1);
  return stem.empty() || FindField(fields, names, stem) != nullptr ? values : stem;
}

// Nothing if a step has another kind.
std::optional<Array> Flatten(const NamedSteps& field, Kind kind) {
  ValuesBuilder values;
  for (const FeatureView& step : field.steps) {
    if (step.kind != kind && step.kind != Kind::kNone) return std::nullopt;
    AppendValues(step, values);
  }
  return values.Finish(DTypeOf(kind));
}

// Nothing unless every step has one index for each of its values.
std::optional<SparseTensor> Assemble(const Siblings& parts, bool are_lists) {
  const std::span<const FeatureView> steps = parts.values->steps;
  const auto with_kind = std::find_if(
      steps.begin(), steps.end(), [](const FeatureView& step) { return step.kind != Kind::kNone; });
  const std::optional<Array> values =
      with_kind == steps.end() ? std::nullopt : Flatten(*parts.values, with_kind->kind);
  const std::optional<Array> sizes =
      parts.shape != nullptr ? Flatten(*parts.shape, Kind::kInt64) : Int64Array({});
  if (!values || !sizes) return std::nullopt;
  const size_t width = parts.indices.size() == 1 ? std::max<size_t>(sizes->length, 1) : 1;
  const size_t first = are_lists ? 1 : 0;
  const size_t rank = first + parts.indices.size() * width;
  if (parts.shape != nullptr && sizes->length != rank) return std::nullopt;

  std::vector<Array> columns;
  for (const NamedSteps* field : parts.indices) {
    const auto fits = [&](const FeatureView& index, const FeatureView& value) {
      return index.count == uint64_t{value.count} * width;
    };
    std::optional<Array> column = Flatten(*field, Kind::kInt64);
    if (!column ||
        !std::equal(field->steps.begin(), field->steps.end(), steps.begin(), steps.end(), fits))
      return std::nullopt;
    columns.push_back(std::move(*column));
  }

  ByteBuffer indices;
  Shape shape(rank);
  for (size_t step = 0, entry = 0; step < steps.size(); ++step) {
    for (const size_t end = entry + steps[step].count; entry < end; ++entry) {
      if (are_lists) indices.Push<int64_t>(step);
      for (size_t d = 0; d < rank - first; ++d) {
        const int64_t index = columns[d / width].values.as<int64_t>()[entry * width + d % width];
        indices.Push(index);
        shape[first + d] = std::max(shape[first + d], std::min(index, INT64_MAX - 1) + 1);
      }
    }
  }
  if (are_lists) shape[0] = static_cast<int64_t>(steps.size());
  SparseTensor sparse =
      MakeSparse(indices.Finish(), *values,
                 parts.shape != nullptr ? sizes->values.as<int64_t>() : Int64Span(shape));
  return CheckSparseStructure(sparse).ok() ? std::optional(std::move(sparse)) : std::nullopt;
}

}  // namespace

bool MarksSparseValues(std::string_view name) { return StemOf(name).has_value(); }

void FindSparseSiblings(std::span<const NamedSteps> fields, bool are_lists, const NameTable& names,
                        std::vector<StoredTensor>& found) {
  const auto find = [&](const std::string& name) { return FindField(fields, names, name); };
  std::optional<std::string_view> last_stem;
  for (const NamedSteps& field : fields) {
    const std::optional<std::string_view> stem = StemOf(names[field.name]);
    if (!stem || stem == last_stem) continue;

    Siblings parts = {&field};
    for (const char* word : kIndexWords) {
      if (!parts.indices.empty()) break;
      for (const char* joint : {"", "_"}) {
        while (const NamedSteps* index = find(StrCat(*stem, word, joint, parts.indices.size())))
          parts.indices.push_back(index);
      }
      if (const NamedSteps* index = find(StrCat(*stem, word));
          index != nullptr && parts.indices.empty())
        parts.indices = {index};
    }
    for (const char* word : kShapeWords) {
      if (parts.shape == nullptr && !are_lists) parts.shape = find(StrCat(*stem, word));
    }
    std::optional<SparseTensor> sparse =
        parts.indices.empty() ? std::nullopt : Assemble(parts, are_lists);
    if (!sparse) continue;

    last_stem = stem;
    StoredTensor& stored = found.emplace_back();
    stored.name = TensorName(names[field.name], fields, names);
    stored.form = StoredForm::kSparseSiblings;
    stored.features = {field.name};
    for (const NamedSteps* index : parts.indices) stored.features.push_back(index->name);
    if (parts.shape != nullptr) stored.features.push_back(parts.shape->name);
    stored.in_feature_lists = are_lists;
    stored.shape_inferred = parts.shape == nullptr;
    stored.sparse.push_back(std::move(*sparse));
  }
}

void JoinSerializedSiblings(std::span<const NamedSteps> fields, bool are_lists,
                            const NameTable& names, std::vector<StoredTensor>& found) {
  std::vector<uint32_t> position(found.empty() ? 0 : fields.size());  // In `found`, from 1.
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].in_feature_lists == are_lists)
      position[FindField(fields, names, found[i].name) - fields.data()] = i + 1;
  }
  const auto find = [&](std::string_view stem,
                        std::span<const char* const> words) -> StoredTensor* {
    for (const char* word : words) {
      const NamedSteps* field = FindField(fields, names, StrCat(stem, word));
      if (const uint32_t at = field != nullptr ? position[field - fields.data()] : 0)
        return &found[at - 1];
    }
    return nullptr;
  };
  for (StoredTensor& values : found) {
    const std::optional<std::string_view> stem = StemOf(values.name);
    if (!stem || values.in_feature_lists != are_lists) continue;
    StoredTensor* const parts[] = {find(*stem, kIndexWords), &values, find(*stem, kShapeWords)};
    const size_t count = values.dense.size();
    if (!std::all_of(parts, parts + 3, [&](const StoredTensor* part) {
          return part != nullptr && part->dense.size() == count;
        }))
      continue;
    std::vector<Tensor> triples;
    for (size_t i = 0; i < 3 * count; ++i) triples.push_back(parts[i % 3]->dense[i / 3]);
    StoredTensor joined = AsTriples(triples, StoredForm::kSparseSiblings);
    if (joined.sparse.empty()) continue;
    joined.name = TensorName(values.name, fields, names);
    joined.features = {values.features[0], parts[0]->features[0], parts[2]->features[0]};
    joined.in_feature_lists = are_lists;
    values = std::move(joined);
    parts[0]->dense.clear();
    parts[2]->dense.clear();
  }
  std::erase_if(found,
                [](const StoredTensor& one) { return one.dense.empty() && one.sparse.empty(); });
}

}  // namespace tensorwire
