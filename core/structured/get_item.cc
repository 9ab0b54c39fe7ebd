#include "tensorwire/structured/get_item.h"

#include <algorithm>

#include "tensorwire/array/builder.h"
#include "tensorwire/array/take.h"

namespace tensorwire {
namespace {

using Type = KeyPart::Type;

bool IsList(const Array& array) {
  return array.layout == Layout::kList || array.layout == Layout::kFixedList;
}
size_t Rank(const Array& array) { return IsList(array) ? 1 + Rank(array.child()) : 0; }
const Array& Innermost(const Array& array) {
  return IsList(array) ? Innermost(array.child()) : array;
}
bool IsRagged(const Array& array) {
  return array.layout == Layout::kList || (IsList(array) && IsRagged(array.child()));
}

struct Selection {
  void Add(size_t begin, size_t count) {
    size += count;
    if (!runs.empty() && runs.back().begin + runs.back().count == begin) {
      runs.back().count += count;
    } else if (count > 0) {
      runs.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(count)});
    }
  }

  std::vector<Run> runs;
  size_t size = 0;
};

// Adds what a slice chooses, by Python's rules, from the `size` elements at `begin`. Returns how
// many.
size_t AddSlice(const KeyPart& slice, size_t begin, int64_t size, Selection& out) {
  const auto [start, step, count] = RangeOf(slice, size);
  if (step == 1) out.Add(begin + start, count);
  for (int64_t i = 0; step != 1 && i < count; ++i) out.Add(begin + start + i * step, 1);
  return count;
}

// Applies a key of dimensions to the chosen elements of an array. `batched` says that a slice came
// before, so that a ragged dimension stands for many lists and not one.
class Slicer {
 public:
  explicit Slicer(const LeafTaker& take) : take_(take) {}

  Result<Array> Apply(const Array& array, const Selection& chosen, Key key, bool batched) const {
    if (key.empty() && !IsList(array)) return Whole(array, chosen);
    if (key.empty()) return ApplySlice(array, chosen, {}, key);
    const KeyPart& part = key[0];
    if (part.type == Type::kNewAxis) {
      TW_ASSIGN(Array inner, Apply(array, chosen, key.subspan(1), batched));
      return Array::FixedList(chosen.size, 1, std::move(inner));
    }
    if (part.type == Type::kEllipsis) {
      const auto later = std::count_if(
          key.begin(), key.end(), [](const KeyPart& other) { return other.type <= Type::kSlice; });
      return Rank(array) > static_cast<size_t>(later)
                 ? ApplySlice(array, chosen, {}, key)
                 : Apply(array, chosen, key.subspan(1), batched);
    }
    if (!IsList(array)) return InvalidArgument("Attempting to slice scalar input.");
    return part.type == Type::kIndex
               ? ApplyIndex(array, chosen, *part.start, key.subspan(1), batched)
               : ApplySlice(array, chosen, part, key.subspan(1));
  }

 private:
  Result<Array> Whole(const Array& array, const Selection& chosen) const {
    if (array.layout != Layout::kStruct) return take_(array, chosen.runs);
    Array result = Array::Struct(chosen.size);
    for (size_t i = 0; i < array.names.size(); ++i) {
      TW_ASSIGN(Array field, Apply(array.children[i], chosen, {}, true));
      result.AddField(array.names[i], std::move(field));
    }
    return result;
  }

  Result<Array> ApplyIndex(const Array& array, const Selection& chosen, int64_t index, Key rest,
                           bool batched) const {
    if (batched && array.layout == Layout::kList)
      return InvalidArgument("Cannot index into an inner ragged dimension.");
    Selection inner;
    for (const auto [begin, count] : chosen.runs) {
      for (size_t i = begin; i < begin + count; ++i) {
        const auto size = static_cast<int64_t>(array.SizeOf(i));
        const int64_t position = index < 0 ? index + size : index;
        if (position < 0 || position >= size) {
          return IsRagged(array.child())
                     ? Fail(Code::kMismatch, "Row key ", index, " out of bounds")
                     : Fail(Code::kMismatch, "slice index ", position,
                            " of dimension 0 out of bounds.");
        }
        inner.Add(array.Begin(i) + position, 1);
      }
    }
    return Apply(array.child(), inner, rest, batched);
  }

  Result<Array> ApplySlice(const Array& array, const Selection& chosen, const KeyPart& slice,
                           Key rest) const {
    if (slice.step == 0) return InvalidArgument("strides[0] must be non-zero");
    Selection inner;
    ListBuilder lists;
    for (const auto [begin, count] : chosen.runs) {
      for (size_t i = begin; i < begin + count; ++i) {
        array.IsValid(i) ? lists.Add(AddSlice(slice, array.Begin(i),
                                              static_cast<int64_t>(array.SizeOf(i)), inner))
                         : lists.AddNulls(1);
      }
    }
    TW_ASSIGN(Array child, Apply(array.child(), inner, rest, true));
    if (array.layout == Layout::kList) return lists.Finish(std::move(child));
    Selection unused;
    return Array::FixedList(chosen.size,
                            AddSlice(slice, 0, static_cast<int64_t>(array.list_size), unused),
                            std::move(child));
  }

  const LeafTaker& take_;
};

// The same dimensions around one field.
Array Project(const Array& array, const Array& field) {
  if (!IsList(array)) return field;
  Array result = array;
  result.children[0] = Project(array.child(), field);
  return result;
}

Result<Array> GetDimensions(const Array& value, Key key, bool of_struct, const LeafTaker& take) {
  for (const KeyPart& part : key) {
    if (part.type == Type::kName) {
      return InvalidArgument(
          "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
          "tf.int32/tf.int64 tensors are valid indices, got '",
          part.name, "'");
    }
    if (of_struct && part.type > Type::kSlice)
      return InvalidArgument("Slicing not supported for ",
                             part.type == Type::kEllipsis ? "Ellipsis" : "tf.newaxis");
  }
  return Slicer(take).Apply(value, {{{0, 1}}, 1}, key, false);
}

}  // namespace

Array TakeRuns(const Array& leaf, std::span<const Run> runs) {
  if (runs.size() == 1) return Slice(leaf, runs[0].begin, runs[0].count);
  std::vector<uint32_t> positions;
  for (const auto [begin, count] : runs) {
    for (uint32_t i = begin; i < begin + count; ++i) positions.push_back(i);
  }
  return Take(leaf, positions);
}

Result<Array> GetItem(const Array& value, Key key, const LeafTaker& take) {
  const Array& fields = Innermost(value);
  const size_t rank = Rank(value);
  const bool is_struct = fields.layout == Layout::kStruct;
  if (!is_struct || key.size() <= rank) return GetDimensions(value, key, is_struct, take);

  if (rank == 0 && key[0].IsFullSlice()) {
    Array result = Array::Struct(1);
    for (size_t i = 0; i < fields.names.size(); ++i) {
      TW_ASSIGN(Array field, GetItem(fields.children[i], key.subspan(1), take));
      result.AddField(fields.names[i], std::move(field));
    }
    return result;
  }
  if (key[rank].type != Type::kName) {
    return InvalidArgument("Key for indexing a StructuredTensor must be a string",
                           rank == 0 ? " or a full slice (':')" : "");
  }
  const std::string& name = key[rank].name;
  const Array* field = fields.Field(name);
  if (field == nullptr) return InvalidArgument("'", name, "' is not a field").WithFeature(name);
  std::vector<KeyPart> rest(key.begin(), key.end());
  rest.erase(rest.begin() + static_cast<ptrdiff_t>(rank));
  return GetItem(Project(value, *field), rest, take);
}

}  // namespace tensorwire
