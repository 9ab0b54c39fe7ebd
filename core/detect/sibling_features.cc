#include "tensorwire/detect/sibling_features.h"

#include <algorithm>

#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/detect/sparse_parts.h"

namespace tensorwire {
namespace {

// The name without its last word, if that marks values. It keeps its separator.
std::optional<std::string_view> StemOf(std::string_view name) {
  const size_t end = name.find_last_of("_/.") + 1;
  const std::string_view word = name.substr(end);
  const bool marks_values =
      word == "values" || word == "value" || word == "vals" || word == "val" || word == "data";
  return marks_values ? std::optional(name.substr(0, end)) : std::nullopt;
}

class Pairer {
 public:
  Pairer(std::span<const NamedSteps> fields, bool are_lists, const NameTable& names,
         std::vector<StoredTensor>& found)
      : fields_(fields),
        are_lists_(are_lists),
        names_(names),
        found_(found),
        serialized_(fields.size()),
        is_used_(fields.size()) {
    for (size_t i = 0; i < found.size(); ++i) {
      if (found[i].in_feature_lists == are_lists)
        serialized_[Find(found[i].name) - fields.data()] = i + 1;
    }
  }

  void AddDeclared(const DeclaredTensor& declared) {
    std::vector<const NamedSteps*> all;
    for (const std::string& name : declared.parts) all.push_back(Find(name));
    const auto is_filled = [](const NamedSteps* field) {
      return field != nullptr && std::ranges::any_of(field->steps, IsFilled);
    };
    const bool is_whole = std::ranges::count(all, nullptr) == 0;
    if (is_whole) {
      SparseParts parts = {.indices = all};
      for (const NamedSteps** part : {&parts.shape, &parts.values}) {
        if (part == &parts.shape && all.size() == 2) continue;
        *part = parts.indices.back();
        parts.indices.pop_back();
      }
      if (Add(declared.name, parts)) return;
    }
    const auto filled = std::ranges::find_if(all, is_filled);
    if (filled == all.end()) return;
    is_used_[*filled - fields_.data()] = 1;
    found_.push_back(Misfitting(
        declared.name, (*filled)->name, (*filled)->steps, are_lists_, Misfit::kDeclared,
        StrCat(
            "is declared as sparse, but ",
            is_whole
                ? "its indices or its shape are not int64"
                : StrCat("the record has no ",
                         Quoted(declared.parts[std::ranges::find(all, nullptr) - all.begin()])))));
  }

  void AddByName(const NamedSteps& values) {
    const std::string& name = names_[values.name];
    std::optional<std::string_view> stem = StemOf(name);
    if (!stem || stem == last_stem_) return;
    const std::string_view whole_stem = *stem;
    const SparseParts parts = PartsBeside(values, *stem, name.ends_with("data"));
    // The stem names the tensor, unless that is empty or a feature's name.
    stem->remove_suffix(stem->empty() ? 0 : 1);
    // Beside a plain list, a serialized tensor is an array of its own.
    if (parts.indices.empty() ||
        (Serialized(&values) != nullptr && Serialized(parts.indices[0]) == nullptr))
      return;
    if (Add(stem->empty() || Find(*stem) != nullptr ? name : *stem, parts)) last_stem_ = whole_stem;
  }

 private:
  const NamedSteps* Find(std::string_view name) const {
    const auto at =
        std::partition_point(fields_.begin(), fields_.end(),
                             [&](const NamedSteps& field) { return names_[field.name] < name; });
    return at != fields_.end() && names_[at->name] == name ? &*at : nullptr;
  }

  // A feature called "data" is so common that it counts only in one of SciPy's forms.
  SparseParts PartsBeside(const NamedSteps& values, std::string_view stem, bool only_scipy) const {
    const auto find = [&](const auto&... word) { return Find(StrCat(stem, word...)); };
    SparseParts parts = {.values = &values, .shape = find("dense_shape")};
    if (parts.shape == nullptr) parts.shape = find("shape");
    if (parts.shape != nullptr && !are_lists_) {
      parts.row_pointers = find("indices") != nullptr ? find("indptr") : nullptr;
      if (parts.row_pointers != nullptr) {
        parts.indices = {find("indices")};
      } else if (find("row") != nullptr && find("col") != nullptr) {
        parts.indices = {find("row"), find("col")};
      }
    }
    for (const char* word : {"indices", "index", "idx", "ix"}) {
      if (only_scipy || !parts.indices.empty()) break;
      for (const char* joint : {"", "_"}) {
        while (const NamedSteps* index = find(word, joint, parts.indices.size()))
          parts.indices.push_back(index);
      }
      if (parts.indices.empty() && find(word) != nullptr) parts.indices = {find(word)};
    }
    return parts;
  }

  // Null unless the field holds serialized dense tensors.
  StoredTensor* Serialized(const NamedSteps* field) const {
    const uint32_t at = field != nullptr ? serialized_[field - fields_.data()] : 0;
    return at > 0 && !found_[at - 1].dense.empty() ? &found_[at - 1] : nullptr;
  }

  StoredTensor JoinSerialized(const SparseParts& parts) const {
    StoredTensor* const all[] = {Serialized(parts.indices[0]), Serialized(parts.values),
                                 Serialized(parts.shape)};
    if (std::ranges::count(all, nullptr) > 0 || parts.indices.size() > 1 ||
        parts.row_pointers != nullptr)
      return {};
    std::vector<Tensor> triples;
    for (size_t i = 0; i < 3 * all[1]->dense.size(); ++i) {
      if (all[i % 3]->dense.size() != all[1]->dense.size()) return {};
      triples.push_back(all[i % 3]->dense[i / 3]);
    }
    StoredTensor joined = AsTriples(triples, StoredForm::kSparseSiblings);
    for (StoredTensor* part : all) {
      if (!joined.sparse.empty()) part->dense.clear();
    }
    return joined;
  }

  // Returns whether the parts make a tensor, valid or not.
  bool Add(std::string_view name, SparseParts parts) {
    if (is_used_[parts.values - fields_.data()] != 0) return false;
    StoredTensor stored = JoinSerialized(parts);
    if (stored.sparse.empty()) {
      if (are_lists_) parts.shape = nullptr;
      stored = AssembleSparse(parts, are_lists_);
    }
    if (stored.sparse.empty()) return false;
    stored.name = name;
    stored.in_feature_lists = are_lists_;
    is_used_[parts.values - fields_.data()] = 1;
    stored.features = {parts.values->name};
    parts.indices.insert(parts.indices.end(), {parts.row_pointers, parts.shape});
    for (const NamedSteps* field : parts.indices) {
      if (field != nullptr) stored.features.push_back(field->name);
    }
    found_.push_back(std::move(stored));
    return true;
  }

  std::span<const NamedSteps> fields_;
  bool are_lists_;
  const NameTable& names_;
  std::vector<StoredTensor>& found_;
  std::optional<std::string_view> last_stem_;
  // These two are by the fields. The first is a position in found_, from 1.
  std::vector<uint32_t> serialized_;
  std::vector<uint8_t> is_used_;
};

}  // namespace

bool MarksSparseValues(std::string_view name) { return StemOf(name).has_value(); }

void FindSparseSiblings(std::span<const NamedSteps> fields, bool are_lists, const NameTable& names,
                        std::span<const DeclaredTensor> declared,
                        std::vector<StoredTensor>& found) {
  Pairer pairer(fields, are_lists, names, found);
  for (const DeclaredTensor& one : declared) {
    if (!one.parts.empty()) pairer.AddDeclared(one);
  }
  for (const NamedSteps& field : fields) pairer.AddByName(field);
  std::erase_if(found,
                [](const StoredTensor& one) { return one.dense.empty() && one.sparse.empty(); });
}

}  // namespace tensorwire
