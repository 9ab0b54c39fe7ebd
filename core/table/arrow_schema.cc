#include "tensorwire/table/arrow_schema.h"

#include <charconv>

#include "tensorwire/base/json.h"
#include "tensorwire/example/name_table.h"
#include "tensorwire/table/pandas.h"
#include "tensorwire/tensor/tensor.h"

namespace tensorwire {
namespace {

using Storage = ArrowField::Storage;
using enum Sign;

// Far past a decimal's 76 digits.
constexpr int32_t kLargestScale = 1000;

struct PlainType {
  std::string_view format;
  Storage storage;
  DType dtype;
  uint8_t width;
  Signs signs;
};

constexpr PlainType kPlainTypes[] = {
    {"n", Storage::kNull, DType::kString, 0, 0},
    {"b", Storage::kBits, DType::kBool, 1, SignsOf(kInteger)},
    {"c", Storage::kNumbers, DType::kInt8, 1, SignsOf(kInteger)},
    {"C", Storage::kNumbers, DType::kUint8, 1, SignsOf(kInteger)},
    {"s", Storage::kNumbers, DType::kInt16, 2, SignsOf(kInteger)},
    {"S", Storage::kNumbers, DType::kUint16, 2, SignsOf(kInteger)},
    {"i", Storage::kNumbers, DType::kInt32, 4, SignsOf(kInteger)},
    {"I", Storage::kNumbers, DType::kUint32, 4, SignsOf(kInteger)},
    {"l", Storage::kNumbers, DType::kInt64, 8, SignsOf(kInteger)},
    {"L", Storage::kNumbers, DType::kUint64, 8, SignsOf(kInteger)},
    {"e", Storage::kNumbers, DType::kFloat16, 2, SignsOf(kReal)},
    {"f", Storage::kNumbers, DType::kFloat32, 4, SignsOf(kReal)},
    {"g", Storage::kNumbers, DType::kFloat64, 8, SignsOf(kReal, kWide)},
    {"z", Storage::kBytes, DType::kString, 4, SignsOf(kBinary)},
    {"Z", Storage::kBytes, DType::kString, 8, SignsOf(kBinary)},
    {"vz", Storage::kViews, DType::kString, 16, SignsOf(kBinary)},
    {"u", Storage::kBytes, DType::kString, 4, SignsOf(kText)},
    {"U", Storage::kBytes, DType::kString, 8, SignsOf(kText)},
    {"vu", Storage::kViews, DType::kString, 16, SignsOf(kText)},
    {"+l", Storage::kList, DType::kString, 4, 0},
    {"+L", Storage::kList, DType::kString, 8, 0},
    {"+m", Storage::kList, DType::kString, 4, 0},
    {"+s", Storage::kStruct, DType::kString, 0, 0},
};

Status InvalidType(const ArrowField& field) {
  return Fail(Code::kMalformed, "it is damaged: the type of ", Quoted(field.name), " is not valid");
}

// The numbers after the colon of a format such as "d:12,2".
std::vector<int32_t> ParametersOf(std::string_view format) {
  std::vector<int32_t> numbers;
  const char* end = format.data() + format.size();
  for (const char* at = format.data() + format.find(':'); at != end;) {
    const auto [next, error] = std::from_chars(at + 1, end, numbers.emplace_back());
    if (error != std::errc()) return {};
    at = next;
  }
  return numbers;
}

// The value of a key, or nothing.
std::string_view MetadataOf(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  const auto number = [&] {
    return Load<int32_t>(reinterpret_cast<const uint8_t*>(std::exchange(at, at + 4)));
  };
  const auto text = [&] {
    const int32_t size = number();
    return std::string_view(std::exchange(at, at + size), size);
  };
  for (int32_t left = at != nullptr ? number() : 0; left > 0; --left) {
    const bool is_wanted = text() == key;
    if (const std::string_view value = text(); is_wanted) return value;
  }
  return {};
}

// Of "tdD", "tsu:UTC" and so on. False if it is an interval, which has no one unit.
bool ParseTime(std::string_view format, ArrowField& field) {
  const size_t sort = std::string_view("dstD").find(format[1]);
  const size_t unit = std::string_view("smunD").find(format[2]);
  if (sort == std::string::npos || unit == std::string::npos) return false;
  constexpr int64_t kNanosecondsOfUnit[] = {1'000'000'000, 1'000'000, 1000, 1, 86'400'000'000'000};
  const bool has_32_bits = format[2] == 'D' || (format[1] == 't' && unit < 2);
  field.storage = Storage::kNumbers;
  field.dtype = has_32_bits ? DType::kInt32 : DType::kInt64;
  field.width = has_32_bits ? 4 : 8;
  field.nanoseconds = kNanosecondsOfUnit[unit];
  field.signs = SignsOf(kDate) << sort | (format[1] == 'd' ? 0 : SignsOf(kSeconds) << unit % 4);
  return true;
}

Status ParseTensorShape(std::string_view metadata, ArrowField& field) {
  const Result<JsonValue> json = JsonValue::Parse(metadata);
  if (!json.ok()) return InvalidType(field);
  for (const JsonValue& size : (*json)["shape"].items()) field.shape.push_back(size.integer());
  const Result<int64_t> count = ElementCount(field.shape);
  if (!count.ok() || (field.storage == Storage::kFixedList && *count != field.width))
    return InvalidType(field);
  if (field.shape.size() < 2) field.shape.clear();
  const std::span<const JsonValue> order = (*json)["permutation"].items();
  for (const JsonValue& axis : order) {
    if (axis.integer() == &axis - order.data()) continue;
    field = {.name = field.name, .format = "permuted", .signs = SignsOf(kUnsupported)};
    break;
  }
  return {};
}

Status ParseFixedSize(const ArrowSchema& schema, ArrowField& field) {
  const std::vector<int32_t> numbers = ParametersOf(field.format);
  if (numbers.empty() || numbers[0] < 0) return InvalidType(field);
  field.storage = field.format[0] == '+' ? Storage::kFixedList : Storage::kFixedBytes;
  field.width = numbers[0];
  const std::string_view extension = MetadataOf(schema, "ARROW:extension:name");
  if (field.format[0] == 'd') {
    field.width = numbers.size() > 2 ? numbers[2] / 8 : 16;
    if (numbers.size() < 2 || numbers[1] > kLargestScale || numbers[1] < -kLargestScale ||
        field.width - 1 >= 32 || field.width % 4 != 0)
      return InvalidType(field);
    field.scale = numbers[1];
    field.meaning = ArrowField::Meaning::kDecimal;
    field.signs = SignsOf(kReal, kWide, kDecimal);
  } else if (field.format == "w:16" && extension == "arrow.uuid") {
    field.meaning = ArrowField::Meaning::kUuid;
    field.signs = SignsOf(kText);
  } else if (field.format == "w:12" && extension == "tensorwire.int96") {
    field.meaning = ArrowField::Meaning::kInt96;
    field.signs = SignsOf(kTimestamp, kNanoseconds);
  } else if (field.format[0] == 'w') {
    field.signs = SignsOf(kBinary);
  }
  return {};
}

Result<ArrowField> FieldOf(const ArrowSchema& schema, uint64_t depth_left) {
  ArrowField field = {schema.name != nullptr ? schema.name : "", schema.format};
  if (depth_left == 0)
    return Fail(Code::kLimit, "the type of ", Quoted(field.name),
                " nests deeper than the limit maxDepth");
  const std::string_view format = field.format;
  field.signs = SignsOf(kUnsupported);
  for (const PlainType& type : kPlainTypes) {
    if (type.format == format)
      std::tie(field.storage, field.dtype, field.width, field.signs) =
          std::tuple(type.storage, type.dtype, type.width, type.signs);
  }
  if (format.starts_with("w:") || format.starts_with("+w:") || format.starts_with("d:")) {
    field.signs = 0;
    TW_TRY(ParseFixedSize(schema, field));
  } else if (format.size() >= 3 && format[0] == 't') {
    ParseTime(format, field);
  }
  // Parquet has no fixed lists, so a tensor from there is an ordinary list.
  if ((field.storage == Storage::kList || field.storage == Storage::kFixedList) &&
      MetadataOf(schema, "ARROW:extension:name") == "arrow.fixed_shape_tensor")
    TW_TRY(ParseTensorShape(MetadataOf(schema, "ARROW:extension:metadata"), field));
  if (schema.dictionary != nullptr) {
    if (field.storage != Storage::kNumbers || field.signs != SignsOf(kInteger))
      return InvalidType(field);
    field.storage = Storage::kDictionary;
    TW_ASSIGN(field.children.emplace_back(), FieldOf(*schema.dictionary, depth_left - 1));
  } else if (field.storage >= Storage::kList) {
    if (field.storage != Storage::kStruct && schema.n_children != 1) return InvalidType(field);
    for (int64_t i = 0; i < schema.n_children; ++i) {
      TW_ASSIGN(field.children.emplace_back(), FieldOf(*schema.children[i], depth_left - 1));
    }
  }
  if (format == "+m" && field.children[0].children.size() == 2) {
    field.children[0].children[0].name = "key";
    field.children[0].children[1].name = "value";
  }
  return field;
}

void AddLeaves(const ArrowField& field, ArrowLeaf place, std::vector<ArrowLeaf>& leaves) {
  if (field.storage < Storage::kList) {
    place.field = &field;
    return leaves.push_back(std::move(place));
  }
  if (place.depth == 0) place.shape = field.shape;
  place.depth += field.storage < Storage::kStruct ? 1 : 0;
  for (uint32_t i = 0; i < field.children.size(); ++i) {
    ArrowLeaf inner = place;
    if (field.storage == Storage::kStruct) {
      inner.name += StrCat(place.route.empty() ? "" : "/", field.children[i].name);
      inner.route.push_back(i);
    }
    AddLeaves(field.children[i], std::move(inner), leaves);
  }
}

// The leaves come in the order in which AddLeaves has found them.
bool MarkWanted(ArrowField& field, const std::function<bool()>& wants_next_leaf) {
  field.is_wanted = field.storage < Storage::kList && wants_next_leaf();
  for (ArrowField& child : field.children) field.is_wanted |= MarkWanted(child, wants_next_leaf);
  return field.is_wanted;
}

std::string_view NameOfUnsupported(std::string_view format) {
  return format.starts_with("ti")   ? "intervals"
         : format.starts_with("+u") ? "a union"
         : format == "permuted"     ? "tensors whose axes are permuted"
         : format == "+r"           ? "run-end encoded values"
         : format.starts_with("+v") ? "list views"
                                    : "an unknown type";
}

}  // namespace

Result<ArrowTable> ArrowTable::Of(const ArrowSchema& schema, std::optional<uint64_t> rows,
                                  const Limits& limits) {
  ArrowTable table;
  TW_ASSIGN(ArrowField root, FieldOf(schema, limits.max_depth + 1));
  if (root.storage != Storage::kStruct)
    return InvalidArgument("a table must be a struct of columns");
  table.root_ = std::make_unique<ArrowField>(std::move(root));
  AddLeaves(*table.root_, {}, table.leaves_);
  if (rows) table.index_ = NamedRangeIndex(MetadataOf(schema, "pandas"), *rows);
  for (const ArrowLeaf& leaf : table.leaves_) {
    if (table.index_ && table.index_->name == leaf.name) table.index_.reset();
  }
  return table;
}

TableEvidence ArrowTable::Evidence() const {
  NameTable names;
  Observer observer;
  observer.Resize(2 * leaves_.size() + 1);
  for (const ArrowLeaf& leaf : leaves_) {
    const size_t known = names.size();
    const NameId column = *names.Intern(leaf.name);
    if (column < known) observer.Note(column, kUnsupported, "two columns of that name");
    if (leaf.depth > 2) observer.Note(column, kUnsupported, "lists in lists in lists");
    observer.NoteAll(column, leaf.field->signs & SignsOf(kUnsupported),
                     NameOfUnsupported(leaf.field->format));
    observer.NoteAll(column,
                     leaf.field->signs | SignsOf(kName, leaf.depth == 2 ? kListOfLists : kName));
  }
  for (const ArrowLeaf& leaf : leaves_) {
    if (leaf.shape.empty() || names.Find(leaf.name + "/shape")) continue;
    observer.NoteAll(*names.Intern(leaf.name + "/shape"), SignsOf(kName, kInteger));
  }
  if (index_) observer.NoteAll(*names.Intern(index_->name), SignsOf(kName, kInteger));
  return observer.Take([&](uint32_t column, ColumnEvidence& found) { found.name = names[column]; });
}

void ArrowTable::Select(const std::function<bool(const ArrowLeaf&)>& wants) {
  size_t next = 0;
  MarkWanted(*root_, [&] { return wants(leaves_[next++]); });
  root_->is_wanted = true;
}

}  // namespace tensorwire
