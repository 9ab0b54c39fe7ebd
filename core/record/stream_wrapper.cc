#include "tensorwire/record/stream_wrapper.h"

#include <zlib.h>

#if defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#endif

#include <algorithm>

#include "tensorwire/record/crc_fold.h"
#include "tensorwire/record/crc_tables.h"

namespace tensorwire {
namespace {

constexpr uint8_t kGzipHeader[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, /* Unix: */ 3};
constexpr uint8_t kZlibHeader[] = {0x78, 0x9C};

// The flags of gzip's optional fields. The CRC comes last, and the others in this order.
constexpr uint8_t kHeaderCrc = 2, kExtra = 4, kName = 8, kComment = 16, kReserved = 0xE0;

}  // namespace

uint32_t GzipCrc(uint32_t crc, Bytes bytes) {
  const auto by_tables = [](uint32_t state, Bytes part) {
    static const CrcTables kTables(0xEDB88320);
    return kTables.Update(state, part);
  };
#if defined(__ARM_FEATURE_CRC32)
  for (; bytes.size() >= 8; bytes = bytes.subspan(8))
    crc = ~__crc32d(~crc, Load<uint64_t>(bytes.data()));
#endif
  return ~FoldCrc<300, 155, 117, 89>(~crc, bytes, by_tables);
}

Bytes StreamHeader(Compression compression) {
  return compression == Compression::kGzip ? Bytes(kGzipHeader) : Bytes(kZlibHeader);
}

StreamHeaderReader::Stop StreamHeaderReader::Read(Bytes& input) {
  if (has_started_) return ReadGzipFields(input);
  if (input.size() < 2) return Stop::kNeedsInput;
  return compression_ == Compression::kGzip ? ReadGzipStart(input) : ReadZlib(input);
}

StreamHeaderReader::Stop StreamHeaderReader::ReadZlib(Bytes& input) {
  constexpr uint8_t kHasDictionary = 32;
  if ((input[0] << 8 | input[1]) % 31 != 0)
    return Refuse(input, Stop::kForeign, "incorrect header check");
  if (input[0] % 16 != Z_DEFLATED)
    return Refuse(input, Stop::kForeign, "unknown compression method");
  if (input[0] / 16 + 8 > MAX_WBITS) return Refuse(input, Stop::kForeign, "invalid window size");
  if ((input[1] & kHasDictionary) != 0) return Refuse(input, Stop::kFault, "needs a dictionary");
  input = input.subspan(2);
  return Stop::kDone;
}

StreamHeaderReader::Stop StreamHeaderReader::ReadGzipStart(Bytes& input) {
  if (input[0] != kGzipHeader[0] || input[1] != kGzipHeader[1])
    return Refuse(input, Stop::kForeign, "incorrect header check");
  if (input.size() < 4) return Stop::kNeedsInput;
  if (input[2] != Z_DEFLATED) return Refuse(input, Stop::kFault, "unknown compression method");
  if ((input[3] & kReserved) != 0) return Refuse(input, Stop::kFault, "unknown header flags set");
  has_started_ = true;
  fields_left_ = input[3];
  to_skip_ = sizeof kGzipHeader;
  return ReadGzipFields(input);
}

StreamHeaderReader::Stop StreamHeaderReader::ReadGzipFields(Bytes& input) {
  const auto skip = [&] {
    const size_t size = std::min(to_skip_, input.size());
    Take(input, size);
    return (to_skip_ -= size) == 0;
  };
  if (!skip()) return Stop::kNeedsInput;
  if ((fields_left_ & kExtra) != 0) {
    if (input.size() < 2) return Stop::kNeedsInput;
    to_skip_ = 2 + Load<uint16_t>(input.data());
    fields_left_ ^= kExtra;
    if (!skip()) return Stop::kNeedsInput;
  }
  for (const uint8_t text : {kName, kComment}) {
    if ((fields_left_ & text) == 0) continue;
    const size_t end = AsText(input).find('\0');
    Take(input, end == std::string_view::npos ? input.size() : end + 1);
    if (end == std::string_view::npos) return Stop::kNeedsInput;
    fields_left_ ^= text;
  }
  if ((fields_left_ & kHeaderCrc) != 0) {
    if (input.size() < 2) return Stop::kNeedsInput;
    if (Load<uint16_t>(input.data()) != static_cast<uint16_t>(crc_))
      return Refuse(input, Stop::kFault, "header crc mismatch");
    input = input.subspan(2);
  }
  return Stop::kDone;
}

// It passes one byte, so that a search for the next header does not find this one again.
StreamHeaderReader::Stop StreamHeaderReader::Refuse(Bytes& input, Stop stop, const char* fault) {
  input = input.subspan(1);
  fault_ = fault;
  return stop;
}

void StreamHeaderReader::Take(Bytes& input, size_t size) {
  crc_ = GzipCrc(crc_, input.first(size));
  input = input.subspan(size);
}

// zlib's checksum starts at 1, and is stored with its highest byte first.
StreamTrailer::StreamTrailer(Compression compression)
    : is_gzip_(compression == Compression::kGzip), words_{is_gzip_ ? 0U : 1U << 24, 0} {}

void StreamTrailer::Add(Bytes content) {
  if (content.empty()) return;
  auto& [checksum, size] = words_;
  checksum = is_gzip_ ? GzipCrc(checksum, content)
                      : __builtin_bswap32(
                            adler32_z(__builtin_bswap32(checksum), content.data(), content.size()));
  size += content.size();
}

}  // namespace tensorwire
