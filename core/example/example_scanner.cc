#include "tensorwire/example/example_scanner.h"

#include <algorithm>

#include "tensorwire/base/wire.h"

namespace tensorwire {
namespace {

constexpr uint32_t kNoSlot = 0;

using Cursor = FieldCursor;

[[gnu::noinline]] bool CountInt64s(FeatureView& feature) {
  const std::optional<size_t> count = CountVarints(feature.data);
  feature.count = count.value_or(0);
  return count.has_value();
}

bool IsOneVarint(PaddedBytes run) {
  const uint32_t continues = simd::TopBits(Load<simd::Vector>(run.data()));
  return run.size() <= kMaxVarintSize && std::countr_one(continues) + size_t{1} == run.size();
}

// Reads the body of a Feature, leaving int64 values uncounted and unchecked.
[[gnu::always_inline]] inline bool ScanFeature(Cursor body, FeatureView& feature) {
  feature.data = body.rest();
  feature.count = 0;
  feature.kind = Kind::kNone;
  if (body.done()) return true;

  const int number = *body.at >> 3;
  Cursor list;
  if (number < 1 || number > 3 || !body.Field(number, list) || !body.done()) return false;
  feature.kind = static_cast<Kind>(number);
  feature.data = list.rest();
  Cursor value;
  if (feature.kind == Kind::kBytes) {
    for (; !list.done(); ++feature.count) {
      if (!list.Field(1, value)) return false;
    }
    return true;
  }
  if (list.done()) return true;
  if (!list.Field(1, value) || !list.done()) return false;
  feature.data = value.rest();
  if (feature.kind == Kind::kInt64) return true;
  feature.count = feature.data.size() / sizeof(float);
  return feature.data.size() % sizeof(float) == 0;
}

}  // namespace

bool ExampleScanner::Scan(PaddedBytes record, Message message) {
  ++scans_;
  feature_count_ = 0;
  lists_.Clear();
  steps_.Clear();
  view_ = {};
  if (record.size() > kMaxOffset) return false;
  for (Cursor cursor(record), map; !cursor.done();) {
    if (cursor.Field(1, map)) {
      if (!ScanFeatures(map.rest())) return false;
    } else if (!cursor.Field(2, map)) {
      return false;
    } else if (message == Message::kSequenceExample) {
      view_.is_sequence = true;
      if (!ScanLists(map.rest())) return false;
    }
  }
  view_.features = std::span(features_).first(feature_count_);
  view_.lists = lists_.as<FeatureListView>();
  view_.steps = steps_.as<FeatureView>();
  for (size_t i = 0; knows_odd_names_ && i < feature_count_; ++i)
    view_.has_odd_names |= slots_[features_[i].name + 1].odd;
  return true;
}

bool ExampleScanner::ScanFeatures(PaddedBytes map) {
  Position position = {map.data(), kNoSlot};
  const uint8_t* const end = map.data() + map.size();
  while (position.at != end) {
    const uint8_t* const entry = position.at;
    position = TakePredicted(position, end);
    if (position.at == entry) {
      position = TakeUnpredicted(position, end);
      if (position.slot == kNoSlot) return false;
    } else if (slots_[position.slot].counts_varints &&
               !CountInt64s(features_[feature_count_ - 1])) {
      return false;
    }
  }
  return true;
}

// Takes entries while they are as predicted, up to one whose varints must be counted. It calls
// nothing, so that V8 keeps the loop in registers.
[[gnu::noinline]] ExampleScanner::Position ExampleScanner::TakePredicted(Position position,
                                                                         const uint8_t* end) {
  // Members would be reloaded after every store, since bytes may alias them.
  const uint64_t scan = scans_;
  Slot* const slots = slots_.data();
  FeatureView* out = features_.data() + feature_count_;
  const uint8_t* at = position.at;
  Slot* previous = slots + position.slot;
  do {
    Slot* slot = slots + previous->next[0];
    if (!slot->pattern.Matches(at)) {
      slot = slots + previous->next[1];
      if (!slot->pattern.Matches(at)) break;
      // Twice running makes it the usual one.
      if (std::exchange(previous->second_taken, scan) + 1 == scan)
        std::swap(previous->next[0], previous->next[1]);
    }
    const uint32_t size = slot->feature.wire_size;
    if (size > static_cast<size_t>(end - at) || slot->seen_as_feature == scan) break;
    slot->seen_as_feature = scan;
    at += size;
    std::memcpy(out, &slot->feature, sizeof *out);
    const size_t data_size = slot->feature.data.size();
    out++->data = PaddedBytes::Trust(at - data_size, data_size);
    previous = slot;
  } while (at != end && !previous->counts_varints);
  feature_count_ = out - features_.data();
  return {at, static_cast<uint32_t>(previous - slots)};
}

// Parses one entry. The slot that it returns is kNoSlot if the entry is not ordinary.
[[gnu::noinline]] ExampleScanner::Position ExampleScanner::TakeUnpredicted(Position position,
                                                                           const uint8_t* end) {
  Cursor cursor({position.at, end});
  Cursor key;
  Cursor value;
  FeatureView feature;
  if (!cursor.Entry(key, value) || !ScanFeature(value, feature)) return {};
  const uint32_t found = SlotAfter(position.slot, key.rest());
  Slot& slot = slots_[found];
  if (found == kNoSlot || slot.seen_as_feature == scans_) return {};
  feature.name = found - 1;
  feature.wire_size = cursor.at - position.at;
  if (feature.kind == Kind::kInt64 && IsOneVarint(feature.data)) {
    feature.count = 1;
  } else if (feature.kind == Kind::kInt64 && !CountInt64s(feature)) {
    return {};
  }
  // One odd entry does not displace the usual pattern. Two running do.
  if (slot.unpredicted == slot.seen_as_feature) slot.Learn(position.at, feature);
  slot.unpredicted = slot.seen_as_feature = scans_;
  features_[feature_count_++] = feature;
  return {cursor.at, found};
}

uint32_t ExampleScanner::SlotAfter(uint32_t previous, Bytes name) {
  // Most often the name is as predicted, and only a size has changed.
  const uint32_t usual = slots_[previous].next[0];
  if (usual != kNoSlot && names_[usual - 1] == AsText(name)) return usual;
  const uint32_t found = SlotOf(name);
  if (found == kNoSlot) return kNoSlot;
  uint32_t* next = slots_[previous].next;
  next[usual == kNoSlot ? 0 : 1] = found;
  if (std::exchange(slots_[previous].second_taken, scans_) + 1 == scans_ && next[1] == found)
    std::swap(next[0], next[1]);
  return found;
}

void ExampleScanner::Slot::Learn(const uint8_t* entry, const FeatureView& held) {
  size_t exact = held.data.data() - entry;
  size_t compared = exact;
  counts_varints = held.kind == Kind::kInt64;
  if (held.kind == Kind::kBytes && held.count > 1) {
    compared = SIZE_MAX;  // Strings lie between the sizes, and would not recur.
  } else if (held.kind == Kind::kBytes) {
    ForEachString(held, [&](Bytes string) { compared = exact = string.data() - entry; });
  } else if (counts_varints && held.wire_size <= EntryPattern::kSize && held.count == 1) {
    counts_varints = false;
    compared = held.wire_size;
  }
  feature = held;
  pattern.Learn(entry, exact, compared);
}

bool ExampleScanner::ScanLists(PaddedBytes map) {
  for (Cursor cursor(map), key, list; !cursor.done();) {
    const uint8_t* entry = cursor.at;
    if (!cursor.Entry(key, list)) return false;
    const uint32_t found = SlotOf(key.rest());
    if (found == kNoSlot || std::exchange(slots_[found].seen_as_list, scans_) == scans_)
      return false;
    view_.has_odd_names |= slots_[found].odd;

    FeatureListView view = {found - 1, static_cast<uint32_t>(cursor.at - entry),
                            static_cast<uint32_t>(steps_.as<FeatureView>().size())};
    for (Cursor body; !list.done(); ++view.step_count) {
      FeatureView step = {.name = view.name};
      if (!list.Field(1, body) || !ScanFeature(body, step)) return false;
      if (step.kind == Kind::kInt64 && !CountInt64s(step)) return false;
      steps_.Push(step);
    }
    lists_.Push(view);
  }
  return true;
}

uint32_t ExampleScanner::SlotOf(Bytes name) {
  std::optional<NameId> id = names_.Find(AsText(name));
  if (!id) {
    if (!IsUtf8(name)) return kNoSlot;
    Result<NameId> added = names_.Intern(AsText(name));
    if (!added.ok()) {
      failure_ = std::move(added).status();
      return kNoSlot;
    }
    id = *added;
  }
  while (slots_.size() <= names_.size()) {
    const std::string& text = names_[slots_.size() - 1];
    features_.emplace_back();
    // A column's name may have a line break. But that is also the tag that most messages begin
    // with.
    const bool is_message = text.find_first_of("\t\n\r") == 0 && IsMessage(AsBytes(text));
    slots_.emplace_back().odd = !IsPrintable(AsBytes(text)) || is_message;
    knows_odd_names_ |= slots_.back().odd;
  }
  return *id + 1;
}

}  // namespace tensorwire
