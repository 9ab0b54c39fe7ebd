// ArrayRecord: chunking changes no record, an index agrees with reading the file through, and what
// is written is read again. Hashes would stop nearly every mutation, so the input's pieces are also
// made into chunks with the right ones.

#include "events.h"
#include "tensorwire/record/array_record.h"

namespace tensorwire::fuzz {
namespace {

// Returns the records, if there is no damage.
std::optional<std::vector<Event>> Check(std::string_view file) {
  const auto is_damage = [](const Event& event) { return !event.is_record; };
  std::vector<Event> whole = ReadEvents(file, SIZE_MAX, Compression::kArrayRecord, true);
  std::vector<Event> chunked =
      ReadEvents(file, 1 + file.size() / 9, Compression::kArrayRecord, true);
  const bool damaged = std::erase_if(whole, is_damage) > 0;
  REQUIRE(damaged == (std::erase_if(chunked, is_damage) > 0));
  REQUIRE(whole == chunked);
  const std::optional<ArrayRecordIndex> index =
      ReadArrayRecordIndex(AsBytes(file), file.size(), kLimits.max_record_bytes);
  if (damaged) return std::nullopt;
  for (const ArrayRecordBlock& block : index ? index->blocks : std::vector<ArrayRecordBlock>()) {
    REQUIRE(block.first.record + block.records <= whole.size());
    REQUIRE(whole[block.first.record].begin == block.first.offset);
  }
  return whole;
}

}  // namespace

void Fuzz(std::string_view input) {
  Check(input);

  // A piece is a chunk's type, its records, their size, and its data.
  ByteBuffer chunks;
  std::string frames;
  for (const Buffer& piece : Pieces(input)) {
    const Bytes bytes = piece.bytes();
    frames += FrameOf(AsText(bytes));
    if (bytes.size() < 3) continue;
    riegeli::AppendChunk({chunks.size(), static_cast<riegeli::ChunkType>(bytes[0]), bytes[1],
                          bytes[2], bytes.subspan(3)},
                         chunks);
  }
  Check(AsText(chunks.bytes()));

  std::string file(AsText(ArrayRecordWriter(nullptr).Add(AsBytes(frames), true).bytes()));
  std::string again;
  const std::optional<std::vector<Event>> records = Check(file);
  for (const Event& record : records.value_or(std::vector<Event>())) again += FrameOf(record.text);
  // A record that passes for a footer is reported.
  REQUIRE(again == frames || (!records && input.find('\x08') != input.npos));
  // The chunks take the place of the footer and all before it.
  Check(file.replace(0, std::min<size_t>(chunks.size(), 1 << 16), AsText(chunks.bytes())));
}

}  // namespace tensorwire::fuzz
