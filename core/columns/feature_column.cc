#include "tensorwire/columns/feature_column.h"

#include "tensorwire/base/simd.h"

namespace tensorwire {
namespace {

using Lanes = int32_t __attribute__((vector_size(16)));

// Replaces four rows' sizes by their offsets, which begin at `offset` (in every lane), and moves
// that past them. Returns -1 for each row that is not null.
simd::Vector SizesToOffsets(uint8_t* rows, Lanes& offset) {
  const auto sizes = Load<Lanes>(rows);
  const Lanes is_valid = sizes != 0;
  const Lanes counts = sizes + is_valid;
  Lanes ends = counts + __builtin_shufflevector(Lanes{}, counts, 3, 4, 5, 6);
  ends += __builtin_shufflevector(Lanes{}, ends, 2, 3, 4, 5) + offset;
  Store(rows, ends - counts);
  offset = __builtin_shufflevector(ends, ends, 3, 3, 3, 3);
  return std::bit_cast<simd::Vector>(is_valid);
}

}  // namespace

void FeatureColumn::Reserve(size_t rows) {
  // Finish takes rows eight at a time, and adds an offset after the last.
  const size_t size = (rows / 8 + 1) * 8 * sizeof(uint32_t);
  if (const size_t had = sizes_.size(); had < size)
    std::memset(sizes_.Extend(size - had), 0, size - had);
}

[[gnu::noinline]] void FeatureColumn::AddValues(const FeatureView& feature) {
  constexpr size_t kWorthDecoding = 256;
  if (feature.data.size() < kWorthDecoding) return undecoded_.AppendPadded(feature.data);
  Decode(feature.kind);
  AppendValues(feature, values_);
}

// Packed runs, and the fields of BytesLists, are still one when they are joined.
void FeatureColumn::Decode(Kind kind) {
  if (undecoded_.empty()) return;
  FeatureView joined = {.data = undecoded_.bytes(), .kind = kind};
  if (kind == Kind::kInt64) joined.count = *CountVarints(joined.data);
  if (kind == Kind::kBytes) {
    // Each string has a tag and a size before it.
    values_.AddStrings(joined.data.size() / 2, joined.data.size(),
                       [&](auto add) { ForEachString(joined, add); });
  } else {
    AppendValues(joined, values_);
  }
  undecoded_.Clear();
}

Array FeatureColumn::Finish(size_t rows, Kind kind) {
  Decode(kind);
  Reserve(rows);
  ByteBuffer validity;
  uint8_t* bits = validity.Extend(rows / 8 + 1);
  uint8_t* sizes = sizes_.data();
  Lanes offset = {};
  size_t valid_rows = 0;
#pragma GCC unroll 1
  for (size_t group = 0; group <= rows / 8; ++group, sizes += 2 * simd::kWidth) {
    const simd::Vector first = SizesToOffsets(sizes, offset);
    const simd::Vector second = SizesToOffsets(sizes + simd::kWidth, offset);
    bits[group] = simd::TopBits(__builtin_shufflevector(first, second, 0, 4, 8, 12, 16, 20, 24, 28,
                                                        0, 0, 0, 0, 0, 0, 0, 0));
    valid_rows += std::popcount(bits[group]);
  }
  sizes_.Resize((rows + 1) * sizeof(uint32_t));
  validity.Resize((rows + 7) / 8);
  return Array::List(sizes_.Finish(),
                     kind == Kind::kNone ? Array::Null(0) : values_.Finish(DTypeOf(kind)),
                     valid_rows == rows ? Buffer() : validity.Finish());
}

}  // namespace tensorwire
