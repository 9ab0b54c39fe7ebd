#include "tensorwire/record/sniff.h"

#include <algorithm>

#include "tensorwire/base/text.h"
#include "tensorwire/record/frame.h"
#include "tensorwire/record/riegeli.h"
#include "tensorwire/record/snappy_reader.h"

namespace tensorwire {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;
  std::string_view description;
  size_t offset = 0;
  bool may_hold_records = false;
};

constexpr Signature kSignatures[] = {
    {"\x89PNG", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
    {"GIF8", "a GIF image"},
    {"RIFF", "a WAV, WebP or AVI file"},
    {"%PDF", "a PDF document"},
    {"PK\x03\x04", "a ZIP archive"},
    {"PK\x05\x06", "a ZIP archive"},
    {"ustar", "a tar archive", 257, true},
    {"\x1F\x8B\x08", "gzip-compressed data"},
    {"\x28\xB5\x2F\xFD", "Zstandard-compressed data"},
    {"BZh", "bzip2-compressed data"},
    {"\xFD"
     "7zXZ",
     "xz-compressed data"},
    {"\xFF\x06\0\0sNaPpY"sv,
     "Snappy-compressed data in snzip's framing, not TensorFlow's or Hadoop's"},
    {"\x04\x22\x4D\x18", "LZ4-compressed data"},
    {"7z\xBC\xAF", "a 7-Zip archive"},
    {"ftyp", "an MP4 video or a HEIF image", 4},
    {"TFL3", "a TensorFlow Lite model", 4},
    {"\0\0\0\0{\""sv, "a safetensors file", 4},
    {"\x80\x04\x95", "a Python pickle"},
    {"SEQ\x06", "a Hadoop SequenceFile"},
    {"\x0A\x23\xD7\xCE", "an MXNet RecordIO file"},
    {"PAR1", "a Parquet file"},
    {"ARROW1", "an Arrow file"},
    {"Obj\x01", "an Avro file"},
    {"\x93NUMPY", "a NumPy array"},
    {"\x89HDF", "an HDF5 file"},
    {"SQLite format 3", "an SQLite database"},
    {riegeli::kMagic, "an ArrayRecord file"},
    {"version https://git-lfs", "a Git LFS pointer (run `git lfs pull` to get the file)"},
};

std::string_view DescribeText(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with('{') || text.starts_with('[')) return "JSON text";
  if (text.starts_with('<')) return "HTML or XML text";
  const bool separated = text.substr(0, text.find('\n')).find_first_of(",;\t") != text.npos;
  return separated ? "CSV text" : "plain text";
}

// A table whose first entry has an empty key, the number of shards and version 1. Before that come
// a few bytes of Snappy's, if the table is compressed.
bool IsCheckpointIndex(std::string_view start) {
  start = start.substr(0, 24);
  const size_t entry = start.find("\0\0"sv);
  return entry < 8 && start.substr(entry).find('\x08') == 3 &&
         start.find("\x1A\x02\x08\x01", entry) != start.npos;
}

}  // namespace

bool ShowsCompression(Bytes start) {
  if (start.size() < kHeaderSize) return false;
  return start.size() >= kSnappySniffSize || IsValidHeader(start.data()) ||
         DetectCompression(start) == Compression::kGzip;
}

Compression DetectCompression(Bytes start) {
  const bool whole_header = start.size() >= kHeaderSize;
  // A length may begin with either magic number, so its CRC is asked first.
  if (start.size() < 2 || (whole_header && IsValidHeader(start.data()))) return Compression::kNone;
  // The signature chunk's hash tells it too, should the first bytes be damaged.
  if (AsText(start).starts_with(riegeli::kMagic) ||
      (start.size() >= 32 && Load<uint64_t>(&start[24]) == 0xA9E187923CC2BA91))
    return Compression::kArrayRecord;
  if (start[0] == 0x1F && start[1] == 0x8B && (start.size() == 2 || start[2] == 8)) {
    return Compression::kGzip;
  }
  // pzstd begins with a frame that is to be skipped.
  if (AsText(start).starts_with("\x28\xB5\x2F\xFD") ||
      AsText(start).starts_with("\x50\x2A\x4D\x18"))
    return Compression::kZstd;
  if (BeginsLikeSnappy(start)) return Compression::kSnappy;
  // One length in 2,000 passes for zlib's two bytes. If its header is damaged, the zeros of its
  // upper half still give it away.
  const bool zlib_magic =
      (start[0] & 0x8F) == 8 && (start[1] & 0x20) == 0 && (start[0] << 8 | start[1]) % 31 == 0;
  const bool like_length = whole_header && std::popcount(Load<uint32_t>(&start[4])) <= 1;
  const bool like_text = whole_header && IsPrintable(start.first(kHeaderSize));
  return zlib_magic && !like_length && !like_text ? Compression::kZlib : Compression::kNone;
}

ForeignFormat DescribeForeignFile(Bytes start) {
  std::string_view text = AsText(start).substr(0, kSniffSize);
  for (const auto& [magic, description, offset, may_hold_records] : kSignatures) {
    if (text.substr(std::min(offset, text.size())).starts_with(magic))
      return {description, may_hold_records};
  }
  if (IsCheckpointIndex(text)) return {"the index of a TensorFlow checkpoint"};
  // The sample may end inside a character.
  while (!text.empty() && (text.back() & 0x80) != 0) text.remove_suffix(1);
  return {text.size() > 1 && IsPrintable(AsBytes(text)) ? DescribeText(text) : "", true};
}

}  // namespace tensorwire
