// Writes Examples and SequenceExamples in the ordinary shape, with the same bytes as protobuf.

#pragma once

#include "tensorwire/base/status.h"
#include "tensorwire/example/example_scanner.h"

namespace tensorwire {

// `count` elements from `begin` of an array of the kind's dtype; for kNone, nothing.
struct FeatureValues {
  Kind kind = Kind::kNone;
  const Array* array = nullptr;
  size_t begin = 0;
  size_t count = 0;
};

// Entries are written in the order in which they are added. Callers add them in the byte order of
// their names, each name once, so that equal records are equal bytes.
class ExampleEncoder {
 public:
  void AddFeature(std::string_view name, const FeatureValues& values);
  void AddStep(const FeatureValues& values);
  // Of the steps since the last call.
  void AddFeatureList(std::string_view name);

  // The record, until the next call. The encoder is then ready for another.
  Bytes Finish(Message message);

 private:
  // Writes the values, if need be into scratch_, and returns them with the size of their Feature.
  std::pair<Bytes, size_t> Pack(const FeatureValues& values);

  ByteBuffer features_;
  ByteBuffer lists_;
  ByteBuffer steps_;
  ByteBuffer scratch_;
  ByteBuffer record_;
};

}  // namespace tensorwire
