// All that one pass learns of a data set, for its statistics (statistics.h) and its checks
// (findings.h). Profiles of its parts merge into that of the whole, however it was divided.

#pragma once

#include "tensorwire/detect/image_header.h"
#include "tensorwire/example/name_table.h"
#include "tensorwire/stats/distribution.h"
#include "tensorwire/stats/record_faults.h"
#include "tensorwire/stats/tally.h"

namespace tensorwire {

// A feature, in the records or steps in which it has one certain kind.
struct KindProfile {
  void Merge(const KindProfile& other);
  void Transfer(Archive& archive) {
    archive(lists, values, nan, infinite, zeros, range, distribution, records);
  }

  uint64_t lists = 0;
  uint64_t values = 0;
  uint64_t nan = 0;
  uint64_t infinite = 0;
  uint64_t zeros = 0;
  Extremes range;  // Of the keys of finite numbers, or of the sizes of strings.
  Distribution distribution;
  Tally records;  // For checks.
};

struct ImageProfile {
  void Merge(const ImageProfile& other);
  void Transfer(Archive& archive) { archive(records, formats, width, height); }

  Tally records;
  uint64_t formats[kImageFormats] = {};
  Extremes width;
  Extremes height;
};

// Of the sparse tensors whose values a feature holds.
struct SparseProfile {
  void Add(const SparseTensor& sparse, const Place& place);
  void Merge(const SparseProfile& other);
  void Transfer(Archive& archive) {
    archive(records, invalid, shape_inferred, shape, entries, total_entries, cells);
  }

  Tally records;
  uint64_t invalid = 0;
  bool shape_inferred = false;
  std::vector<Extremes> shape;
  Extremes entries;
  uint64_t total_entries = 0;
  Moments cells;
};

// Of the tensors of one dtype that a feature holds. Only dense ones have the figures below.
struct TensorProfile {
  // The kind whose keys stand for its elements; kNone for strings and complex numbers. The key of a
  // uint64 is its difference from 2^63, and a float64 is rounded to 32 bits.
  Kind kind() const;
  void Merge(const TensorProfile& other);
  void Transfer(Archive& archive) {
    archive(dtype, records, count, shape, elements, is_own_values, overflows);
  }

  DType dtype = DType::kFloat32;
  Tally records;
  uint64_t count = 0;
  std::vector<Extremes> shape;
  KindProfile elements;
  bool is_own_values = false;  // The elements are the feature's numbers, and not inside its bytes.
  bool overflows = false;      // A float64 is too large for 32 bits.
};

struct LengthTally {
  void Transfer(Archive& archive) { archive(length, lists, records); }

  uint32_t length = 0;
  uint64_t lists = 0;
  Tally records;
};

// For a feature list, `kindless`, `empty` and the lengths count steps.
struct FeatureProfile {
  // With more than so many, lengths are plainly meant to vary, and are no longer told apart.
  static constexpr size_t kMostLengths = 1024;

  // The commonest kind, or kNone if no record gives one.
  Kind kind() const;
  const KindProfile* of(Kind kind) const {
    return kind == Kind::kNone ? nullptr : kinds[static_cast<int>(kind) - 1].get();
  }
  // Null once there are too many.
  LengthTally* TallyOfLength(uint32_t length);
  TensorProfile& TensorsOf(DType dtype);
  // Those of the commonest dtype, or null.
  const TensorProfile* usual_tensors() const;
  void Merge(const FeatureProfile& other);
  void Transfer(Archive& archive) {
    archive(name, is_list, present, kindless, empty, length, steps, kinds[0], kinds[1], kinds[2],
            images, sparse, tensors, lengths, lengths_vary, not_images, has_web_page, not_sparse);
  }

  std::string name;
  bool is_list = false;
  uint64_t present = 0;
  uint64_t kindless = 0;
  uint64_t empty = 0;
  Extremes length;
  Extremes steps;
  std::unique_ptr<KindProfile> kinds[3];
  std::unique_ptr<ImageProfile> images;
  std::unique_ptr<SparseProfile> sparse;
  std::vector<TensorProfile> tensors;  // In the order in which the dtypes first occur.

  // For checks: what is a fault only if most other records are not like it.
  std::vector<LengthTally> lengths;  // Of lists that have values, in rising order.
  bool lengths_vary = false;
  Tally not_images;
  bool has_web_page = false;  // Under a name for images, where it is a fault however common.
  Tally not_sparse;
};

// A number or a string, for reports.
struct Scalar {
  void Transfer(Archive& archive) { archive(kind, value); }

  Kind kind = Kind::kNone;
  KnownText value;  // A number is its key.
};

// The records that have the same values under one name; or all of them.
struct GroupProfile {
  void Merge(const GroupProfile& other);
  void Transfer(Archive& archive) { archive(key, values, records, features); }

  std::string key;
  std::vector<Scalar> values;
  uint64_t records = 0;
  std::vector<FeatureProfile> features;
};

// The records that have one fault, which is described as the first of them has it.
struct FaultTally {
  void Transfer(Archive& archive) {
    archive(fault.check, fault.feature, fault.rule, fault.detail, fault.reference, records);
  }

  RecordFault fault;
  Tally records;
};

struct Profile {
  static constexpr size_t kMostGroups = 1000;

  // `later` is of records that come after these. Fails past the limit on names or on groups.
  Status Merge(Profile later, const Limits& limits);
  void Transfer(Archive& archive) { archive(groups, faults); }

  std::vector<GroupProfile> groups;
  std::vector<FaultTally> faults;
};

Status TooManyGroups();

}  // namespace tensorwire
