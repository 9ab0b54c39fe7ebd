#include "tensorwire/text/json_rows.h"

#include <algorithm>

namespace tensorwire {
namespace {

// Past this, slashes stay in the key.
constexpr size_t kMostGroups = 64;

NameId NameAt(const ExampleView& view, size_t position) {
  const size_t features = view.features.size();
  return position < features ? view.features[position].name : view.lists[position - features].name;
}

size_t OuterLength(std::span<const FeatureView> features, bool is_list) {
  return is_list ? features.size() : features[0].count;
}

}  // namespace

uint32_t RowSink::NodeNamed(std::string_view name) {
  const uint32_t node = *nodes_.Intern(name);
  facts_.resize(nodes_.size());
  return node;
}

size_t RowSink::CountItems() {
  while (paths_.size() < parser().names().size()) {
    const std::string_view name = parser().names()[paths_.size()];
    std::vector<uint32_t>& path = paths_.emplace_back();
    for (size_t end = name.find('/'); end != name.npos && path.size() < kMostGroups;
         end = name.find('/', end + 1))
      path.push_back(NodeNamed(name.substr(0, end)));
    path.push_back(NodeNamed(name));
  }
  return parser().view().features.size() + parser().view().lists.size();
}

RowSink::Item RowSink::ItemOf(size_t position) {
  const ExampleView& view = parser().view();
  const bool is_list = position >= view.features.size();
  const std::span<const FeatureView> features =
      is_list ? view.StepsOf(view.lists[position - view.features.size()])
              : view.features.subspan(position, 1);
  return {paths_[NameAt(view, position)], features, is_list, ValueCursor(features)};
}

Status RowSurvey::Add(const Record& /*record*/, Payload /*payload*/) {
  const size_t count = CountItems();
  first_members_.resize(nodes_.size());
  ++records_;
  for (size_t i = 0; i < count; ++i) {
    const Item item = ItemOf(i);
    facts_[item.path.back()] |= kIsFeature;
    if (!item.is_list && item.features[0].kind == Kind::kNone) continue;
    const size_t length = OuterLength(item.features, item.is_list);
    uint16_t own = (item.is_list ? kHasSteps : kHasValues) | (length != 1 ? kOuterIsNotOne : 0);
    for (const FeatureView& step : item.features)
      own |= item.is_list && step.kind != Kind::kNone && step.count != 1 ? kInnerIsNotOne : 0;
    for (const uint32_t node : item.path) {
      facts_[node] |= own;
      FirstMember& first = first_members_[node];
      if (std::exchange(first.record, records_) != records_) {
        first.item = item;
        continue;
      }
      facts_[node] |= kHasSeveralMembers;
      if (OuterLength(first.item.features, first.item.is_list) != length)
        facts_[node] |= kOuterDiffers;
      if (!std::ranges::equal(item.features, first.item.features, {}, &FeatureView::count,
                              &FeatureView::count))
        facts_[node] |= kInnerDiffers;
    }
  }
  return {};
}

RowFacts RowSurvey::Finish() const {
  RowFacts all;
  for (uint32_t node = 0; node < nodes_.size(); ++node)
    all.emplace_back(nodes_[node], facts_[node]);
  return all;
}

RowPrinter::RowPrinter(const RowFacts& facts, std::span<const std::string> texts) {
  const auto add = [&](const std::string& name, uint16_t bits) {
    const uint32_t node = NodeNamed(name);
    facts_[node] |= bits;
  };
  for (const auto& [name, bits] : facts) add(name, bits);
  for (const std::string& name : texts) add(name, kIsText);
}

Status RowPrinter::Add(const Record& /*record*/, Payload /*payload*/) {
  const ExampleView& view = parser().view();
  const size_t count = CountItems();
  bool is_as_before = ordered_names_.size() == count;
  ordered_names_.resize(count);
  for (size_t i = 0; i < count; ++i)
    is_as_before &= std::exchange(ordered_names_[i], NameAt(view, i)) == NameAt(view, i);
  // In byte order, the members of a group are together.
  if (!is_as_before)
    order_ = parser().names().OrderBy(count, [&](uint32_t i) { return ordered_names_[i]; });
  items_.clear();
  for (const uint32_t i : order_) {
    const Item item = ItemOf(i);
    if (!items_.empty() && items_.back().path.back() == item.path.back()) {
      return Fail(Code::kMismatch, Quoted(nodes_[item.path.back()]),
                  " is both a feature and a feature list, so it cannot be one key");
    }
    items_.push_back(item);
  }
  const size_t line_begin = json_.size();
  WriteObject(items_, 0, 0);
  json_.out().Push('\n');
  if (!std::exchange(has_misfit_, false)) return {};
  json_.out().Resize(line_begin);
  return Fail(Code::kMismatch, "the record has changed since the first pass over it");
}

void RowPrinter::WriteObject(std::span<Item> items, size_t depth, int lists) {
  const size_t prefix = depth == 0 ? 0 : nodes_[items[0].path[depth - 1]].size() + 1;
  json_.Open('{');
  while (!items.empty()) {
    const uint32_t node = items[0].path[depth];
    // Beside a feature a, the feature a/b keeps its slash.
    const bool is_group = depth + 1 < items[0].path.size() && (facts_[node] & kIsFeature) == 0;
    size_t count = 1;
    while (is_group && count < items.size() && items[count].path[depth] == node) ++count;
    json_.Key(std::string_view(nodes_[is_group ? node : items[0].path.back()]).substr(prefix));
    is_group ? WriteGroup(items.first(count), depth, lists) : WriteFeature(items[0], lists);
    json_.Comma();
    items = items.subspan(count);
  }
  json_.Close('}');
}

void RowPrinter::WriteGroup(std::span<Item> items, size_t depth, int lists) {
  const uint16_t facts = facts_[items[0].path[depth]];
  const auto has = [&](int bits) { return (facts & bits) != 0; };
  const bool can_be_list = lists == 0   ? !has(kOuterDiffers)
                           : lists == 1 ? !has(kInnerDiffers | kHasValues)
                                        : false;
  const bool looks_like_list =
      has(kHasSeveralMembers) && !has(kCameAsObject) &&
      (lists > 0 || has(kOuterIsNotOne) || (has(kHasValues) && has(kHasSteps)));
  if (!can_be_list || !(has(kCameAsList) || looks_like_list))
    return WriteObject(items, depth + 1, lists);

  std::optional<size_t> length;  // Nothing if all the members are null.
  for (const Item& item : items) {
    if (lists == 0 && item.is_list) length = item.features.size();
    if ((lists == 1 || !item.is_list) && !item.features.empty() &&
        item.features[0].kind != Kind::kNone)
      length = item.features[0].count;
  }
  if (length) {
    json_.List(*length, [&](size_t) { WriteObject(items, depth + 1, lists + 1); });
  } else {
    json_.out().Append("null");
  }
  for (Item& item : items) {
    if (lists == 1 && item.is_list && !item.features.empty())
      item.features = item.features.subspan(1);
  }
}

// Inside lists of objects it writes the item's next value or step.
void RowPrinter::WriteFeature(Item& item, int lists) {
  const uint16_t facts = facts_[item.path.back()];
  if (!item.is_list && item.features[0].kind == Kind::kNone) return json_.out().Append("null");
  if (lists == (item.is_list ? 2 : 1) || lists == 2) return WriteValue(item);
  if (!item.is_list)
    return WriteValues(item, item.features[0], (facts & (kOuterIsNotOne | kCameAsList)) == 0);
  // Among members that are plain features, a feature list can only have come from lists.
  const uint16_t around = item.path.size() > 1 ? facts_[item.path[item.path.size() - 2]] : 0;
  const bool is_bare =
      (facts & (kInnerIsNotOne | kCameAsList)) == 0 && (lists == 0 || (around & kHasValues) == 0);
  const auto write_step = [&](size_t) {
    if (item.features.empty()) return void(has_misfit_ = true);
    WriteValues(item, item.features[0], is_bare);
    item.features = item.features.subspan(1);
  };
  lists == 0 ? json_.List(item.features.size(), write_step) : write_step(0);
}

void RowPrinter::WriteValues(Item& item, const FeatureView& feature, bool is_bare) {
  if (feature.kind == Kind::kNone) return json_.out().Append("null");
  if (is_bare && feature.count == 1) return WriteValue(item);
  json_.List(feature.count, [&](size_t) { WriteValue(item); });
}

void RowPrinter::WriteValue(Item& item) {
  if (item.values.left() == 0) return void(has_misfit_ = true);
  const uint16_t facts = facts_[item.path.back()];
  const Value value = item.values.Next();
  if (value.kind == Kind::kBytes) return json_.String(AsBytes(value.text), (facts & kIsText) != 0);
  if (value.kind == Kind::kFloat) return json_.Float(value.real);
  if ((facts & kCameAsBoolean) != 0 && (value.integer == 0 || value.integer == 1))
    return json_.out().Append(value.integer == 0 ? "false" : "true");
  AppendInteger(value.integer, json_.out());
}

}  // namespace tensorwire
