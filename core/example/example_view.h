// An Example or SequenceExample as checked spans of its bytes. Nothing is decoded until it is used.

#pragma once

#include <string_view>
#include <vector>

#include "tensorwire/array/builder.h"
#include "tensorwire/base/varint.h"

namespace tensorwire {

// The numbers are the fields of a Feature.
enum class Kind : uint8_t { kNone = 0, kBytes = 1, kFloat = 2, kInt64 = 3 };
inline constexpr Kind kKinds[] = {Kind::kBytes, Kind::kFloat, Kind::kInt64};

constexpr std::string_view KindName(Kind kind) {
  constexpr std::string_view kNames[] = {"no kind", "bytes", "float", "int64"};
  return kNames[static_cast<int>(kind)];
}

constexpr DType DTypeOf(Kind kind) {
  return kind == Kind::kInt64   ? DType::kInt64
         : kind == Kind::kFloat ? DType::kFloat32
                                : DType::kString;
}

// A number that a NameTable gave to a name.
using NameId = uint32_t;

struct FeatureView {
  PaddedBytes data;  // Packed varints or floats; for bytes, the fields of the BytesList.
  uint32_t count = 0;
  uint32_t wire_size = 0;  // Name and framing included.
  NameId name = 0;
  Kind kind = Kind::kNone;
};

struct FeatureListView {
  NameId name = 0;
  uint32_t wire_size = 0;
  uint32_t first_step = 0;
  uint32_t step_count = 0;
};

// Features come in the order of the record, each name once.
struct ExampleView {
  std::span<const FeatureView> StepsOf(const FeatureListView& list) const {
    return steps.subspan(list.first_step, list.step_count);
  }

  std::span<const FeatureView> features;
  std::span<const FeatureListView> lists;
  std::span<const FeatureView> steps;
  bool is_sequence = false;  // It has the field for feature lists, even if that is empty.
  bool has_unknown_fields = false;
  bool has_odd_names = false;  // With control characters.
};

// Calls `visit` with each value of a bytes feature.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachString(const FeatureView& feature, Visit visit) {
  const uint8_t* end = feature.data.data() + feature.data.size();
  for (const uint8_t* at = feature.data.data(); at != end;) {
    uint64_t size = at[1];
    if (size < 0x80) {
      at += 2;
    } else {
      ReadVarint(++at, end, size);
    }
    visit(PaddedBytes::Trust(at, size));
    at += size;
  }
}

// Of an int64 feature that has one value.
[[gnu::always_inline]] inline int64_t OnlyInt64(const FeatureView& feature) {
  const uint8_t* at = feature.data.data();
  const size_t size = feature.data.size();
  uint64_t value = 0;
  if (size <= 8) {
    value = SqueezeVarint(Load<uint64_t>(at) & UINT64_MAX >> (64 - 8 * size));
  } else {
    ReadVarint(at, at + size, value);
  }
  return static_cast<int64_t>(value);
}

// Calls `visit` with each value of an int64 feature. Lists are decoded in `scratch`.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachInt64(const FeatureView& feature, ByteBuffer& scratch,
                                                Visit visit) {
  if (feature.count == 1) return visit(OnlyInt64(feature));
  scratch.Clear();
  DecodeVarints(feature.data, scratch.Extend<int64_t>(feature.count));
  for (const int64_t value : scratch.as<int64_t>()) visit(value);
}

// Appends an int64 feature's values.
[[gnu::always_inline]] inline void AppendInt64s(const FeatureView& feature, ByteBuffer& out) {
  auto* to = out.Extend<int64_t>(feature.count);
  if (feature.count == 1 && feature.data.size() <= 8) {
    *to = OnlyInt64(feature);
  } else {
    DecodeVarints(feature.data, to);
  }
}

// Appends any feature's values to a builder that holds no other kind.
[[gnu::always_inline]] inline void AppendValues(const FeatureView& feature, ValuesBuilder& out) {
  if (feature.kind == Kind::kFloat) {
    out.bytes().AppendPadded(feature.data);
  } else if (feature.kind == Kind::kInt64) {
    AppendInt64s(feature, out.bytes());
  } else {
    ForEachString(feature, [&](PaddedBytes value) { out.AddString(value); });
  }
}

// Whether it has a number, or a string that is not empty.
inline bool IsFilled(const FeatureView& feature) {
  constexpr size_t kEmptyStringSize = 2;
  return feature.data.size() >
         (feature.kind == Kind::kBytes ? kEmptyStringSize * feature.count : 0);
}

}  // namespace tensorwire
