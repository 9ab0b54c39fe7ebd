#include "tensorwire/pipeline/scalar_collector.h"

#include "tensorwire/example/entries.h"
#include "tensorwire/tensor/half.h"

namespace tensorwire {

ScalarCollector::ScalarCollector(std::string run, std::optional<Expression> where,
                                 const Limits& limits)
    : SummarySink(std::move(run), limits) {
  if (where) filter_.emplace(std::move(*where));
}

Status ScalarCollector::Add(const Record& record, Payload /*payload*/) {
  const size_t before = points_.size();
  Status status = AddEvent(record.payload);
  if (!status.ok()) points_.Resize(before);
  return status;
}

Status ScalarCollector::AddValue(const LoggedValue& value) {
  if (value.plugin != Plugin::kScalars) return {};
  const std::optional<double> number = value.number ? *value.number : NumberIn(value.tensor);
  if (!number)
    return Fail(Code::kMalformed, "the scalar ", Quoted(tags_[value.tag]), " is not one number");
  TW_ASSIGN(const bool is_kept, Keeps(value, static_cast<float>(*number)));
  if (is_kept) points_.Push(ScalarPoint{value.step, value.wall_time, *number, value.tag});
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

Result<bool> ScalarCollector::Keeps(const LoggedValue& value, float number) {
  if (!filter_) return true;
  ByteBuffer entries;
  ByteBuffer packed;
  AppendPlace(value, entries);
  AppendFeatureEntry("value", Kind::kFloat, {reinterpret_cast<uint8_t*>(&number), sizeof number},
                     entries);
  Copy(entries.bytes(), AddField(1, entries.size(), packed));
  TW_TRY(row_parser_.Parse(packed.bytes()));
  return filter_->Test(row_parser_.view(), row_parser_.names());
}

ScalarPoints ScalarCollector::Finish() {
  ValuesBuilder new_tags;
  while (tags_taken_ < tags_.size()) new_tags.AddString(AsBytes(tags_[tags_taken_++]));
  return {points_.Finish(), new_tags.Finish(DType::kString)};
}

}  // namespace tensorwire
