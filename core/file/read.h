// Reading TFRecord files, plain or compressed, with range-for:
//
//   for (const ExampleRef& example : ReadExamples("train@4", {.where = "label = 3"}))
//     Use(example.Floats("embedding"));
//
// Every checksum is checked. Damage is thrown as a FileError, after the records before it.

#pragma once

#include <iterator>

#include "tensorwire/columns/batch.h"
#include "tensorwire/file/example_ref.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/spec/spec_parser.h"

namespace tensorwire {

// One pass over some items. An item lasts until the loop moves on, and a second loop goes on from
// where the first has stopped.
template <typename T>
class FileRange {
 public:
  // Gives the next item, or null after the last.
  using Next = std::function<const T*()>;

  class Iterator {
   public:
    using value_type = T;
    using difference_type = ptrdiff_t;

    explicit Iterator(const Next& next) : next_(&next), item_(next()) {}

    const T& operator*() const { return *item_; }
    const T* operator->() const { return item_; }
    Iterator& operator++() {
      item_ = (*next_)();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return item_ == nullptr; }

   private:
    const Next* next_;
    const T* item_;
  };

  explicit FileRange(Next next) : next_(std::move(next)) {}

  Iterator begin() const { return Iterator(next_); }
  std::default_sentinel_t end() const { return {}; }

 private:
  Next next_;
};

// A Batch whose features can be taken by name. A copy shares its memory, and may be kept.
struct Columns : Batch {
  size_t size() const { return features.length; }
  // The values of all the rows, one after another. They are empty if no row has the feature, and
  // another kind is thrown as a FileError.
  std::span<const int64_t> Int64s(std::string_view name) const;
  std::span<const float> Floats(std::string_view name) const;
  std::vector<std::string_view> Strings(std::string_view name) const;
  // Row i has the values from offsets[i] up to offsets[i + 1]. Empty if no row has the feature.
  std::span<const int32_t> Offsets(std::string_view name) const;
};

// The payload of each record, whatever it holds.
FileRange<std::string_view> ReadRecords(const Paths& paths, FileOptions options = {});
// Examples or SequenceExamples, one at a time.
FileRange<ExampleRef> ReadExamples(const Paths& paths, FileOptions options = {});
// The same in batches of columns, which is faster. These two need a TFDS folder's split named.
FileRange<Columns> ReadBatches(const Paths& paths, FileOptions options = {});
// Batches of tensors, as tf.io.parse_example makes them by its feature specs.
FileRange<ParsedBatch> ReadParsed(const Paths& paths, const Specs& specs, FileOptions options = {});

}  // namespace tensorwire
