// Snappy's two framings: chunking changes no record, and a file is called whole only if a plain
// walk through its blocks gives the same bytes.

#include <snappy.h>

#include <algorithm>
#include <random>

#include "events.h"

namespace tensorwire::fuzz {
namespace {

bool TakeSize(std::string_view& file, size_t& size) {
  if (file.size() < 4) return false;
  size = __builtin_bswap32(Load<uint32_t>(AsBytes(file).data()));
  file.remove_prefix(4);
  return true;
}

bool TakeBlock(std::string_view& file, std::string& content) {
  std::string_view rest = file;
  std::string block;
  size_t size = 0;
  if (!TakeSize(rest, size) || size > rest.size() ||
      !snappy::IsValidCompressedBuffer(rest.data(), size))
    return false;
  snappy::Uncompress(rest.data(), size, &block);
  // Hadoop's total of 1, with the zero that begins the next size, looks like an empty block.
  if (block.empty()) return false;
  content += block;
  file = rest.substr(size);
  return true;
}

// It passes over Hadoop's totals unchecked. Returns whether it got to the end.
bool Expand(std::string_view file, std::string& content) {
  for (size_t total = 0; !file.empty();) {
    if (!TakeBlock(file, content) && !TakeSize(file, total)) return false;
  }
  return true;
}

std::string SizeText(size_t size) {
  const uint32_t swapped = __builtin_bswap32(size);
  return {reinterpret_cast<const char*>(&swapped), sizeof swapped};
}

std::string Compress(std::string_view content, size_t block_size, bool hadoop) {
  std::string file;
  for (size_t at = 0; at < content.size(); at += block_size) {
    if (hadoop && at % (2 * block_size) == 0)
      file += SizeText(content.substr(at, 2 * block_size).size());
    const std::string_view part = content.substr(at, block_size);
    std::string block;
    snappy::Compress(part.data(), part.size(), &block);
    file += SizeText(block.size()) + block;
  }
  return file;
}

std::string FramesIn(const std::vector<Event>& events) {
  std::string frames;
  for (const Event& event : events) frames += FrameOf(event.text);
  return frames;
}

}  // namespace

void Fuzz(std::string_view file) {
  const auto is_damage = [](const Event& event) { return !event.is_record; };
  std::vector<Event> whole = ReadEvents(file, SIZE_MAX, Compression::kSnappy, true);
  std::vector<Event> chunked = ReadEvents(file, 1 + file.size() % 37, Compression::kSnappy, true);
  const bool damaged = std::erase_if(whole, is_damage) > 0;
  REQUIRE(damaged == (std::erase_if(chunked, is_damage) > 0));
  REQUIRE(whole == chunked);
  std::string content;
  REQUIRE(damaged || (Expand(file, content) && FramesIn(whole) == content));

  // Whatever a record holds, both framings of it are detected and read.
  const std::string frames = FrameOf(file) + FrameOf("last");
  for (const bool hadoop : {false, true})
    REQUIRE(FramesIn(ReadEvents(Compress(frames, 12 + file.size() % 300, hadoop), SIZE_MAX, {},
                                false)) == frames);
}

// Some mutations change the content and compress it again.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned int seed) {
  std::minstd_rand random(seed);
  if (random() % 8 != 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string content;
  Expand(AsText({data, size}), content);
  content.resize(std::min(content.size(), max_size));
  content.insert(random() % 2 == 0 ? 0 : random() % (content.size() + 1),
                 FrameOf(content.substr(0, random() % 40)));
  return Replace(data, max_size, Compress(content, 1 + random() % 200, random() % 2 == 0));
}

}  // namespace tensorwire::fuzz
