// All that a RecordReader says about a file.

#pragma once

#include "fuzz.h"
#include "tensorwire/record/frame.h"
#include "tensorwire/record/record_reader.h"

namespace tensorwire::fuzz {

struct Event {
  bool operator==(const Event&) const = default;

  bool is_record;
  uint64_t begin;
  uint64_t end;
  std::string text;  // The payload, or the reason.
};

inline std::vector<Event> ReadEvents(std::string_view file, size_t chunk_size,
                                     std::optional<Compression> compression, bool skip_damage) {
  RecordReader reader({compression, skip_damage, kLimits});
  std::vector<Event> events;
  for (ReadEvent event; (event = reader.Next()) != ReadEvent::kEnd;) {
    if (event == ReadEvent::kRecord) {
      const auto& [payload, place] = reader.record();
      events.push_back({true, place.offset, place.offset + payload.size() + kFrameOverhead,
                        std::string(AsText(payload))});
    } else if (event == ReadEvent::kDamage) {
      events.push_back({false, reader.damage().begin, reader.damage().end, reader.damage().reason});
    } else if (file.empty()) {
      reader.Close();
    } else {
      reader.Push(AsBytes(file.substr(0, chunk_size)));
      file.remove_prefix(std::min(chunk_size, file.size()));
    }
  }
  return events;
}

inline std::string FrameOf(std::string_view payload) {
  ByteBuffer frame;
  AppendFrame(AsBytes(payload), frame);
  return std::string(AsText(frame.bytes()));
}

// Ends a custom mutator.
inline size_t Replace(uint8_t* data, size_t max_size, std::string_view bytes) {
  return bytes.copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace tensorwire::fuzz
