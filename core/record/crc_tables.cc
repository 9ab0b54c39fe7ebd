#include "tensorwire/record/crc_tables.h"

namespace tensorwire {

uint32_t CrcByBits(uint32_t polynomial, uint32_t state, Bytes bytes) {
  for (const uint8_t byte : bytes) {
    state ^= byte;
    for (int bit = 0; bit < 8; ++bit) state = state >> 1 ^ ((state & 1) != 0 ? polynomial : 0);
  }
  return state;
}

[[gnu::cold, gnu::noinline]] CrcTables::CrcTables(uint32_t polynomial) {
  for (size_t value = 0; value < 256; ++value) {
    const auto byte = static_cast<uint8_t>(value);
    tables_[0][value] = CrcByBits(polynomial, 0, {&byte, 1});
  }
  for (size_t k = 1; k < tables_.size(); ++k) {
    for (size_t value = 0; value < 256; ++value)
      tables_[k][value] = tables_[0][tables_[k - 1][value] & 0xFF] ^ tables_[k - 1][value] >> 8;
  }
}

inline uint32_t CrcTables::Word(uint32_t word, size_t following) const {
  return tables_[following + 3][word & 0xFF] ^ tables_[following + 2][word >> 8 & 0xFF] ^
         tables_[following + 1][word >> 16 & 0xFF] ^ tables_[following][word >> 24];
}

uint32_t CrcTables::Update(uint32_t state, Bytes bytes) const {
  const uint8_t* at = bytes.data();
  size_t left = bytes.size();
  for (; left >= 16; at += 16, left -= 16) {
    state = Word(Load<uint32_t>(at + 12), 0) ^ Word(Load<uint32_t>(at + 8), 4) ^
            Word(Load<uint32_t>(at + 4), 8) ^ Word(Load<uint32_t>(at) ^ state, 12);
  }
  for (; left >= 4; at += 4, left -= 4) state = Word(Load<uint32_t>(at) ^ state, 0);
  for (; left > 0; ++at, --left) state = tables_[0][(state ^ *at) & 0xFF] ^ state >> 8;
  return state;
}

}  // namespace tensorwire
