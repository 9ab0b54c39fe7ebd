// Checkpoints: only what Save writes is accepted, and only for a row that exists.

#include "fuzz.h"
#include "tensorwire/sparse/checkpoint.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view input) {
  constexpr int64_t kRows = 1000;
  for (const uint64_t fingerprint : {uint64_t{0}, uint64_t{0x0123456789ABCDEF}}) {
    const Result<int64_t> row = RestoreCheckpoint(AsBytes(input), fingerprint, kRows);
    if (!row.ok()) continue;
    REQUIRE(*row >= 0 && *row <= kRows);
    REQUIRE(AsText(SaveCheckpoint(fingerprint, *row).bytes()) == input);
  }
}

// No mutation guesses a checksum, so some are a real checkpoint of whatever the bytes say.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned int seed) {
  size = LLVMFuzzerMutate(data, size, max_size);
  if (seed % 4 != 0 || size < 16) return size;
  const Buffer saved = SaveCheckpoint(0, Load<int64_t>(data + 8) >> seed / 4 % 64);
  return AsText(saved.bytes()).copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace tensorwire::fuzz
