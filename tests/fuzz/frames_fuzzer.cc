// Framing and resynchronisation: every byte is in one record or one lost stretch, every record is
// a right frame at its offset, and chunking changes nothing.

#include <random>

#include "events.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view file) {
  const std::vector<Event> events = ReadEvents(file, SIZE_MAX, Compression::kNone, true);
  uint64_t covered = 0;
  for (const auto& [is_record, begin, end, text] : events) {
    REQUIRE(begin == covered && end > begin);
    REQUIRE(!is_record || file.substr(begin, end - begin) == FrameOf(text));
    covered = end;
  }
  REQUIRE(covered == file.size());
  REQUIRE(events == ReadEvents(file, 1 + file.size() % 37, Compression::kNone, true));

  const std::vector<Event> strict = ReadEvents(file, SIZE_MAX, Compression::kNone, false);
  REQUIRE(strict.size() == events.size() || !strict.back().is_record);
  for (size_t i = 0; i < strict.size(); ++i) REQUIRE(strict[i].is_record == events[i].is_record);
}

// No mutation guesses a CRC, so some put a frame, or only its header, around part of the file.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned int seed) {
  std::minstd_rand random(seed);
  if (random() % 3 != 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string file(AsText({data, size}));
  const size_t begin = random() % (size + 1);
  const std::string part = file.substr(begin, random() % (size - begin + 1));
  if (random() % 2 == 0) {
    file.replace(begin, part.size(), FrameOf(part));
  } else {
    file.insert(random() % (size + 1), FrameOf(part), 0, kHeaderSize);
  }
  return Replace(data, max_size, file);
}

}  // namespace tensorwire::fuzz
