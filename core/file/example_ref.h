// The features of one Example or SequenceExample, by name.

#pragma once

#include <deque>

#include "tensorwire/base/record_sink.h"
#include "tensorwire/example/example_view.h"
#include "tensorwire/file/error.h"

namespace tensorwire {

class ExampleParser;

// It, and the spans that it gives, last until the loop moves on.
class ExampleRef {
 public:
  // For a reader. The parser has just parsed the record, and all three must outlive this use.
  void PointAt(const ExampleParser& parser, const Record& record, const std::string& path) {
    parser_ = &parser;
    record_ = record;
    path_ = &path;
    scratch_used_ = 0;
  }

  // kNone if the feature, or that step of the feature list, is absent or has no kind.
  Kind KindOf(std::string_view name, std::optional<size_t> step = {}) const {
    return Find(name, step).kind;
  }
  bool Has(std::string_view name) const { return KindOf(name) != Kind::kNone; }
  // Of the features, or of the feature lists, in the order of the record.
  std::vector<std::string_view> Names() const;
  std::vector<std::string_view> ListNames() const;
  // Of a feature list; 0 if it is absent.
  size_t Steps(std::string_view name) const { return StepsOf(name).size(); }

  // A feature's values or, with `step`, those of one step of a feature list. They are empty if it
  // is absent. Another kind, or a step past the last, is thrown as a FileError.
  std::span<const int64_t> Int64s(std::string_view name, std::optional<size_t> step = {}) const;
  std::span<const float> Floats(std::string_view name, std::optional<size_t> step = {}) const;
  std::span<const std::string_view> Strings(std::string_view name,
                                            std::optional<size_t> step = {}) const;

  // Where the record is, and its bytes.
  const std::string& path() const { return *path_; }
  const Place& place() const { return record_.place; }
  std::string_view payload() const { return AsText(record_.payload); }

 private:
  std::span<const FeatureView> StepsOf(std::string_view name) const;
  FeatureView Find(std::string_view name, std::optional<size_t> step) const;
  FeatureView Find(std::string_view name, std::optional<size_t> step, Kind kind) const;
  ByteBuffer& Scratch() const;

  const ExampleParser* parser_ = nullptr;
  const std::string* path_ = nullptr;
  Record record_;
  mutable std::deque<ByteBuffer> scratch_;
  mutable size_t scratch_used_ = 0;
};

}  // namespace tensorwire
