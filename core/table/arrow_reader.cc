#include "tensorwire/table/arrow_reader.h"

#include <algorithm>

#include "tensorwire/array/builder.h"
#include "tensorwire/array/take.h"

namespace tensorwire {
namespace {

using Storage = ArrowField::Storage;

Status Damaged(const ArrowField& field) {
  return Fail(Code::kMalformed, "it is damaged: ", Quoted(field.name),
              " is shorter than its offsets say");
}

Buffer NoneValid(size_t count) {
  ByteBuffer bits;
  std::memset(bits.Extend((count + 7) / 8), 0, (count + 7) / 8);
  return bits.Finish();
}

Buffer EvenOffsets(size_t count, uint32_t step) {
  ByteBuffer offsets;
  int32_t* to = offsets.Extend<int32_t>(count + 1);
  for (size_t i = 0; i <= count; ++i) to[i] = static_cast<int32_t>(i * step);
  return offsets.Finish();
}

// About how many bytes a copy of these elements takes.
uint64_t WeightOf(const Array& array, size_t begin, size_t end) {
  uint64_t weight = 8 * uint64_t{end - begin};
  if (array.layout == Layout::kBinary) return weight + array.Begin(end) - array.Begin(begin);
  if (array.layout == Layout::kList)
    return weight + WeightOf(array.child(), array.Begin(begin), array.Begin(end));
  for (const Array& child : array.children) weight += WeightOf(child, begin, end);
  return weight;
}

template <typename T>
void Widen(const Array& from, int64_t* to) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number here.
  for (const T value : from.values.as<T>()) *to++ = value;
}

}  // namespace

bool CopyFromMemory(const void* buffer, uint64_t begin, size_t size, uint8_t* to) {
  std::memcpy(to, static_cast<const uint8_t*>(buffer) + begin, size);
  return true;
}

Buffer BothValid(const Buffer& a, const Buffer& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  ByteBuffer both(a.bytes());
  for (size_t i = 0; i < both.size(); ++i) both.data()[i] &= b.data()[i];
  return both.Finish();
}

Array WidenedIntegers(const Array& integers) {
  Array wide = integers;
  wide.dtype = DType::kInt64;
  const DTypeInfo& info = Info(integers.dtype);
  if (info.size == sizeof(int64_t)) return wide;
  ByteBuffer values;
  int64_t* to = values.Extend<int64_t>(integers.length);
  const bool is_signed = info.family == Family::kSigned;
  if (info.size == 4) is_signed ? Widen<int32_t>(integers, to) : Widen<uint32_t>(integers, to);
  if (info.size == 2) is_signed ? Widen<int16_t>(integers, to) : Widen<uint16_t>(integers, to);
  if (info.size == 1) is_signed ? Widen<int8_t>(integers, to) : Widen<uint8_t>(integers, to);
  wide.values = values.Finish();
  return wide;
}

Result<Array> ArrowReader::Read(const ArrowField& field, const ArrowArray& array, uint64_t begin,
                                size_t count, uint64_t most_bytes) {
  bytes_left_ = std::min<uint64_t>(most_bytes, kMaxOffset);
  return Gather(field, array, begin, count);
}

Status ArrowReader::Spend(uint64_t bytes) {
  if (bytes > bytes_left_) return Fail(Code::kLimit, "a row or a dictionary has more than 2 GiB");
  bytes_left_ -= bytes;
  return {};
}

Result<Array> ArrowReader::Gather(const ArrowField& field, const ArrowArray& array, uint64_t begin,
                                  uint64_t count) {
  const auto length = static_cast<uint64_t>(array.length);
  constexpr uint64_t kLongest = uint64_t{1} << 48;  // So that no product below overflows.
  if (length > kLongest || static_cast<uint64_t>(array.offset) > kLongest || begin > length ||
      count > length - begin)
    return Damaged(field);
  TW_TRY(Spend(field.is_wanted ? count : 0));
  Array result = Array::Null(count);
  if (!field.is_wanted) return result;
  const Range range = {field, array, begin + array.offset, static_cast<size_t>(count)};
  if (field.storage == Storage::kNull) {
    result.validity = NoneValid(count);
    return result;
  }
  Buffer validity;
  if (array.null_count != 0 && array.n_buffers > 0 && array.buffers[0] != nullptr) {
    TW_ASSIGN(validity, Bits(range, 0));
  }
  TW_ASSIGN(result, GatherValues(range, validity));
  result.validity = BothValid(result.validity, validity);
  return result;
}

Result<Array> ArrowReader::GatherValues(const Range& range, const Buffer& validity) {
  const auto& [field, array, begin, count] = range;
  const uint64_t size = uint64_t{count} * field.width;
  Array nulls;
  nulls.validity = validity;
  if (field.storage != Storage::kDictionary &&
      array.n_children != static_cast<int64_t>(field.children.size()))
    return Damaged(field);
  switch (field.storage) {
    case Storage::kBits: {
      TW_ASSIGN(nulls.validity, Bits(range, 1));
      ByteBuffer bytes;
      for (size_t i = 0; i < count; ++i) bytes.Push(nulls.IsValid(i));
      return Array::Primitive(DType::kBool, bytes.Finish());
    }
    case Storage::kNumbers:
    case Storage::kFixedBytes: {
      TW_ASSIGN(Buffer values, Part(range, 1, begin * field.width, size));
      if (field.storage == Storage::kNumbers)
        return Array::Primitive(field.dtype, std::move(values));
      return Array::Binary(EvenOffsets(count, field.width), std::move(values));
    }
    case Storage::kBytes:
    case Storage::kList: {
      TW_ASSIGN(const auto found, Offsets(range));
      const auto& [offsets, first] = found;
      const int32_t items = offsets.as<int32_t>().back();
      if (field.storage == Storage::kBytes) {
        TW_ASSIGN(Buffer bytes, Part(range, 2, first, items));
        return Array::Binary(offsets, std::move(bytes));
      }
      TW_ASSIGN(Array child, Gather(field.children[0], *array.children[0], first, items));
      return Array::List(offsets, std::move(child));
    }
    case Storage::kFixedList: {
      TW_ASSIGN(Array child,
                Gather(field.children[0], *array.children[0], begin * field.width, size));
      return Array::List(EvenOffsets(count, field.width), std::move(child));
    }
    case Storage::kViews:
      return GatherViews(range, nulls);
    case Storage::kDictionary:
      return GatherFromDictionary(range, nulls);
    default: {
      Array fields = Array::Struct(count);
      for (size_t i = 0; i < field.children.size(); ++i) {
        TW_ASSIGN(fields.children.emplace_back(),
                  Gather(field.children[i], *array.children[i], begin, count));
      }
      return fields;
    }
  }
}

// A view is a size, and then up to twelve bytes, or else a prefix, a buffer's number and an offset.
Result<Array> ArrowReader::GatherViews(const Range& range, const Array& nulls) {
  constexpr uint32_t kMostInline = 12;
  TW_ASSIGN(const Buffer views, Part(range, 1, 16 * range.begin, 16 * uint64_t{range.count}));
  ValuesBuilder strings;
  for (size_t i = 0; i < range.count; ++i) {
    const uint8_t* view = views.data() + 16 * i;
    const uint32_t size = nulls.IsValid(i) ? Load<uint32_t>(view) : 0;
    if (size <= kMostInline) {
      strings.AddString(Bytes(view + 4, size));
      continue;
    }
    // The last buffer has the sizes of the others.
    const int64_t buffer = 2 + int64_t{Load<uint32_t>(view + 8)};
    if (buffer >= range.array.n_buffers - 1 || range.array.buffers[buffer] == nullptr)
      return Damaged(range.field);
    TW_TRY(Spend(size));
    if (!copy_(range.array.buffers[buffer], Load<uint32_t>(view + 12), size,
               strings.ExtendString(size)))
      return Damaged(range.field);
  }
  return strings.Finish(DType::kString);
}

Result<Array> ArrowReader::GatherFromDictionary(const Range& range, const Array& nulls) {
  const auto& [field, array, begin, count] = range;
  if (array.dictionary == nullptr) return Damaged(field);
  Array dictionary;
  for (const auto& [source, known] : dictionaries_) {
    if (source == array.dictionary) dictionary = known;
  }
  if (dictionary.length == 0) {
    const uint64_t left = std::exchange(bytes_left_, kMaxOffset);
    TW_ASSIGN(dictionary,
              Gather(field.children[0], *array.dictionary, 0, array.dictionary->length));
    bytes_left_ = left;
    if (dictionary.length > 0) dictionaries_.emplace_back(array.dictionary, dictionary);
  }
  TW_ASSIGN(Buffer stored, Part(range, 1, begin * field.width, uint64_t{count} * field.width));
  const Array indices = WidenedIntegers(Array::Primitive(field.dtype, std::move(stored)));
  std::vector<uint32_t> positions(count);
  for (size_t i = 0; i < count; ++i) {
    if (!nulls.IsValid(i) && dictionary.length == 0) continue;
    const uint64_t position = nulls.IsValid(i) ? indices.values.as<uint64_t>()[i] : 0;
    if (position >= dictionary.length) return Damaged(field);
    positions[i] = position;
    TW_TRY(Spend(WeightOf(dictionary, position, position + 1)));
  }
  return dictionary.length > 0 ? Take(dictionary, positions) : Array::Null(count);
}

Result<std::pair<Buffer, uint64_t>> ArrowReader::Offsets(const Range& range) {
  const auto& [field, array, begin, count] = range;
  if (count == 0)
    return std::pair(EvenOffsets(0, 0), uint64_t{0});  // It may have no offsets at all.
  TW_ASSIGN(Buffer bytes, Part(range, 1, begin * field.width, (uint64_t{count} + 1) * field.width));
  const Array wide = WidenedIntegers(
      Array::Primitive(field.width == 4 ? DType::kInt32 : DType::kInt64, std::move(bytes)));
  const std::span<const int64_t> stored = wide.values.as<int64_t>();
  if (stored[0] < 0 || !std::is_sorted(stored.begin(), stored.end())) return Damaged(field);
  if (static_cast<uint64_t>(stored.back() - stored[0]) > bytes_left_) return Spend(UINT64_MAX);
  ByteBuffer offsets;
  int32_t* to = offsets.Extend<int32_t>(count + 1);
  for (const int64_t offset : stored) *to++ = static_cast<int32_t>(offset - stored[0]);
  return std::pair(offsets.Finish(), static_cast<uint64_t>(stored[0]));
}

// A bitmap whose first bit is that of the range's first element.
Result<Buffer> ArrowReader::Bits(const Range& range, int buffer) {
  const int shift = static_cast<int>(range.begin % 8);
  if (range.count == 0) return Buffer();
  TW_ASSIGN(Buffer stored, Part(range, buffer, range.begin / 8, (range.count + shift + 7) / 8));
  if (shift == 0) return stored;
  ByteBuffer bits;
  for (size_t i = 0; i < (range.count + 7) / 8; ++i) {
    const int next = i + 1 < stored.size() ? stored.data()[i + 1] : 0;
    bits.Push<uint8_t>(stored.data()[i] >> shift | next << (8 - shift));
  }
  return bits.Finish();
}

Result<Buffer> ArrowReader::Part(const Range& range, int buffer, uint64_t begin, uint64_t size) {
  TW_TRY(Spend(size));
  ByteBuffer bytes;
  uint8_t* to = bytes.Extend(size);
  if (size > 0 && (buffer >= range.array.n_buffers || range.array.buffers[buffer] == nullptr ||
                   !copy_(range.array.buffers[buffer], begin, size, to)))
    return Damaged(range.field);
  return bytes.Finish();
}

}  // namespace tensorwire
