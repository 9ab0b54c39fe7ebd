#include "tensorwire/record/deflate_decoder.h"

#include <algorithm>

namespace tensorwire {

void DeflateDecoder::Begin(Bytes window, uint8_t used_bits) {
  buffer_.Clear();
  buffer_.Append(window);
  used_bits_ = used_bits;
  place_ = Place::kBeforeBlock;
}

Bytes DeflateDecoder::window() const {
  return buffer_.bytes().last(std::min<size_t>(buffer_.size(), kDeflateWindow));
}

DeflateDecoder::Stop DeflateDecoder::Decode(Bytes& input, size_t wanted) {
  if (buffer_.size() > 4 * kDeflateWindow) buffer_.DropFront(buffer_.size() - kDeflateWindow);
  buffer_.Reserve(wanted + DeflateTables::kOvershoot);
  output_begin_ = buffer_.size();
  const size_t full = output_begin_ + wanted;
  BitReader in = {input, used_bits_};
  const auto stop = [&](Stop why) {
    if (why == Stop::kEndOfStream) in.SkipToByte();
    input = input.subspan(in.position / 8);
    used_bits_ = in.position % 8;
    return why;
  };

  while (place_ != Place::kAfterBlock) {
    if (place_ == Place::kInCodedBlock) {
      uint8_t* const begin = buffer_.data();
      buffer_.Resize(tables_.Decode(in, begin, begin + buffer_.size(), begin + full) - begin);
    }
    if (buffer_.size() >= full) return stop(Stop::kFull);
    if (place_ == Place::kInStoredBlock) {
      if (stored_left_ > 0 && in.position / 8 == input.size()) return stop(Stop::kNeedsInput);
      CopyStored(in, full);
      continue;
    }
    const auto [position, size, place] = std::tuple(in.position, buffer_.size(), place_);
    fault_ = place == Place::kBeforeBlock ? ReadBlockHeader(in) : ReadSymbol(in);
    if (in.overran()) {
      in.position = position;
      buffer_.Resize(size);
      place_ = place;
      return stop(Stop::kNeedsInput);
    }
    if (fault_ != nullptr) return stop(Stop::kFault);
  }
  place_ = Place::kBeforeBlock;
  return stop(is_last_block_ ? Stop::kEndOfStream : Stop::kEndOfBlock);
}

const char* DeflateDecoder::ReadBlockHeader(BitReader& in) {
  constexpr uint32_t kStored = 0, kFixed = 1, kDynamic = 2;
  is_last_block_ = in.Take(1) == 1;
  const uint32_t type = in.Take(2);
  place_ = type == kStored ? Place::kInStoredBlock : Place::kInCodedBlock;
  if (type == kStored) {
    in.SkipToByte();
    stored_left_ = in.Take(16);
    return (in.Take(16) ^ stored_left_) == 0xFFFF ? nullptr : "invalid stored block lengths";
  }
  if (type > kDynamic) return "invalid block type";
  if (std::exchange(has_fixed_codes_, type == kFixed) && type == kFixed) return nullptr;
  if (type == kFixed) {
    codes_.AssignFixed();
  } else if (const char* fault = codes_.Read(in)) {
    return fault;
  }
  tables_.Assign(codes_);
  return nullptr;
}

void DeflateDecoder::CopyStored(BitReader& in, size_t full) {
  const Bytes rest = in.bytes.subspan(in.position / 8);
  const size_t size = std::min({stored_left_, rest.size(), full - buffer_.size()});
  buffer_.Append(rest.first(size));
  in.position += size * 8;
  if ((stored_left_ -= size) == 0) place_ = Place::kAfterBlock;
}

// The plain twin of DeflateTables::Decode.
const char* DeflateDecoder::ReadSymbol(BitReader& in) {
  const auto read = [&](CodedRange range) { return range.base + in.Take(range.extra_bits); };
  const uint32_t symbol = codes_.literals.Read(in);
  if (symbol >= kLengthSymbolsEnd) return "invalid literal/length code";
  if (symbol < kEndOfBlock) buffer_.Push(static_cast<uint8_t>(symbol));
  if (symbol == kEndOfBlock) place_ = Place::kAfterBlock;
  if (symbol <= kEndOfBlock) return nullptr;

  const uint32_t length = read(LengthsOf(symbol));
  const uint32_t distance_symbol = codes_.distances.Read(in);
  if (distance_symbol >= kDistanceSymbolsEnd) return "invalid distance code";
  const uint32_t distance = read(DistancesOf(distance_symbol));
  if (distance > buffer_.size()) return "invalid distance too far back";
  uint8_t* const to = buffer_.Extend(length);
  const uint8_t* const from = to - distance;
  for (uint32_t i = 0; i < length; ++i) to[i] = from[i];
  return nullptr;
}

}  // namespace tensorwire
