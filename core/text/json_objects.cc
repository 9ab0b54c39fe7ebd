// The part of JsonReader that turns a list of objects into a list for each member. The lists are
// parallel, so a member that an object lacks is a null in its list.

#include <algorithm>

#include "tensorwire/text/json_access.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire {

Status JsonReader::WriteGathered(uint32_t column, const Gathered& values, Part part,
                                 Budget& budget) {
  if (FormOf(column) == ColumnForm::kObject)
    return WriteGatheredObjects(column, values, part, budget);
  if (values.steps == nullptr)
    return values_.WriteItems(column, values.items, IsFeatureList(column, part));
  if (!IsFeatureList(column, part))
    return values_.Misfit(column, "is in a list of lists here, but not elsewhere");
  std::span<const Json> rest = values.items;
  for (const std::optional<size_t> size : *values.steps) {
    TW_TRY(size ? values_.WriteStep(column, rest.first(*size))
                : writer_.AddStep(column, Kind::kNone, {}));
    rest = rest.subspan(size.value_or(0));
  }
  writer_.AddFeatureList(column);
  return {};
}

Status JsonReader::WriteGatheredObjects(uint32_t column, const Gathered& values, Part part,
                                        Budget& budget) {
  const std::vector<Json>& items = values.items;
  if (values.steps == nullptr && std::any_of(items.begin(), items.end(), yyjson_is_arr)) {
    std::vector<std::optional<size_t>> steps;
    Gathered inner = {.steps = &steps};
    for (const Json item : items) {
      const size_t begin = inner.items.size();
      if (!IsNull(item)) AppendItems(item, inner.items);
      steps.push_back(IsNull(item) ? std::nullopt : std::optional(inner.items.size() - begin));
    }
    return WriteGatheredObjects(column, inner, part, budget);
  }

  const std::vector<uint32_t>& children = children_[column];
  TW_TRY(budget.Spend("the lists of the objects' members", children.size(), items.size()));
  std::vector<Gathered> members(children.size(), {std::vector<Json>(items.size()), values.steps});
  for (size_t i = 0; i < items.size(); ++i) {
    if (IsNull(items[i])) continue;
    if (!yyjson_is_obj(items[i]))
      return values_.Misfit(column, "has a value where an object must be");
    TW_TRY(ForEachMember(column, items[i], [&](uint32_t child, Json value) -> Status {
      if (FormOf(child) == ColumnForm::kSkipped) return {};
      const auto found = std::lower_bound(children.begin(), children.end(), child);
      if (found == children.end() || *found != child)
        return values_.Misfit(child, "is the name of two different members");
      members[found - children.begin()].items[i] = value;
      return {};
    }));
  }
  for (size_t i = 0; i < children.size(); ++i) {
    if (FormOf(children[i]) != ColumnForm::kSkipped)
      TW_TRY(WriteGathered(children[i], members[i], part, budget));
  }
  return {};
}

}  // namespace tensorwire
