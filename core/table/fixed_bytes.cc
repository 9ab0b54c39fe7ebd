#include "tensorwire/table/fixed_bytes.h"

#include <algorithm>
#include <string>

namespace tensorwire {

void AppendDecimal(Bytes integer, int32_t scale, ByteBuffer& out) {
  constexpr uint32_t kNineDigits = 1'000'000'000;
  const bool is_negative = integer.back() >= 0x80;
  uint32_t words[8];
  size_t size = integer.size() / 4;
  for (uint64_t i = 0, carry = is_negative ? 1 : 0; i < size; ++i, carry >>= 32) {
    carry += Load<uint32_t>(&integer[4 * i]) ^ (is_negative ? UINT32_MAX : 0);
    words[i] = static_cast<uint32_t>(carry);
  }
  std::string digits;  // From the last.
  while (size > 0) {
    uint64_t rest = 0;
    for (size_t i = size; i-- > 0; rest %= kNineDigits) {
      rest = rest << 32 | words[i];
      words[i] = static_cast<uint32_t>(rest / kNineDigits);
    }
    while (size > 0 && words[size - 1] == 0) --size;
    for (int i = 0; i < 9 && (size > 0 || rest > 0); ++i, rest /= 10)
      digits.push_back(static_cast<char>('0' + rest % 10));
  }
  if (scale < 0 && !digits.empty()) digits.insert(0, -scale, '0');
  digits.resize(std::max<size_t>(digits.size(), std::max(scale, 0) + 1), '0');
  if (scale > 0) digits.insert(scale, 1, '.');
  if (is_negative) out.Push('-');
  std::reverse_copy(digits.begin(), digits.end(), out.Extend(digits.size()));
}

void AppendUuid(Bytes uuid, ByteBuffer& out) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (size_t i = 0; i < uuid.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) out.Push('-');
    out.Push(kDigits[uuid[i] >> 4]);
    out.Push(kDigits[uuid[i] & 15]);
  }
}

// Nanoseconds of the day, and then the Julian day.
Int96Time ReadInt96(Bytes stored) {
  return {Load<int32_t>(&stored[8]) - kJulianDayOf1970, Load<int64_t>(stored.data())};
}

}  // namespace tensorwire
