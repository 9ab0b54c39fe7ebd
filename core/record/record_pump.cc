#include "tensorwire/record/record_pump.h"

#include "tensorwire/record/frame.h"

namespace tensorwire {

void RecordPump::BeginFile(Place start) {
  reader_.emplace(options_, start);
  queue_.reset();
  if (files_++ > 0) window_.resume_at = 0;
  next_record_ = start.record;
  previewing_ = sink_.BeginFile();
  held_.clear();
  next_held_ = 0;
  held_event_.reset();
}

Result<PumpEvent> RecordPump::Run() {
  const bool filters = sink_.Filters();
  const bool feeds = shuffle_ || share_.second > 1;
  while (delivered_ < window_.limit) {
    const ReadEvent event = feeds ? NextToFeed() : Next();
    if (event == ReadEvent::kNeedInput) return PumpEvent::kNeedInput;
    if (event == ReadEvent::kEnd) return PumpEvent::kEndOfFile;
    const bool is_damage = event == ReadEvent::kDamage;
    next_record_ = (is_damage ? reader_->damage().record : record_.place.record) + 1;
    if (next_record_ <= window_.resume_at) continue;
    if (is_damage) return OnDamage(reader_->damage(), files_ - 1);

    if (!feeds) record_.place.file = files_ - 1;
    if (filters) {
      Result<bool> kept = sink_.Keeps(record_);
      if (!kept.ok()) return OnRefusal(std::move(kept).status());
      if (!*kept) continue;
    }
    if (window_.skip > 0) {
      --window_.skip;
      continue;
    }
    if (Status refusal = sink_.Add(record_); !refusal.ok()) return OnRefusal(std::move(refusal));
    ++delivered_;
    window_.skip = window_.step - 1;
    if (sink_.Full()) return PumpEvent::kFull;
  }
  return PumpEvent::kLimitReached;
}

[[gnu::always_inline]] inline ReadEvent RecordPump::Read() {
  const ReadEvent event = queue_ ? queue_->Next() : reader_->Next();
  record_ = queue_ ? queue_->record() : reader_->record();
  return event;
}

ReadEvent RecordPump::Next() {
  while (previewing_) {
    const ReadEvent event = Read();
    if (event == ReadEvent::kRecord) {
      previewing_ = sink_.Preview(record_.payload);
      if (!previewing_ && held_.empty()) return event;  // A large record is not worth a copy.
      held_.push_back({Buffer::CopyOf(record_.payload), record_.place});
    } else if (event == ReadEvent::kNeedInput || held_.empty()) {
      return event;
    } else {
      held_event_ = event;
      previewing_ = false;
    }
  }
  if (next_held_ < held_.size()) {
    const HeldRecord& held = held_[next_held_++];
    record_ = {held.payload.bytes(), held.place};
    return ReadEvent::kRecord;
  }
  if (held_event_) return *std::exchange(held_event_, std::nullopt);
  return Read();
}

[[gnu::noinline, gnu::cold]] ReadEvent RecordPump::NextToFeed() {
  for (;;) {
    if (shuffle_ && !shuffle_->empty() && (is_draining_ || shuffle_->Full())) {
      record_ = shuffle_->Take();
      return ReadEvent::kRecord;
    }
    if (is_draining_) return ReadEvent::kEnd;
    const ReadEvent event = Next();
    is_draining_ = event == ReadEvent::kEnd && is_last_file_;
    if (is_draining_) continue;
    if (event != ReadEvent::kRecord) return event;
    if (record_.place.record % share_.second != share_.first) continue;
    record_.place.file = files_ - 1;
    if (!shuffle_) return event;
    shuffle_->Add(record_);
  }
}

Result<PumpEvent> RecordPump::OnRefusal(Status refusal) {
  const Place& place = record_.place;
  const bool is_stored = place.offset != Place::kNoOffset;
  if (refusal.error().code != Code::kMalformed || !(is_stored || options_.skip_damage))
    return std::move(refusal).WithPlace(place);
  const uint64_t begin = is_stored ? place.offset : 0;
  const uint64_t size = is_stored ? record_.payload.size() + kFrameOverhead : 0;
  return OnDamage({Code::kMalformed, refusal.error().message, place.record, begin, begin + size},
                  place.file);
}

Result<PumpEvent> RecordPump::OnDamage(Damage damage, uint32_t file) {
  damaged_file_ = file;
  damage_ = std::move(damage);
  if (options_.skip_damage) return PumpEvent::kDamage;
  return Fail(damage_.code, damage_.reason).WithPlace({damage_.record, damage_.begin, file});
}

}  // namespace tensorwire
