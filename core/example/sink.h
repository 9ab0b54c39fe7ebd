// The end of a pipeline (pipeline/pipeline.h): something that is made of parsed records.

#pragma once

#include "tensorwire/base/record_sink.h"
#include "tensorwire/example/example_parser.h"

namespace tensorwire {

// What a file's records are.
enum class Payload : uint8_t { kExample, kSequenceExample, kProtobuf, kText, kBytes };

inline bool HasFeatures(Payload payload) { return payload <= Payload::kSequenceExample; }

// How much must be known of a record before a sink can take it.
enum class Parsing : uint8_t {
  kNone,      // Only its bytes.
  kExamples,  // Its features; any other record is malformed.
  kDetected,  // Its file's payload, and its features if that has any.
};

// A sink parses nothing. It looks at a parser that its owner has run on the record.
class Sink {
 public:
  virtual ~Sink() = default;

  // Says what it needs. It may choose the message and the features, if it has a schema.
  virtual Parsing Prepare(ParseOptions& /*options*/) const { return Parsing::kExamples; }
  // The parser must have the options from Prepare, and outlive every later call.
  void Attach(const ExampleParser& parser) { parser_ = &parser; }

  // Whether it has no use for a record without features. It then gets a ranking list as a sequence.
  virtual bool NeedsFeatures() const { return true; }
  virtual void BeginFile() {}
  // Shows it each of a file's first records, if they are protobuf of another type than Example.
  virtual void Preview(Bytes /*message*/) {}

  // A record that is refused leaves no trace in the output.
  virtual Status Add(const Record& record, Payload payload) = 0;
  // Is told of each record that the filter leaves out.
  virtual void Skip(const Record& /*record*/) {}
  // Whether the output should be taken before more is added.
  virtual bool Full() const { return false; }

 protected:
  const ExampleParser& parser() const { return *parser_; }

 private:
  const ExampleParser* parser_ = nullptr;
};

}  // namespace tensorwire
