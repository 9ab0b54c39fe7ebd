// Finding out what a file's records are, from its first few.

#pragma once

#include "tensorwire/detect/known_message.h"
#include "tensorwire/example/sink.h"

namespace tensorwire {

// What a string that is not an Example reads best as: kText, kProtobuf or kBytes.
Payload GuessContent(Bytes bytes);

// Whether a fixed-size protobuf field of no known type reads best as a float. Integers that are
// read as floats come out tiny, and hashes mostly tiny or huge.
bool IsLikelyFloat(uint64_t bits, bool has_64_bits);

class PayloadDetector {
 public:
  // Returns whether more records would help.
  bool Add(PaddedBytes record);
  Payload verdict() const;
  // Which, if the verdict is kProtobuf.
  KnownMessage message() const;

 private:
  size_t records_ = 0;
  size_t bytes_ = 0;
  size_t examples_ = 0;
  size_t others_ = 0;
  bool any_sequence_ = false;
  bool all_text_ = true;
  bool all_protobuf_ = true;
  KnownMessage message_ = KnownMessage::kNone;  // What the first record to show any did.
  ExampleParser parser_{{.ranking = Ranking::kIfEvident}};
};

}  // namespace tensorwire
