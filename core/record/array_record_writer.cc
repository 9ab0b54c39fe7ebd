#include "tensorwire/base/wire.h"
#include "tensorwire/record/array_record.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

using riegeli::ChunkType;

// As fields 1, 2 and so on.
void AppendNumbers(std::initializer_list<uint64_t> numbers, ByteBuffer& out) {
  uint8_t tag = 0;
  for (const uint64_t number : numbers) {
    out.Push<uint8_t>(tag += 8);
    AppendVarint(number, out);
  }
}

void AppendDelimited(int number, Bytes body, ByteBuffer& out) {
  Copy(body, WriteDelimitedHeader(number, body.size(), out.Extend(DelimitedSize(body.size()))));
}

}  // namespace

ArrayRecordWriter::ArrayRecordWriter(riegeli::Compress compress) : compress_(std::move(compress)) {
  AddChunk(ChunkType::kSignature, 0, 0);
}

Buffer ArrayRecordWriter::Add(Bytes frames, bool last) {
  pending_.Append(frames);
  Bytes rest = pending_.bytes();
  while (rest.size() >= kFrameOverhead &&
         StatedLength(rest.data()) <= rest.size() - kFrameOverhead) {
    const Bytes record = rest.subspan(kHeaderSize, StatedLength(rest.data()));
    const size_t before = entries_.size();
    AppendNumbers({position_, record.size(), 1}, entries_);
    AppendVarint(entries_.size() - before, entry_sizes_);
    uint8_t size[kMaxVarintSize];
    AddRecords({size, WriteVarint(record.size(), size)}, record, 1, true);
    ++records_;
    rest = rest.subspan(record.size() + kFrameOverhead);
  }
  pending_.DropFront(pending_.size() - rest.size());
  if (last) Finish();
  return out_.Finish();
}

void ArrayRecordWriter::AddChunk(ChunkType type, uint64_t records, uint64_t decoded_size) {
  position_ = riegeli::AppendChunk({position_, type, records, decoded_size, data_.bytes()}, out_);
  data_.Clear();
}

void ArrayRecordWriter::AddRecords(Bytes sizes, Bytes values, uint64_t count, bool is_compressed) {
  const riegeli::Compress none;
  riegeli::AppendRecordsData(sizes, values, is_compressed ? compress_ : none, data_);
  AddChunk(ChunkType::kRecords, count, values.size());
}

void ArrayRecordWriter::PadToBlock() {
  size_t room = -position_ % riegeli::kBlockSize;
  if (room == 0) return;
  if (room < riegeli::kChunkHeaderSize) room += riegeli::kBlockSize - riegeli::kBlockHeaderSize;
  room -= riegeli::kChunkHeaderSize;
  if (room > 0) std::memset(data_.Extend(room), 0, room);
  AddChunk(ChunkType::kPadding, 0, 0);
}

void ArrayRecordWriter::Finish() {
  ByteBuffer message;
  ByteBuffer sizes;
  ByteBuffer values;
  AppendNumbers({1, records_, records_}, message);  // The version, the chunks and the records.
  AppendDelimited(4,
                  AsBytes(StrCat("group_size:1,transpose:false,pad_to_block_boundary:false,",
                                 compress_ ? "zstd:3" : "uncompressed", ",max_parallelism:1")),
                  message);
  AppendDelimited(1, message.bytes(), values);
  AppendVarint(values.size(), sizes);
  sizes.Append(entry_sizes_.Finish().bytes());
  values.Append(entries_.Finish().bytes());
  const uint64_t footer = position_;
  AddRecords(sizes.bytes(), values.bytes(), 1 + records_, true);
  PadToBlock();

  sizes.Clear();
  values.Clear();
  for (int copy = 1; copy <= 3; ++copy) {
    AppendNumbers({footer, kPostscriptMagic}, values);
    AppendVarint(values.size() / copy, sizes);
  }
  AddRecords(sizes.bytes(), values.bytes(), 3, false);
  PadToBlock();
}

}  // namespace tensorwire
