// Reading a file to its end, and all that the reader says.

#pragma once

#include "support.h"
#include "tensorwire/record/record_reader.h"

namespace tensorwire::testing {

struct Outcome {
  Strings records;
  Strings damage;
  bool operator==(const Outcome&) const = default;
};

inline Outcome ReadInChunks(std::string_view file, const ReadOptions& options, size_t chunk) {
  Outcome outcome;
  RecordReader reader(options);
  for (ReadEvent event; (event = reader.Next()) != ReadEvent::kEnd;) {
    if (event == ReadEvent::kRecord) {
      outcome.records.emplace_back(AsText(reader.record().payload));
    } else if (const Damage& damage = reader.damage(); event == ReadEvent::kDamage) {
      outcome.damage.push_back(
          StrCat("#", damage.record, " ", damage.begin, "-", damage.end, " ", damage.reason));
    } else if (file.empty()) {
      reader.Close();
    } else {
      reader.Push(AsBytes(file.substr(0, chunk)));
      file.remove_prefix(std::min(chunk, file.size()));
    }
  }
  return outcome;
}

// Every test also holds that chunking makes no difference.
inline Outcome Read(std::string_view file, const ReadOptions& options = {}) {
  Outcome whole = ReadInChunks(file, options, SIZE_MAX);
  for (const size_t chunk : {1, 7})
    EXPECT_TRUE(ReadInChunks(file, options, chunk) == whole) << chunk;
  return whole;
}

inline Outcome Salvage(std::string_view file) { return Read(file, {.skip_damage = true}); }

inline std::string Flip(std::string file, size_t byte, int bit = 0) {
  file[byte] ^= static_cast<char>(1 << bit);
  return file;
}

}  // namespace tensorwire::testing
