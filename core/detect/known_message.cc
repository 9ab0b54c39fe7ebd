#include "tensorwire/detect/known_message.h"

#include "tensorwire/base/text.h"
#include "tensorwire/base/wire.h"

namespace tensorwire {
namespace {

Bytes BodyAt(Bytes message, std::initializer_list<uint32_t> path) {
  for (const uint32_t number : path) message = FieldBody(message, number);
  return message;
}

bool IsName(Bytes bytes) { return !bytes.empty() && IsPrintable(bytes); }

// It has a file_version, or a wall_time and a summary.value.tag.
bool ShowsEvent(Bytes record) {
  constexpr char kWallTimeTag = 0x09;
  return FitsEvent(record) &&
         (AsText(FieldBody(record, 3)).starts_with("brain.Event:") ||
          (AsText(record).starts_with(kWallTimeTag) && IsName(BodyAt(record, {5, 1, 1}))));
}

// Its request has named tensors to predict from, or else a model's name and an input.
bool ShowsPredictionLog(Bytes record) {
  constexpr char kDTypeTag = 0x08;
  for (const uint32_t predict : {6, 7}) {
    const Bytes input = BodyAt(record, {predict, 1, 2});
    if (IsName(FieldBody(input, 1)) && AsText(FieldBody(input, 2)).starts_with(kDTypeTag))
      return true;
  }
  for (const uint32_t classify_or_regress : {2, 3}) {
    const Bytes request = BodyAt(record, {classify_or_regress, 1});
    const Bytes input = FieldBody(request, 2);
    const bool has_example =
        IsName(BodyAt(input, {1, 1, 1, 1, 1})) || IsName(BodyAt(input, {2, 1, 1, 1, 1}));
    if (IsName(BodyAt(request, {1, 1})) && has_example) return true;
  }
  return false;
}

}  // namespace

bool FitsEvent(Bytes record) {
  constexpr uint32_t kLastField = 10;
  for (WireField field; !record.empty();) {
    if (!ReadField(record, field)) return false;
    const WireType expected = field.number == 1   ? WireType::kFixed64
                              : field.number == 2 ? WireType::kVarint
                                                  : WireType::kDelimited;
    if (field.number <= kLastField && field.type != expected) return false;
  }
  return true;
}

KnownMessage RecogniseMessage(Bytes record) {
  if (ShowsEvent(record)) return KnownMessage::kEvent;
  return ShowsPredictionLog(record) ? KnownMessage::kPredictionLog : KnownMessage::kNone;
}

}  // namespace tensorwire
