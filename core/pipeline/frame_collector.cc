#include "tensorwire/pipeline/frame_collector.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {

[[gnu::cold]] FrameCollector::FrameCollector(const FrameOptions& options, BatchSize size)
    : wants_frames_(options.frames),
      wants_identity_(options.identity.has_value()),
      group_seed_(options.group_seed),
      size_(size),
      group_(NameFinder::Of(options.group)) {
  if (options.edits) editor_.emplace(*options.edits);
  if (options.identity) identity_ = NameFinder::Of(*options.identity);
}

Parsing FrameCollector::Prepare(ParseOptions& /*options*/) const {
  return editor_ || wants_identity_ || group_ ? Parsing::kDetected : Parsing::kNone;
}

bool FrameCollector::NeedsFeatures() const {
  return editor_ || identity_ || group_ || parser().selected_count();
}

Status FrameCollector::Add(const Record& record, Payload payload) {
  if (!HasFeatures(payload) && NeedsFeatures())
    return Fail(Code::kMismatch,
                "the records are not Examples, so they have no features to select");
  const size_t begin = frames_.size();
  if (Status status = wants_frames_ ? AddFrame(record) : Status(); !status.ok()) {
    frames_.Resize(begin);
    return status;
  }
  sizes_.Add(frames_.size() - begin);
  keys_.Push(KeysOf(record, payload));
  bytes_ += record.payload.size();
  return {};
}

Status FrameCollector::AddFrame(const Record& record) {
  if (!editor_) {
    AppendFrame(record.payload, frames_);
    return {};
  }
  const size_t begin = frames_.size();
  constexpr size_t kRoomToGrow =
      1024;  // So that a large record is seldom moved to a larger buffer.
  frames_.Reserve(record.payload.size() + kRoomToGrow);
  frames_.Extend(kHeaderSize);
  const PaddedBytes sequence = parser().ranking_sequence();
  TW_TRY(editor_->Apply(sequence.empty() ? record.payload : sequence, parser().whole_view(),
                        parser().names(), frames_));
  frames_.Extend(kFrameOverhead - kHeaderSize);
  SealFrame(frames_.data() + begin, frames_.size() - begin - kFrameOverhead);
  return CheckArraySize(frames_.size(), 1);
}

RecordKeys FrameCollector::KeysOf(const Record& record, Payload payload) {
  const NameTable& names = parser().names();
  RecordKeys keys;
  if (identity_) {
    keys.identity = hasher_.HashOfValues(identity_->Find(parser().whole_view(), names), 0);
  } else if (wants_identity_) {
    keys.identity = HasFeatures(payload) ? hasher_.HashOfRecord(parser().view(), names)
                                         : HashOfBytes(record.payload);
    keys.identity.low = keys.identity.low << 1 | (HasFeatures(payload) ? 1 : 0);
  }
  if (group_)
    keys.group = hasher_.HashOfValues(group_->Find(parser().whole_view(), names), group_seed_).high;
  return keys;
}

[[gnu::cold]] Frames FrameCollector::Finish() {
  bytes_ = 0;
  const std::span<const Setter> setters = editor_ ? editor_->setters() : std::span<const Setter>();
  absent_before_.resize(setters.size());
  ByteBuffer settings;
  for (size_t i = 0; i < setters.size(); ++i) {
    settings.Push(static_cast<uint32_t>(setters[i].kind()));
    settings.Push<uint32_t>(setters[i].absent() -
                            std::exchange(absent_before_[i], setters[i].absent()));
  }
  return {Array::Binary(sizes_.FinishOffsets(), frames_.Finish()), keys_.Finish(),
          settings.Finish()};
}

}  // namespace tensorwire
