#include "tensorwire/pipeline/scalar_collector.h"

#include "tensorwire/detect/known_message.h"
#include "tensorwire/example/entries.h"
#include "tensorwire/tensor/half.h"

namespace tensorwire {
namespace {

// The fields of Event, and of Summary.Value.
enum : uint8_t { kWallTime = 1, kStep = 2, kSummary = 5 };
enum : uint8_t { kTag = 1, kSimpleValue = 2, kNodeName = 7, kTensor = 8, kMetadata = 9 };

Status NotAnEvent() {
  return Fail(Code::kMalformed, "Error parsing message with type 'tensorflow.Event'");
}

}  // namespace

ScalarCollector::ScalarCollector(std::string run, std::optional<Expression> where,
                                 const Limits& limits)
    : run_(std::move(run)), limits_(limits), tags_(limits.max_feature_names) {
  if (where) filter_.emplace(std::move(*where));
}

Status ScalarCollector::Add(const Record& record, Payload /*payload*/) {
  if (!FitsEvent(record.payload)) return NotAnEvent();
  ScalarPoint event;
  WireField field;
  for (Bytes rest = record.payload; ReadField(rest, field);) {
    if (field.number == kWallTime) event.wall_time = std::bit_cast<double>(field.value);
    if (field.number == kStep) event.step = static_cast<int64_t>(field.value);
  }
  const size_t before = points_.size();
  Status status;
  for (Bytes rest = record.payload; status.ok() && ReadField(rest, field);) {
    if (field.number == kSummary) status = AddSummary(field.body, event);
  }
  if (!status.ok()) points_.Resize(before);
  return status;
}

Status ScalarCollector::AddSummary(Bytes summary, const ScalarPoint& event) {
  for (WireField field; !summary.empty();) {
    if (!ReadField(summary, field)) return NotAnEvent();
    if (field.number == 1 && field.type == WireType::kDelimited)
      TW_TRY(AddValue(field.body, event));
  }
  return {};
}

Status ScalarCollector::AddValue(Bytes value, ScalarPoint point) {
  std::optional<double> number;
  WireField field;
  for (Bytes rest = value; !rest.empty();) {
    if (!ReadField(rest, field)) return NotAnEvent();
    if (field.number == kSimpleValue && field.type == WireType::kFixed32)
      number = std::bit_cast<float>(static_cast<uint32_t>(field.value));
  }
  const Bytes tensor = FieldBody(value, kTensor);
  if (!number && tensor.empty()) return {};

  Bytes name = FieldBody(value, kTag);
  if (name.empty()) name = FieldBody(value, kNodeName);
  if (!IsUtf8(name)) return NotAnEvent();
  TW_ASSIGN(const NameId tag, tags_.Intern(AsText(name)));
  if (tag == plugins_.size()) {
    plugins_.push_back(Plugin::kUnknown);
    new_tags_.AddString(name);
  }
  const std::string_view plugin = AsText(FieldBody(FieldBody(FieldBody(value, kMetadata), 1), 1));
  if (plugins_[tag] == Plugin::kUnknown && (number || !plugin.empty()))
    plugins_[tag] = number || plugin == "scalars" ? Plugin::kScalars : Plugin::kOther;
  if (!number && plugins_[tag] != Plugin::kScalars) return {};
  if (!number) number = NumberIn(tensor);
  if (!number)
    return Fail(Code::kMalformed, "the scalar ", Quoted(tags_[tag]), " is not one number");

  point.value = *number;
  point.tag = tag;
  TW_ASSIGN(const bool is_kept, Keeps(point));
  if (is_kept) points_.Push(point);
  return {};
}

std::optional<double> ScalarCollector::NumberIn(Bytes tensor) {
  Budget budget(limits_);
  if (!tensors_.Parse(tensor) || !tensors_.Check(budget).ok()) return std::nullopt;
  const DTypeInfo& info = Info(tensors_.dtype());
  if (info.size == 0 || info.family == Family::kComplex || *ElementCount(tensors_.shape()) != 1)
    return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, tensors_.Numbers().data(), info.size);
  const int unused = 64 - 8 * info.size;
  if (info.family == Family::kSigned)
    return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
  if (info.family == Family::kHalf) return HalfToFloat(bits, info.dtype);
  if (info.family != Family::kFloat) return static_cast<double>(bits);
  return unused == 0 ? std::bit_cast<double>(bits)
                     : std::bit_cast<float>(static_cast<uint32_t>(bits));
}

Result<bool> ScalarCollector::Keeps(const ScalarPoint& point) {
  if (!filter_) return true;
  ByteBuffer entries;
  ByteBuffer packed;
  const auto add = [&](std::string_view name, Kind kind) {
    AppendFeatureEntry(name, kind, packed.bytes(), entries);
    packed.Clear();
  };
  Copy(AsBytes(run_), AddField(1, run_.size(), packed));
  add("run", Kind::kBytes);
  Copy(AsBytes(tags_[point.tag]), AddField(1, tags_[point.tag].size(), packed));
  add("tag", Kind::kBytes);
  AppendVarint(point.step, packed);
  add("step", Kind::kInt64);
  packed.Push(static_cast<float>(point.value));
  add("value", Kind::kFloat);
  Copy(entries.bytes(), AddField(1, entries.size(), packed));
  TW_TRY(row_parser_.Parse(packed.bytes()));
  return filter_->Test(row_parser_.view(), row_parser_.names());
}

ScalarPoints ScalarCollector::Finish() {
  return {points_.Finish(), new_tags_.Finish(DType::kString)};
}

}  // namespace tensorwire
