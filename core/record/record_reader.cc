#include "tensorwire/record/record_reader.h"

#include "tensorwire/record/array_record.h"
#include "tensorwire/record/frame_codec.h"
#include "tensorwire/record/inflater.h"
#include "tensorwire/record/snappy_reader.h"
#include "tensorwire/record/sniff.h"

namespace tensorwire {
namespace {

// Decompressing this much at a time bounds memory, however well the input was compressed.
constexpr size_t kPlainChunkSize = 256 << 10;

}  // namespace

RecordReader::RecordReader(const ReadOptions& options, Place start)
    : frames_(options.limits.max_record_bytes, options.skip_damage),
      max_record_bytes_(options.limits.max_record_bytes),
      skip_damage_(options.skip_damage),
      restart_spacing_(options.restart_spacing),
      next_restart_(options.restart_spacing) {
  frames_.StartAt(start.offset, start.record);
  if (options.compression) Begin(*options.compression);
}

void RecordReader::RestartAt(const RestartPoint& point) {
  if (point.stored_offset > 0) codec_->RestoreState(point.stored_offset, point.state.bytes());
  to_pass_over_ = frames_.offset() - point.plain_offset;
}

void RecordReader::Push(Bytes chunk) { Input().Append(chunk); }

uint8_t* RecordReader::Reserve(size_t size) { return Input().Reserve(size); }

void RecordReader::Commit(size_t size) { Input().Resize(Input().size() + size); }

void RecordReader::Close() {
  closed_ = true;
  if (compression_ == Compression::kNone) frames_.Close();
}

ByteBuffer& RecordReader::Input() {
  if (compression_ == Compression::kNone) return frames_.Input();
  raw_offset_ += raw_read_;
  raw_.DropFront(std::exchange(raw_read_, 0));
  return raw_;
}

[[gnu::cold]] void RecordReader::Begin(Compression compression) {
  compression_ = compression;
  if (compression == Compression::kSnappy) {
    codec_ = std::make_unique<SnappyReader>(max_record_bytes_);
  } else if (compression == Compression::kZstd) {
    codec_ = MakeFrameDecompressor(FrameCodec::kZstd);
  } else if (compression == Compression::kArrayRecord) {
    codec_ = MakeArrayRecordReader(max_record_bytes_);
    // Its restart points cost next to nothing.
    next_restart_ = restart_spacing_ = std::min<uint64_t>(restart_spacing_, kPlainChunkSize);
  } else if (compression != Compression::kNone) {
    codec_ = std::make_unique<Inflater>(compression);
  } else {
    std::swap(frames_.Input(), raw_);
    if (closed_) frames_.Close();
  }
}

ReadEvent RecordReader::Next() {
  if (stopped_) return ReadEvent::kEnd;
  if (checking_search_) return CheckSearch();
  if (!compression_) {
    if (!ShowsCompression(raw_.bytes()) && !closed_) return ReadEvent::kNeedInput;
    Begin(DetectCompression(raw_.bytes()));
  }
  for (;;) {
    const ReadEvent event = frames_.Next();
    if (event == ReadEvent::kDamage) return OnFrameDamage();
    if (event == ReadEvent::kEnd && !stream_fault_.ok()) {
      return ReportStreamFault(frames_.offset(), frames_.next_number());
    }
    if (event != ReadEvent::kNeedInput || !codec_ || !Decompress()) return event;
  }
}

// Gives the frame reader more bytes, or tells it that they stop. False if that needs more input.
// Not inlined, or all of the codec would be part of the function that runs for each record.
[[gnu::noinline]] bool RecordReader::Decompress() {
  Bytes input = raw_.bytes().subspan(raw_read_);
  ByteBuffer& out = frames_.Input();
  const size_t before = out.size();
  const bool wants_restart = restart_spacing_ > 0 && codec_->produced() >= next_restart_;
  codec_->SeekRestart(wants_restart);
  stream_fault_ = codec_->Decompress(input, closed_, kPlainChunkSize, out);
  raw_read_ = raw_.size() - input.size();
  const bool drained = out.size() == before;
  if (wants_restart && stream_fault_.ok()) KeepRestartPoint();
  if (out.size() >= to_pass_over_ && out.size() - to_pass_over_ >= end_ - frames_.offset()) {
    out.DropFront(std::exchange(to_pass_over_, 0));
    out.Resize(end_ - frames_.offset());
    stream_fault_ = {};
    frames_.Close();
    return true;
  }
  if (to_pass_over_ > 0 && !(drained && stream_fault_.ok())) {
    // Faults before the start are not this reader's to report.
    if (to_pass_over_ >= out.size()) stream_fault_ = {};
    const uint64_t passed = std::min<uint64_t>(to_pass_over_, out.size());
    out.DropFront(passed);
    to_pass_over_ -= passed;
    if (stream_fault_.ok()) return true;
  }
  if (stream_fault_.ok() && !(drained && closed_)) return !drained;
  frames_.Close();
  return true;
}

void RecordReader::KeepRestartPoint() {
  std::optional<Buffer> state = codec_->SaveState();
  if (!state) return;
  restart_points_.push_back({raw_offset_ + raw_read_, codec_->produced(), std::move(*state)});
  next_restart_ = codec_->produced() + restart_spacing_;
}

ReadEvent RecordReader::OnFrameDamage() {
  damage_ = frames_.damage();
  // A record that is cut because the compressed stream broke is one fault, not two.
  if (damage_.code == Code::kTruncated && !stream_fault_.ok() &&
      (!skip_damage_ || frames_.unread().empty())) {
    return ReportStreamFault(damage_.begin, damage_.record);
  }
  if (damage_.code == Code::kNotTfRecord && codec_) damage_.reason += ", once decompressed";
  stopped_ = !skip_damage_;
  return codec_ && frames_.searched() ? CheckSearch() : ReadEvent::kDamage;
}

// A damaged stream can repeat and shift earlier bytes, whole frames among them. So what a search
// finds is held back until the stream proves sound, or has gone on for a good while.
[[gnu::noinline]] ReadEvent RecordReader::CheckSearch() {
  constexpr size_t kLookAhead = 4 << 20;
  checking_search_ = false;
  while (codec_->checked() <= damage_.begin && frames_.unread().size() < kLookAhead) {
    if (!stream_fault_.ok()) {
      frames_.DiscardUnread();
      return ReportStreamFault(damage_.begin, damage_.record);
    }
    if (frames_.closed()) break;
    checking_search_ = !Decompress();
    if (checking_search_) return ReadEvent::kNeedInput;
  }
  return ReadEvent::kDamage;
}

ReadEvent RecordReader::ReportStreamFault(uint64_t begin, uint64_t record) {
  const Status fault = std::exchange(stream_fault_, Status());
  damage_ = {fault.error().code, fault.error().message, record, begin, frames_.offset()};
  frames_.Reopen();
  frames_.SkipNumbers(codec_->lost_records());
  stopped_ = !skip_damage_;
  return ReadEvent::kDamage;
}

}  // namespace tensorwire
