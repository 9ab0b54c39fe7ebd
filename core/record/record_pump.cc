#include "tensorwire/record/record_pump.h"

#include "tensorwire/record/frame.h"

namespace tensorwire {

void RecordPump::BeginFile(Place start) {
  reader_.emplace(options_, start);
  ++files_;
  previewing_ = sink_.BeginFile();
  held_.clear();
  next_held_ = 0;
  held_event_.reset();
}

Result<PumpEvent> RecordPump::Run() {
  while (delivered_ < window_.limit) {
    switch (Next()) {
      case ReadEvent::kNeedInput:
        return PumpEvent::kNeedInput;
      case ReadEvent::kEnd:
        return PumpEvent::kEndOfFile;
      case ReadEvent::kDamage:
        return OnDamage(reader_->damage());
      case ReadEvent::kRecord:
        break;
    }
    if (window_.skip > 0) {
      --window_.skip;
      continue;
    }
    record_.place.file = files_ - 1;
    if (Status refusal = sink_.Add(record_); !refusal.ok()) {
      const Place& place = record_.place;
      if (refusal.error().code != Code::kMalformed) return std::move(refusal).WithPlace(place);
      return OnDamage({Code::kMalformed, refusal.error().message, place.record, place.offset,
                       place.offset + record_.payload.size() + kFrameOverhead});
    }
    ++delivered_;
    window_.skip = window_.step - 1;
    if (sink_.Full()) return PumpEvent::kFull;
  }
  return PumpEvent::kLimitReached;
}

ReadEvent RecordPump::Next() {
  while (previewing_) {
    const ReadEvent event = reader_->Next();
    if (event == ReadEvent::kRecord) {
      const Record& record = reader_->record();
      held_.push_back({Buffer::CopyOf(record.payload), record.place});
      previewing_ = sink_.Preview(record.payload);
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
  const ReadEvent event = reader_->Next();
  record_ = reader_->record();
  return event;
}

Result<PumpEvent> RecordPump::OnDamage(Damage damage) {
  damage_ = std::move(damage);
  if (options_.skip_damage) return PumpEvent::kDamage;
  return Fail(damage_.code, damage_.reason).WithPlace({damage_.record, damage_.begin, files_ - 1});
}

}  // namespace tensorwire
