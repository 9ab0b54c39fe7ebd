#include "tensorwire/example/example_scanner.h"

#include <algorithm>

#include "tensorwire/base/simd.h"
#include "tensorwire/base/wire.h"

namespace tensorwire {
namespace {

constexpr uint32_t kNoSlot = 0;

// A stretch of the record that is yet to be read.
struct Cursor {
  explicit Cursor(Bytes bytes = {}) : at(bytes.data()), end(at + bytes.size()) {}
  bool done() const { return at == end; }
  PaddedBytes rest() const { return PaddedBytes::Trust(at, end - at); }

  // Reads a delimited field of the given number.
  [[gnu::always_inline]] bool Field(int number, Cursor& body) {
    if (end - at < 2 || at[0] != DelimitedTag(number)) return false;
    const uint8_t* begin = at + 2;
    uint64_t size = at[1];
    if (size >= 0x80) {
      // Protobuf refuses sizes that are spelled with more than five bytes.
      if (!ReadVarint(--begin, end, size) || begin - at > 6) return false;
    }
    if (size > static_cast<size_t>(end - begin)) return false;
    body.at = begin;
    at = body.end = begin + size;
    return true;
  }

  // Reads a map entry.
  [[gnu::always_inline]] bool Entry(Cursor& key, Cursor& value) {
    Cursor entry;
    return Field(1, entry) && entry.Field(1, key) && entry.Field(2, value) && entry.done();
  }

  const uint8_t* at;
  const uint8_t* end;
};

[[gnu::noinline]] bool CountInt64s(FeatureView& feature) {
  const std::optional<size_t> count = CountVarints(feature.data);
  feature.count = count.value_or(0);
  return count.has_value();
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
  return true;
}

[[gnu::noinline]] bool ExampleScanner::ScanFeatures(PaddedBytes map) {
  const uint8_t* at = map.data();
  const uint8_t* const end = at + map.size();
  const auto predicts = [&](const Slot& slot) {
    return (simd::Differences32(at, slot.prefix) & slot.prefix_bits) == 0 && slot.prefix_bits != 0;
  };
  // Members would be reloaded after every store, since bytes may alias them.
  const uint64_t scan = scans_;
  Slot* slots = slots_.data();
  FeatureView* out = features_.data() + feature_count_;
  bool odd = false;
  for (Slot* slot = slots; at != end; ++out) {
    Slot* const previous = slot;
    slot = slots + previous->next[0];
    if (!predicts(*slot)) {
      slot = slots + previous->next[1];
      if (!predicts(*slot)) [[unlikely]] {
        feature_count_ = out - features_.data();
        const uint32_t found = Relearn(at, end, previous - slots);
        if (found == kNoSlot) return false;
        slots = slots_.data();
        slot = slots + found;
        out = features_.data() + feature_count_;
      }
    }
    const uint32_t size = slot->feature.wire_size;
    if (size > static_cast<size_t>(end - at) || slot->seen_as_feature == scan) return false;
    slot->seen_as_feature = scan;
    odd |= slot->odd;

    // Short runs of varints are counted for every kind alike, as kinds make an unpredictable
    // branch.
    const uint8_t* data = at + slot->data_offset;
    const uint32_t ends = ~simd::TopBits(Load<simd::Vector>(data)) & slot->varint_bits;
    if (2 * ends < slot->varint_bits) return false;  // The last byte ends no varint.
    *out = slot->feature;
    out->data = PaddedBytes::Trust(data, slot->feature.data.size());
    out->count = slot->feature.count + std::popcount(ends);
    if (slot->long_varints && !CountInt64s(*out)) return false;
    at += size;
  }
  feature_count_ = out - features_.data();
  view_.has_odd_names |= odd;
  return true;
}

// Parses an entry that was not predicted into the slot of its name, and returns the slot.
[[gnu::noinline]] uint32_t ExampleScanner::Relearn(const uint8_t* entry, const uint8_t* end,
                                                   uint32_t previous) {
  Cursor cursor({entry, end});
  Cursor key;
  Cursor value;
  FeatureView feature;
  if (!cursor.Entry(key, value) || !ScanFeature(value, feature)) return kNoSlot;

  // Most often only a size has changed.
  uint32_t found = slots_[previous].next[0];
  if (found == kNoSlot || names_[found - 1] != AsText(key.rest())) {
    found = SlotOf(key.rest());
    if (found == kNoSlot) return kNoSlot;
    uint32_t* next = slots_[previous].next;
    if (next[0] == kNoSlot || next[1] == found)
      next[1] = std::exchange(next[0], found);
    else
      next[1] = found;
  }

  Slot& slot = slots_[found];
  feature.name = found - 1;
  feature.wire_size = cursor.at - entry;
  slot.feature = feature;
  slot.data_offset = feature.data.data() - entry;
  const size_t varint_bytes = feature.kind == Kind::kInt64 ? feature.data.size() : 0;
  slot.long_varints = varint_bytes > kMaxVarintSize;  // Else none of them can be too long.
  slot.varint_bits = slot.long_varints ? 0 : simd::LowBits(varint_bytes);
  size_t prefix_size = slot.data_offset;
  if (feature.kind == Kind::kBytes) {  // Each string has a size of its own to cover.
    ForEachString(feature, [&](Bytes string) { prefix_size = string.data() - entry; });
  }
  std::memcpy(slot.prefix, entry, sizeof slot.prefix);
  slot.prefix_bits = prefix_size <= sizeof slot.prefix ? simd::LowBits(prefix_size) : 0;
  return found;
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
    slots_.emplace_back().odd =
        !IsPrintable(AsBytes(text)) || text.find_first_of("\t\n\r") != text.npos;
  }
  return *id + 1;
}

}  // namespace tensorwire
