// Decompression: chunking changes no record, and a file is called whole only if zlib reads it to
// the same bytes.

#include <zlib.h>

#include <algorithm>
#include <random>

#include "events.h"
#include "tensorwire/record/sniff.h"

namespace tensorwire::fuzz {
namespace {

constexpr int kEitherFormat = 15 + 32;

// The content of all the joined streams, as far as it goes. Returns whether that is to the end.
bool Inflate(std::string_view file, std::string& content) {
  z_stream stream{};
  inflateInit2(&stream, kEitherFormat);
  stream.next_in = AsBytes(file).data();
  stream.avail_in = file.size();
  int result = Z_OK;
  while (result == Z_OK) {
    uint8_t out[4096];
    stream.next_out = out;
    stream.avail_out = sizeof out;
    result = inflate(&stream, Z_NO_FLUSH);
    content.append(out, stream.next_out);
    if (result == Z_STREAM_END && stream.avail_in > 0) result = inflateReset(&stream);
  }
  inflateEnd(&stream);
  return result == Z_STREAM_END;
}

std::string Deflate(std::string_view content, bool gzip, int level) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, gzip ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
  std::string file(deflateBound(&stream, content.size()), 0);
  stream.next_in = AsBytes(content).data();
  stream.avail_in = content.size();
  stream.next_out = reinterpret_cast<Bytef*>(file.data());
  stream.avail_out = file.size();
  deflate(&stream, Z_FINISH);
  file.resize(stream.total_out);
  deflateEnd(&stream);
  return file;
}

}  // namespace

void Fuzz(std::string_view file) {
  const auto is_damage = [](const Event& event) { return !event.is_record; };
  std::vector<Event> whole = ReadEvents(file, SIZE_MAX, {}, true);
  std::vector<Event> chunked = ReadEvents(file, 1 + file.size() % 37, {}, true);
  const bool damaged = std::erase_if(whole, is_damage) > 0;
  REQUIRE(damaged == (std::erase_if(chunked, is_damage) > 0));
  REQUIRE(whole == chunked);
  if (damaged || DetectCompression(AsBytes(file)) == Compression::kSnappy) return;

  std::string frames;
  for (const Event& event : whole) frames += FrameOf(event.text);
  std::string content;
  REQUIRE(frames == file || (Inflate(file, content) && frames == content));
}

// Some mutations change the content and compress it again, as one stream or two.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned int seed) {
  std::minstd_rand random(seed);
  if (random() % 8 != 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string content;
  Inflate(AsText({data, size}), content);
  content.resize(std::min(content.size(), max_size));
  content.insert(random() % 2 == 0 ? 0 : random() % (content.size() + 1),
                 FrameOf(content.substr(0, random() % 40)));
  const bool gzip = random() % 2 == 0;
  const size_t cut = random() % (2 * content.size());
  std::string file = Deflate(content.substr(0, cut), gzip, static_cast<int>(random() % 10));
  if (cut < content.size()) file += Deflate(content.substr(cut), gzip, 1);
  return Replace(data, max_size, file);
}

}  // namespace tensorwire::fuzz
