#include "tensorwire/detect/payload.h"

#include <cmath>

#include "tensorwire/base/wire.h"

namespace tensorwire {
namespace {

constexpr size_t kSampleRecords = 64;
constexpr size_t kSampleBytes = 1 << 20;

bool LooksLikeText(Bytes bytes) {
  // The tag of a delimited first field is a line feed, and its size may be printable too.
  return IsPrintable(bytes) && !(AsText(bytes).starts_with('\n') && IsMessage(bytes));
}

}  // namespace

Payload GuessContent(Bytes bytes) {
  if (LooksLikeText(bytes)) return Payload::kText;
  return IsMessage(bytes) ? Payload::kProtobuf : Payload::kBytes;
}

bool IsLikelyFloat(uint64_t bits, bool has_64_bits) {
  const double size = std::abs(has_64_bits ? std::bit_cast<double>(bits)
                                           : std::bit_cast<float>(static_cast<uint32_t>(bits)));
  return bits == 0 || (size > 1e-24 && size < 1e24);
}

bool PayloadDetector::Add(PaddedBytes record) {
  if (!record.empty()) {  // An empty record could be anything.
    const Status status = parser_.Parse(record);
    const ExampleView& view = parser_.view();
    // With too many names to read, it is an Example whose error should say so.
    const bool ranking = !parser_.ranking_sequence().empty();
    const bool example = status.ok() ? !view.has_unknown_fields && !view.has_odd_names && !ranking
                                     : status.error().code == Code::kLimit;
    if (!example && message_ == KnownMessage::kNone)
      message_ = ranking ? KnownMessage::kRankingList : RecogniseMessage(record);
    ++(example ? examples_ : others_);
    any_sequence_ = any_sequence_ || (example && view.is_sequence);
    all_text_ = all_text_ && LooksLikeText(record);
    all_protobuf_ = all_protobuf_ && IsMessage(record);
  }
  bytes_ += record.size();
  return ++records_ < kSampleRecords && bytes_ < kSampleBytes;
}

Payload PayloadDetector::verdict() const {
  // A stray record does not hide the Examples around it; it gets an error of its own.
  if (examples_ >= others_) return any_sequence_ ? Payload::kSequenceExample : Payload::kExample;
  return all_text_ ? Payload::kText : all_protobuf_ ? Payload::kProtobuf : Payload::kBytes;
}

KnownMessage PayloadDetector::message() const {
  return verdict() == Payload::kProtobuf ? message_ : KnownMessage::kNone;
}

}  // namespace tensorwire
