// What the fuzzers share. Each defines Fuzz, and requires of the result more than that it exists.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "tensorwire/base/buffer.h"
#include "tensorwire/base/limits.h"
#include "tensorwire/base/record_sink.h"

#define REQUIRE(condition)                                                 \
  do {                                                                     \
    if (!(condition)) {                                                    \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
      std::abort();                                                        \
    }                                                                      \
  } while (false)

namespace tensorwire::fuzz {

void Fuzz(std::string_view input);

// Low, so that what a few bytes may claim does not slow the search.
inline constexpr Limits kLimits = {.max_record_bytes = 1 << 20, .max_implied_elements = 1 << 12};

// An input that stands for several has "~~~~" between them. Each gets memory of its own, for ASan.
inline std::vector<Buffer> Pieces(std::string_view input) {
  std::vector<Buffer> pieces;
  for (;;) {
    const size_t end = input.find("~~~~");
    pieces.push_back(Buffer::CopyOf(AsBytes(input.substr(0, end))));
    if (end == std::string_view::npos) return pieces;
    input.remove_prefix(end + 4);
  }
}

// Returns how many of the records the sink took.
inline size_t Feed(RecordSink& sink, std::span<const Buffer> records) {
  bool previewing = sink.BeginFile();
  for (const Buffer& record : records) previewing = previewing && sink.Preview(record.bytes());
  size_t taken = 0;
  for (const Buffer& record : records) taken += sink.Add({record.bytes(), {taken}}).ok() ? 1 : 0;
  return taken;
}

}  // namespace tensorwire::fuzz

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// NOLINTNEXTLINE(misc-definitions-in-headers): a fuzzer is one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorwire::fuzz::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
