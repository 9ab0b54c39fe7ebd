// One Example or SequenceExample to write.

#pragma once

#include <map>

#include "tensorwire/array/array.h"
#include "tensorwire/example/example_view.h"

namespace tensorwire {

// Names are written in their byte order, so equal records are equal bytes.
class ExampleBuilder {
 public:
  // Each sets a feature, in place of any of that name.
  ExampleBuilder& Int64s(const std::string& name, const std::vector<int64_t>& values);
  ExampleBuilder& Floats(const std::string& name, const std::vector<float>& values);
  ExampleBuilder& Strings(const std::string& name, std::initializer_list<std::string_view> values);
  ExampleBuilder& Strings(const std::string& name, const std::vector<std::string>& values);
  // Each feature of `step` becomes the next step of the feature list of its name.
  ExampleBuilder& AddStep(const ExampleBuilder& step);

  // A SequenceExample if it has steps. Throws a FileError for a name that is not UTF-8.
  std::string Serialize() const;

 private:
  struct Values {
    Kind kind = Kind::kNone;
    Array array;
  };

  std::map<std::string, Values> features_;
  std::map<std::string, std::vector<Values>> lists_;
};

}  // namespace tensorwire
