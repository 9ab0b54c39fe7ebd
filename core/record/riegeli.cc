#include "tensorwire/record/riegeli.h"

#include <snappy.h>
#include <zstd.h>

#include <algorithm>

#include "tensorwire/base/varint.h"
#include "tensorwire/record/highway_hash.h"

namespace tensorwire::riegeli {
namespace {

constexpr size_t kHashSize = 8;
constexpr uint64_t kUsableSize = kBlockSize - kBlockHeaderSize;

uint64_t BlockAtOrAfter(uint64_t position) { return (position + kBlockSize - 1) & -kBlockSize; }

// Where so many bytes end, with the block headers that interrupt them.
uint64_t EndOf(uint64_t begin, uint64_t size) {
  const uint64_t room = BlockAtOrAfter(begin) - begin;
  const uint64_t blocks = size <= room ? 0 : (size - room + kUsableSize - 1) / kUsableSize;
  return begin + size + blocks * kBlockHeaderSize;
}

// Both sorts of header begin with the hash of their other bytes.
bool IsSound(Bytes header) {
  return Load<uint64_t>(header.data()) == RiegeliHash(header.subspan(kHashSize));
}

void Seal(uint8_t* header, size_t size) {
  Store(header, RiegeliHash({header + kHashSize, size - kHashSize}));
}

bool TakeVarint(Bytes& bytes, uint64_t& value) {
  const uint8_t* at = bytes.data();
  const bool is_valid = ReadVarint(at, at + bytes.size(), value);
  bytes = bytes.subspan(at - bytes.data());
  return is_valid;
}

[[gnu::cold]] Status Damaged(std::string_view cause, uint64_t position) {
  return Fail(Code::kCorrupt, "the ArrayRecord file is damaged at byte ", position, " (", cause,
              ")");
}

[[gnu::cold]] Status TooLarge(uint64_t max_bytes) {
  return Fail(Code::kLimit, "a group of records is over the limit maxRecordBytes of ", max_bytes);
}

}  // namespace

// A chunk has a byte for each of its records, and does not end in or just after a block header.
uint64_t ChunkEnd(uint64_t begin, uint64_t data_size, uint64_t records) {
  uint64_t least = begin + records;
  if (const uint64_t inside = least % kBlockSize; inside > 0 && inside <= kBlockHeaderSize)
    least += kBlockHeaderSize + 1 - inside;
  return std::max(EndOf(begin, kChunkHeaderSize + data_size), least);
}

[[gnu::cold]] uint64_t AppendChunk(const Chunk& chunk, ByteBuffer& out) {
  uint64_t header[] = {0, chunk.data.size(), RiegeliHash(chunk.data),
                       chunk.records << 8 | static_cast<uint8_t>(chunk.type), chunk.decoded_size};
  Seal(reinterpret_cast<uint8_t*>(header), kChunkHeaderSize);
  const uint64_t end = ChunkEnd(chunk.begin, chunk.data.size(), chunk.records);
  Bytes parts[] = {{reinterpret_cast<uint8_t*>(header), kChunkHeaderSize}, chunk.data};
  for (uint64_t at = chunk.begin; at < end;) {
    if (at % kBlockSize == 0) {
      uint8_t* block = out.Extend(kBlockHeaderSize);
      Store(block + 8, at - chunk.begin);
      Store(block + 16, end - at);
      Seal(block, kBlockHeaderSize);
      at += kBlockHeaderSize;
    }
    Bytes& part = parts[parts[0].empty() ? 1 : 0];
    const size_t room = std::min(BlockAtOrAfter(at), end) - at;
    const size_t size = part.empty() ? room : std::min(room, part.size());
    if (part.empty()) {
      std::memset(out.Extend(size), 0, size);
    } else {
      out.Append(part.first(size));
      part = part.subspan(size);
    }
    at += size;
  }
  return end;
}

[[gnu::cold]] void AppendRecordsData(Bytes sizes, Bytes values, const Compress& compress,
                                     ByteBuffer& out) {
  const auto append = [&](Bytes part, ByteBuffer& to) {
    if (!compress) return to.Append(part);
    AppendVarint(part.size(), to);
    // A few bytes never shrink, so they are one raw block in a frame that states their size.
    if (part.size() > kMaxVarintSize) return compress(part, to);
    to.Append("\x28\xB5\x2F\xFD\x20");
    to.Push(static_cast<uint32_t>(part.size() | (part.size() << 3 | 1) << 8));
    to.Append(part);
  };
  ByteBuffer first;
  append(sizes, first);
  out.Push<uint8_t>(compress ? 'z' : 0);
  AppendVarint(first.size(), out);
  out.Append(first.bytes());
  append(values, out);
}

Result<bool> ChunkReader::Next(Bytes& input, bool last) {
  chunk_ = {};
  const bool has_arrived = SkipToNextChunk(input);
  const auto needs_more = [&]() -> Result<bool> {
    if (!last || is_lost_ || (has_arrived && input.empty())) return false;
    is_lost_ = true;
    next_ = UINT64_MAX;
    return Fail(Code::kTruncated, "truncated: the ArrayRecord file ends inside a chunk");
  };
  if (!has_arrived || input.size() < EndOf(position_, kChunkHeaderSize) - position_)
    return needs_more();
  const Bytes header = Content(input, 0, kChunkHeaderSize);
  const auto size = Load<uint64_t>(&header[8]);
  if (!IsSound(header) || size >> 56 != 0) {
    is_lost_ = true;
    next_ = BlockAtOrAfter(position_ + 1);
    return Damaged("a chunk header's hash does not match", position_);
  }
  const auto hash = Load<uint64_t>(&header[16]);
  const Chunk chunk = {position_, static_cast<ChunkType>(header[24]),
                       Load<uint64_t>(&header[24]) >> 8, Load<uint64_t>(&header[32])};
  const uint64_t end = ChunkEnd(position_, size, chunk.records);
  if (end - position_ > max_bytes_) {
    chunk_ = chunk;
    next_ = end;
    return TooLarge(max_bytes_);
  }
  if (input.size() < end - position_) return needs_more();

  // No record depends on a block header, so the next call reads the chunk all the same.
  for (uint64_t at = BlockAtOrAfter(std::max(position_, blocks_checked_)); at < end;
       at += kBlockSize) {
    blocks_checked_ = at + 1;
    const Bytes block = input.subspan(at - position_, kBlockHeaderSize);
    if (!IsSound(block) || Load<uint64_t>(&block[8]) != at - position_ ||
        Load<uint64_t>(&block[16]) != end - at)
      return Damaged("a block header is wrong", at);
  }
  chunk_ = chunk;
  chunk_.data = Content(input, kChunkHeaderSize, size);
  input = input.subspan(end - position_);
  position_ = next_ = end;
  if (RiegeliHash(chunk_.data) != hash)
    return Damaged("a chunk's hash does not match", chunk.begin);
  return true;
}

bool ChunkReader::SkipToNextChunk(Bytes& input) {
  while (!is_between_chunks()) {
    const size_t skipped = std::min<uint64_t>(next_ - position_, input.size());
    input = input.subspan(skipped);
    position_ += skipped;
    if (position_ < next_ || (is_lost_ && input.size() < kBlockHeaderSize)) return false;
    if (!is_lost_) break;
    const uint64_t onward = Load<uint64_t>(&input[8]) == 0 ? 0 : Load<uint64_t>(&input[16]);
    const uint64_t inside = onward % kBlockSize;
    is_lost_ = !IsSound(input.first(kBlockHeaderSize)) || onward >> 56 != 0 ||
               (inside > 0 && inside <= kBlockHeaderSize);
    next_ += is_lost_ ? kBlockSize : onward;
  }
  return true;
}

// Part of the chunk at the start of the input, without block headers.
Bytes ChunkReader::Content(Bytes input, size_t skipped, size_t size) {
  uint64_t at = EndOf(position_, skipped);
  if (size <= BlockAtOrAfter(at) - at) return input.subspan(at - position_, size);
  for (joined_.Clear(); joined_.size() < size;) {
    if (at % kBlockSize == 0) at += kBlockHeaderSize;
    const size_t piece = std::min<uint64_t>(size - joined_.size(), BlockAtOrAfter(at) - at);
    joined_.Append(input.subspan(at - position_, piece));
    at += piece;
  }
  return joined_.bytes();
}

void RecordsDecoder::Release::operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }

Status RecordsDecoder::Decode(const Chunk& chunk) {
  const uint8_t compression = chunk.data.empty() ? 0 : chunk.data[0];
  if (compression == 'b' || chunk.type == ChunkType::kTransposed) {
    return Fail(Code::kMismatch, "ArrayRecord with ",
                chunk.type == ChunkType::kTransposed ? "transposed chunks" : "Brotli",
                " is not read; write it with the options group_size:1,zstd");
  }
  if (chunk.decoded_size > max_bytes_) return TooLarge(max_bytes_);
  Bytes rest = chunk.data.subspan(chunk.data.empty() ? 0 : 1);
  uint64_t size = 0;
  bool is_valid = TakeVarint(rest, size) && size <= rest.size();
  if (is_valid) {
    whole_ = {rest.first(size), rest.subspan(size)};
    is_valid = Expand(compression, std::min(chunk.records * kMaxVarintSize, max_bytes_),
                      whole_.sizes, rooms_[0]) &&
               Expand(compression, chunk.decoded_size, whole_.values, rooms_[1]);
  }
  Bytes sizes = whole_.sizes;
  uint64_t left = chunk.decoded_size;
  for (uint64_t i = 0; is_valid && i < chunk.records; ++i, left -= size)
    is_valid = TakeVarint(sizes, size) && size <= left;
  if (!is_valid || left > 0 || !sizes.empty() || whole_.values.size() != chunk.decoded_size)
    return Damaged("a chunk does not hold the records that its header says", chunk.begin);
  Rewind();
  return {};
}

Bytes RecordsDecoder::Next() {
  uint64_t size = 0;
  TakeVarint(rest_.sizes, size);
  return std::exchange(rest_.values, rest_.values.subspan(size)).first(size);
}

bool RecordsDecoder::Expand(uint8_t compression, uint64_t most, Bytes& part, ByteBuffer& room) {
  if (compression == 0) return true;
  // Neither codec packs more than 128 KiB into 4 bytes.
  uint64_t size = 0;
  if (!TakeVarint(part, size) || size > most || size >> 15 > part.size()) return false;
  const std::string_view packed = AsText(part);
  uint8_t* const to = room.Reserve(size);
  part = {to, static_cast<size_t>(size)};
  if (compression == 's') {
    size_t stated = 0;
    return snappy::GetUncompressedLength(packed.data(), packed.size(), &stated) && stated == size &&
           snappy::RawUncompress(packed.data(), packed.size(), reinterpret_cast<char*>(to));
  }
  if (!zstd_) zstd_.reset(ZSTD_createDCtx());
  return compression == 'z' &&
         ZSTD_decompressDCtx(zstd_.get(), to, size, packed.data(), packed.size()) == size;
}

}  // namespace tensorwire::riegeli
