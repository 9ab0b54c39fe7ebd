// What a data set holds, feature by feature. Summaries of its parts merge into that of the whole.

#pragma once

#include <algorithm>
#include <limits>

#include "tensorwire/base/archive.h"
#include "tensorwire/detect/image_header.h"
#include "tensorwire/detect/stored_tensor.h"
#include "tensorwire/example/sink.h"

namespace tensorwire {

// The least and greatest of some numbers. NaN is ignored.
template <typename T>
struct Range {
  using Bounds = std::numeric_limits<T>;

  bool empty() const { return min > max; }
  void Add(T value) {
    min = value < min ? value : min;
    max = value > max ? value : max;
  }
  void Merge(const Range& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }

  T min = Bounds::has_infinity ? Bounds::infinity() : Bounds::max();
  T max = Bounds::has_infinity ? -Bounds::infinity() : Bounds::lowest();
};

// How many lengths fall in each power-of-two bucket: 0, 1, 2, 3 to 4, 5 to 8, and so on.
struct Histogram {
  struct Bucket {
    Range<int64_t> lengths;
    uint64_t count;
  };

  void Add(int64_t length, uint64_t count = 1);

  std::vector<Bucket> buckets;  // Those in use, in order.
};

// Finding tensors means decoding them, so they are looked for only in the first so many records
// that have a name, and in the first so many in which it is not blank.
inline constexpr uint64_t kRecordsSearched = 8;

// A StoredTensor, as a record has it.
struct TensorSummary {
  void Transfer(Archive& archive) {
    archive(name, form, dtype, rank, in_feature_lists, features, present_before, filled_before);
  }
  std::string name;  // Empty if the records themselves are tensors.
  StoredForm form;
  DType dtype;
  size_t rank;
  bool in_feature_lists;
  std::vector<std::string> features;
  // How many earlier records have its first feature, and have it not blank; the second is
  // kRecordsSearched if it is blank here. With these, merging finds just what one pass would.
  uint64_t present_before = 0;
  uint64_t filled_before = 0;
};

// For a feature list, everything from `kinds` on counts steps, not records.
struct FeatureSummary {
  struct KindUse {
    void Transfer(Archive& archive) { archive(count, first); }

    uint64_t count = 0;
    Place first;
  };

  void Merge(const FeatureSummary& later);
  void Transfer(Archive& archive) {
    archive(name, present, filled, bytes, steps, kinds[0], kinds[1], kinds[2], kinds[3], empty,
            values, length, histogram.buckets, int64s, floats, nan, infinite, string_sizes, images,
            text);
  }
  const KindUse& use(Kind kind) const { return kinds[static_cast<int>(kind)]; }
  // The commonest kind, or kNone if no record gives one.
  Kind kind() const;

  std::string name;
  uint64_t present = 0;  // Records that have the name.
  uint64_t filled = 0;   // Those in which it has a number or a string that is not empty.
  uint64_t bytes = 0;
  Range<int64_t> steps;

  KindUse kinds[4];  // By Kind, kNone included.
  uint64_t empty = 0;
  uint64_t values = 0;
  Range<int64_t> length;
  Histogram histogram;
  Range<int64_t> int64s;
  Range<float> floats;
  uint64_t nan = 0;
  uint64_t infinite = 0;
  Range<int64_t> string_sizes;
  uint64_t images[kImageFormats] = {};  // How many strings begin as each ImageFormat.
  bool text = true;                     // Every string is printable UTF-8.
};

struct Summary {
  // Adds the summary of records that come after these. Fails past the limit on names.
  Status Merge(const Summary& later, const Limits& limits = {});
  // Unless it is too late in the data to count, or would never be the first of its name to.
  void AddTensor(const TensorSummary& tensor);
  void Transfer(Archive& archive) {
    archive(records, filled_records, payload_bytes, payload, features, feature_lists, tensors);
  }

  uint64_t records = 0;
  uint64_t filled_records = 0;  // Those that are not empty.
  uint64_t payload_bytes = 0;
  std::optional<Payload> payload;        // Nothing while there is no record.
  std::vector<FeatureSummary> features;  // In the byte order of their names.
  std::vector<FeatureSummary> feature_lists;
  std::vector<TensorSummary> tensors;  // Of several with one name, the first is the one to report.
};

// The payload that covers both.
Payload CommonPayload(std::optional<Payload> a, Payload b);

}  // namespace tensorwire
