#include "tensorwire/record/shuffle_buffer.h"

namespace tensorwire {
namespace {

// The same seed must give the same order in every release.
uint64_t SplitMix64(uint64_t& state) {
  uint64_t bits = state += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace

void ShuffleBuffer::Add(const Record& record) {
  held_.push_back({ByteBuffer(record.payload), record.place});
  bytes_ += record.payload.size();
}

Record ShuffleBuffer::Take() {
  std::swap(held_[SplitMix64(state_) % held_.size()], held_.back());
  taken_ = std::move(held_.back());
  held_.pop_back();
  bytes_ -= taken_.payload.size();
  return {taken_.payload.bytes(), taken_.place};
}

}  // namespace tensorwire
