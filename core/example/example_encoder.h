// Writes Examples and SequenceExamples in the ordinary shape, with the same bytes as protobuf.

#pragma once

#include <functional>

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

// Takes an encoded record, which is borrowed for the length of the call.
using EmitRecord = std::function<Status(Bytes)>;

// Entries are written in the order in which they are added. Callers add them in the byte order of
// their names, each name once, so that equal records are equal bytes.
class ExampleEncoder {
 public:
  void AddFeature(std::string_view name, const FeatureValues& values);
  // The same, but faster for short features, since a Buffer may be read past its end.
  void AddFeature(const Buffer& name, const FeatureValues& values);
  void AddStep(const FeatureValues& values);
  // Of the steps since the last call.
  void AddFeatureList(std::string_view name);

  // The record, until the next call. The encoder is then ready for another.
  Bytes Finish(Message message);

 private:
  // The values in their wire form, which may be in scratch_.
  PaddedBytes Pack(const FeatureValues& values);

  ByteBuffer features_;
  ByteBuffer lists_;
  ByteBuffer steps_;
  ByteBuffer scratch_;
  ByteBuffer record_;
};

}  // namespace tensorwire
