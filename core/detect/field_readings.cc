#include "tensorwire/detect/field_readings.h"

#include <array>
#include <cmath>

#include "tensorwire/detect/payload.h"

namespace tensorwire {
namespace {

std::array<uint32_t, 2> KeyOf(FieldReadings::Path parent, const WireField& field) {
  return {parent, field.number << 3 | static_cast<uint32_t>(field.type)};
}

// A loss may well be NaN or infinite, and few integers have just those bits.
bool MayBeFloat(const WireField& field) {
  const bool has_64_bits = field.type == WireType::kFixed64;
  const uint64_t magnitude = field.value << (has_64_bits ? 1 : 33);
  const uint64_t infinity = has_64_bits ? 0xFFE0ULL << 48 : 0xFF00ULL << 48;
  return IsLikelyFloat(field.value, has_64_bits) || magnitude == infinity ||
         magnitude == (infinity | infinity >> 1);
}

}  // namespace

FieldReadings::FieldReadings(const Limits& limits)
    : max_depth_(limits.max_depth), paths_(limits.max_feature_names + 2), evidence_(2) {
  for (const char* name : {"top", "unknown"}) static_cast<void>(paths_.Intern(name));
}

void FieldReadings::Learn(Bytes message, Path parent, uint64_t depth) {
  for (WireField field; ReadField(message, field);) {
    const bool is_delimited = field.type == WireType::kDelimited;
    if (field.type == WireType::kVarint || (is_delimited && field.body.empty())) continue;
    const Result<NameId> path = paths_.Intern(AsText(AsBytes(KeyOf(parent, field))));
    if (!path.ok()) continue;
    if (*path == evidence_.size()) evidence_.push_back({sample_});

    Evidence& evidence = evidence_[*path];
    const bool is_open = evidence.sample == sample_;
    const bool is_message = is_delimited && (is_open || ContentOf(*path) == Payload::kProtobuf) &&
                            IsMessage(field.body);
    if (is_open) {
      ++evidence.values;
      evidence.messages += is_message ? 1 : 0;
      evidence.texts += is_delimited && GuessContent(field.body) == Payload::kText ? 1 : 0;
      evidence.floats += !is_delimited && MayBeFloat(field) ? 1 : 0;
    }
    if (is_message && depth < max_depth_) Learn(field.body, *path, depth + 1);
  }
}

FieldReadings::Path FieldReadings::Below(Path parent, const WireField& field) const {
  return paths_.Find(AsText(AsBytes(KeyOf(parent, field)))).value_or(kUnknown);
}

Payload FieldReadings::ContentOf(Path path) const {
  const Evidence& evidence = evidence_[path];
  const bool all_messages = evidence.messages == evidence.values;
  const bool all_text = evidence.texts == evidence.values;
  if (all_messages == all_text) return Payload::kBytes;
  return all_text ? Payload::kText : Payload::kProtobuf;
}

// Five in eight hashes of 32 bits pass for floats, while a few real ones are tiny.
bool FieldReadings::IsFloat(Path path) const {
  const Evidence& evidence = evidence_[path];
  return evidence.floats > 0 && evidence.floats >= evidence.values - evidence.values / 8;
}

}  // namespace tensorwire
