#include "tensorwire/example/tape_encoder.h"

#include <algorithm>

#include "tensorwire/base/sort.h"

namespace tensorwire {

Status TapeEncoder::Encode(const Tape& tape, const EmitRecord& emit) {
  LearnNames(tape.new_names);
  FeatureValues& strings = next_[static_cast<int>(Kind::kBytes)] = {Kind::kBytes, &tape.strings};
  next_[static_cast<int>(Kind::kFloat)] = {Kind::kFloat, &tape.floats};
  next_[static_cast<int>(Kind::kInt64)] = {Kind::kInt64, &tape.int64s};
  word_ = tape.words.values.as<uint32_t>().data();
  for (const uint32_t* end = word_ + tape.words.length; word_ != end;) {
    const auto type = static_cast<TapeRecord>(*word_++);
    if (type == TapeRecord::kPayload) {
      TW_TRY(emit(tape.strings.BytesAt(strings.begin++)));
      continue;
    }
    EncodeMap(false);
    EncodeMap(true);
    TW_TRY(emit(encoder_.Finish(type == TapeRecord::kExample ? Message::kExample
                                                             : Message::kSequenceExample)));
  }
  return {};
}

void TapeEncoder::LearnNames(const Array& names) {
  if (names.length == 0) return;
  for (size_t i = 0; i < names.length; ++i) names_.push_back(Buffer::CopyOf(names.BytesAt(i)));
  const std::vector<uint32_t> order = SortedOrder(names_.size(), [&](uint32_t a, uint32_t b) {
    return AsText(names_[a].bytes()) < AsText(names_[b].bytes());
  });
  ranks_.resize(order.size());
  for (uint32_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
}

FeatureValues TapeEncoder::ReadFeature() {
  FeatureValues& next = next_[*word_++];
  FeatureValues values = next;
  values.count = *word_++;
  next.begin += values.count;
  return values;
}

void TapeEncoder::EncodeMap(bool of_lists) {
  entries_.resize(*word_++);
  order_.clear();
  values_.clear();
  for (Entry& entry : entries_) {
    entry.name = *word_++;
    entry.first = values_.size();
    entry.count = of_lists ? *word_++ : 1;
    for (uint32_t i = 0; i < entry.count; ++i) values_.push_back(ReadFeature());
    order_.push_back(uint64_t{ranks_[entry.name]} << 32 | order_.size());
  }
  if (!std::is_sorted(order_.begin(), order_.end())) std::sort(order_.begin(), order_.end());
  for (const uint64_t key : order_) {
    const auto [name, first, count] = entries_[static_cast<uint32_t>(key)];
    for (uint32_t i = 0; of_lists && i < count; ++i) encoder_.AddStep(values_[first + i]);
    of_lists ? encoder_.AddFeatureList(AsText(names_[name].bytes()))
             : encoder_.AddFeature(names_[name], values_[first]);
  }
}

}  // namespace tensorwire
