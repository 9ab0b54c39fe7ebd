// Decompression: the bytes and the first fault are zlib's, chunking changes no record, and a file
// is called whole only if zlib reads it to the same bytes.

#include <algorithm>
#include <random>

#include "../core/inflate_twin.h"
#include "events.h"
#include "tensorwire/record/sniff.h"

namespace tensorwire::fuzz {
namespace {

Compression WrapperOf(std::string_view file) {
  return file.starts_with('\x1F') ? Compression::kGzip : Compression::kZlib;
}

}  // namespace

void Fuzz(std::string_view file) {
  REQUIRE(testing::Disagreement(file, WrapperOf(file), SIZE_MAX, 1 << 16).empty());
  REQUIRE(testing::Disagreement(file, WrapperOf(file), 1 + file.size() % 97, 999).empty());

  const auto is_damage = [](const Event& event) { return !event.is_record; };
  std::vector<Event> whole = ReadEvents(file, SIZE_MAX, {}, true);
  std::vector<Event> chunked = ReadEvents(file, 1 + file.size() % 37, {}, true);
  const bool damaged = std::erase_if(whole, is_damage) > 0;
  REQUIRE(damaged == (std::erase_if(chunked, is_damage) > 0));
  REQUIRE(whole == chunked);
  if (damaged || DetectCompression(AsBytes(file)) == Compression::kSnappy) return;

  std::string frames;
  for (const Event& event : whole) frames += FrameOf(event.text);
  const testing::Inflated read = testing::ByZlib(file, WrapperOf(file));
  REQUIRE(frames == file || (read.fault.empty() && frames == read.content));
}

// Some mutations change the content and compress it again, as one stream or two.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned int seed) {
  std::minstd_rand random(seed);
  if (random() % 8 != 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string_view input = AsText({data, size});
  std::string content = testing::ByZlib(input, WrapperOf(input)).content;
  content.resize(std::min(content.size(), max_size));
  content.insert(random() % 2 == 0 ? 0 : random() % (content.size() + 1),
                 FrameOf(content.substr(0, random() % 40)));
  const bool gzip = random() % 2 == 0;
  const size_t cut = random() % (2 * content.size());
  std::string file =
      testing::DeflateByZlib(content.substr(0, cut), gzip, static_cast<int>(random() % 10));
  if (cut < content.size()) file += testing::DeflateByZlib(content.substr(cut), gzip, 1);
  return Replace(data, max_size, file);
}

}  // namespace tensorwire::fuzz
