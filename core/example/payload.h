// Finding out what a file's records are, from its first few.

#pragma once

#include "tensorwire/base/record_sink.h"
#include "tensorwire/example/example_parser.h"

namespace tensorwire {

enum class Payload : uint8_t { kExample, kSequenceExample, kProtobuf, kText, kBytes };

inline bool HasFeatures(Payload payload) { return payload <= Payload::kSequenceExample; }

// What a string that is not an Example reads best as: kText, kProtobuf or kBytes.
Payload GuessContent(Bytes bytes);

class PayloadDetector {
 public:
  // Returns whether more records would help.
  bool Add(PaddedBytes record);
  Payload verdict() const;

 private:
  size_t records_ = 0;
  size_t bytes_ = 0;
  size_t examples_ = 0;
  size_t others_ = 0;
  bool any_sequence_ = false;
  bool all_text_ = true;
  bool all_protobuf_ = true;
  ExampleParser parser_;
};

// A sink that treats each file by its payload, unless one is given for all.
class PayloadSink : public RecordSink {
 public:
  bool BeginFile() override;
  bool Preview(PaddedBytes payload) override;

 protected:
  // Takes the message to parse from `payload`, in place of the one in `options`.
  PayloadSink(std::optional<Payload> payload, ParseOptions options);

  Payload payload() const { return payload_; }
  ExampleParser& parser() { return parser_; }
  const ExampleParser& parser() const { return parser_; }

 private:
  std::optional<PayloadDetector> detector_;
  Payload payload_;
  ExampleParser parser_;
};

}  // namespace tensorwire
