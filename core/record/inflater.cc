#include "tensorwire/record/inflater.h"

#include <algorithm>

namespace tensorwire {

Status Inflater::Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) {
  const size_t before = out.size();
  while (out.size() - before < wanted) {
    is_between_blocks_ = false;
    if (state_ == State::kLost && !FindMember(input)) return {};
    if (state_ == State::kLost || state_ == State::kBetweenStreams) {
      if (input.empty()) return {};
      BeginStream();
    }
    Result<bool> advanced = state_ == State::kInHeader ? ReadHeader(input)
                            : state_ == State::kInTrailer
                                ? ReadTrailer(input)
                                : ReadBlock(input, wanted - (out.size() - before), out);
    if (advanced.ok() && !*advanced) {
      if (!last) return {};
      input = input.last(0);
      advanced = Fail(Code::kTruncated, "truncated: the ", name(), " stream has no end");
    }
    if (!advanced.ok()) {
      state_ = State::kLost;
      // A chance match of the search is part of the damage that has been reported.
      if (!on_trial_) return std::move(advanced).status();
    }
    if (seeks_restart_ && is_between_blocks_ && out.size() > before) return {};
  }
  return {};
}

// The state is how many bits of the next byte are used, and the window.
std::optional<Buffer> Inflater::SaveState() const {
  if (!is_between_blocks_) return std::nullopt;
  ByteBuffer state;
  state.Push(decoder_.used_bits());
  state.Append(decoder_.window());
  return state.Finish();
}

void Inflater::RestoreState(uint64_t /*stored_offset*/, Bytes state) {
  decoder_.Begin(state.subspan(1), state[0]);
  state_ = State::kInBlocks;
  saw_start_ = false;
}

// Moves `input` to the next gzip header, or else to the few bytes that may be the start of one.
bool Inflater::FindMember(Bytes& input) {
  constexpr std::string_view kMagic = "\x1F\x8B\x08";
  const size_t at = compression_ == Compression::kGzip ? AsText(input).find(kMagic) : kMagic.npos;
  const bool found = at != kMagic.npos;
  input = found ? input.subspan(at) : input.last(std::min(input.size(), kMagic.size() - 1));
  return found;
}

void Inflater::BeginStream() {
  on_trial_ = std::exchange(state_, State::kInHeader) == State::kLost;
  saw_start_ = true;
  header_ = StreamHeaderReader(compression_);
  decoder_.Begin();
  trailer_ = StreamTrailer(compression_);
}

Result<bool> Inflater::ReadHeader(Bytes& input) {
  using Stop = StreamHeaderReader::Stop;
  const Stop stop = header_.Read(input);
  if (stop == Stop::kForeign && !first_) {
    return Fail(Code::kCorrupt, "the ", name(), " stream is followed by bytes that are not ",
                name());
  }
  if (stop == Stop::kForeign || stop == Stop::kFault) return Damaged(header_.fault());
  if (stop == Stop::kDone) state_ = State::kInBlocks;
  return stop == Stop::kDone;
}

Result<bool> Inflater::ReadBlock(Bytes& input, size_t wanted, ByteBuffer& out) {
  using Stop = DeflateDecoder::Stop;
  const Stop stop = decoder_.Decode(input, wanted);
  const Bytes content = decoder_.output();
  trailer_.Add(content);
  out.Append(content);
  produced_ += content.size();
  on_trial_ &= content.empty();
  if (stop == Stop::kFault) return Damaged(decoder_.fault());
  if (stop == Stop::kEndOfStream) state_ = State::kInTrailer;
  is_between_blocks_ = stop == Stop::kEndOfBlock;
  return stop != Stop::kNeedsInput;
}

Result<bool> Inflater::ReadTrailer(Bytes& input) {
  constexpr size_t kChecksumSize = 4;
  const Bytes expected = trailer_.bytes();
  const auto differs = [&](size_t size) {
    return saw_start_ && input.size() >= size &&
           AsText(input.first(size)) != AsText(expected.first(size));
  };
  if (differs(kChecksumSize)) return Damaged("incorrect data check");
  if (differs(expected.size())) return Damaged("incorrect length check");
  if (input.size() < expected.size()) return false;
  input = input.subspan(expected.size());
  state_ = State::kBetweenStreams;
  checked_ = produced_;
  first_ = false;
  return true;
}

Status Inflater::Damaged(const char* cause) const {
  return Fail(Code::kCorrupt, "the ", name(), " stream is damaged (", cause, ")");
}

}  // namespace tensorwire
