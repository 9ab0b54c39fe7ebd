// One Example or SequenceExample to write.

#pragma once

#include <map>

#include "tensorwire/array/array.h"
#include "tensorwire/file/example_ref.h"

namespace tensorwire {

// Names are written in their byte order, so equal records are equal bytes.
class ExampleBuilder {
 public:
  ExampleBuilder() = default;
  // Begins with a copy of a record's features and feature lists.
  explicit ExampleBuilder(const ExampleRef& record);

  // Each sets a feature, in place of any of that name.
  ExampleBuilder& Int64s(const std::string& name, std::span<const int64_t> values);
  ExampleBuilder& Floats(const std::string& name, std::span<const float> values);
  ExampleBuilder& Strings(const std::string& name, std::span<const std::string_view> values);
  ExampleBuilder& Strings(const std::string& name, std::span<const std::string> values);
  ExampleBuilder& Int64s(const std::string& name, std::initializer_list<int64_t> values) {
    return Int64s(name, std::span(values));
  }
  ExampleBuilder& Floats(const std::string& name, std::initializer_list<float> values) {
    return Floats(name, std::span(values));
  }
  ExampleBuilder& Strings(const std::string& name, std::initializer_list<std::string_view> values) {
    return Strings(name, std::span(values));
  }
  // The feature and the feature list of that name.
  ExampleBuilder& Remove(const std::string& name);
  // Each feature of `step` becomes the next step of the feature list of its name.
  ExampleBuilder& AddStep(const ExampleBuilder& step);

  // A SequenceExample if it has steps. Throws a FileError for a name that is not UTF-8.
  std::string Serialize() const;

 private:
  struct Values {
    Kind kind = Kind::kNone;
    Array array;
  };

  static Values ValuesOf(const ExampleRef& record, std::string_view name,
                         std::optional<size_t> step);

  std::map<std::string, Values> features_;
  std::map<std::string, std::vector<Values>> lists_;
};

}  // namespace tensorwire
