#include "tensorwire/text/row_writer.h"

#include <algorithm>

#include "tensorwire/base/sort.h"
#include "tensorwire/example/entries.h"

namespace tensorwire {

[[gnu::cold]] RowWriter::RowWriter(const TextTable& table)
    : table_(table), ranks_(table.columns.size()) {
  const std::vector<ColumnPlan>& columns = table.columns;
  for (const ColumnPlan& column : columns) {
    for (const auto& [name, value] : table.constants) {
      if (column.form == ColumnForm::kConstant && name == column.name)
        constants_.emplace_back(names_.size(), Buffer::CopyOf(AsBytes(value)));
    }
    names_.push_back(Buffer::CopyOf(AsBytes(column.name)));
  }
  uint32_t rank = 0;
  for (const uint32_t i : SortedOrder(columns.size(), [&](uint32_t a, uint32_t b) {
         return columns[a].name < columns[b].name;
       }))
    ranks_[i] = rank++;
}

[[gnu::always_inline]] inline void RowWriter::EndEntry(uint32_t column, bool is_list) {
  const uint64_t rank = ranks_[column] | (is_list ? 1U << 31 : 0);
  keys_.Push(rank << 32 | keys_.size() / sizeof(uint64_t));
  ends_.Push<uint32_t>(entries_.size());
}

Status RowWriter::AddValue(uint32_t column, const TextValue& value) {
  const ColumnPlan& type = table_.columns[column];
  const PaddedBytes name = names_[column].bytes();
  if (type.kind == Kind::kBytes && value.type == TextValue::kText && !value.text.empty()) {
    const auto text = PaddedBytes::Trust(AsBytes(value.text).data(), value.text.size());
    AppendSingleFieldEntry(name, Kind::kBytes, text, entries_);
  } else if (type.kind == Kind::kInt64 && value.type == TextValue::kInteger) {
    AppendNumberEntry(name, value.integer, entries_);
  } else if (type.kind == Kind::kFloat && value.type >= TextValue::kInteger &&
             !type.keeps_integers) {
    AppendNumberEntry(name, static_cast<float>(value.real), entries_);
  } else {
    return type.nan_is_null && IsNan(value) ? Status() : AddFeature(column, type.kind, {&value, 1});
  }
  EndEntry(column, false);
  return {};
}

[[gnu::noinline]] Status RowWriter::AddFeature(uint32_t column, Kind kind,
                                               std::span<const TextValue> values) {
  TW_TRY(Pack(column, kind, values));
  AppendFeatureEntry(table_.columns[column].name, kind, packed_.bytes(), entries_);
  EndEntry(column, false);
  return {};
}

Status RowWriter::AddStep(uint32_t column, Kind kind, std::span<const TextValue> values) {
  TW_TRY(Pack(column, kind, values));
  AppendStep(kind, packed_.bytes(), steps_);
  return {};
}

void RowWriter::AddFeatureList(uint32_t column) {
  const size_t begin = entries_.size();
  AppendListEntry(table_.columns[column].name, steps_.bytes(), entries_);
  steps_.Clear();
  list_bytes_ += entries_.size() - begin;
  EndEntry(column, true);
}

[[gnu::noinline]] Status RowWriter::Sort() {
  const std::span<uint64_t> keys = keys_.as<uint64_t>();
  std::sort(keys.begin(), keys.end());
  packed_.Clear();
  uint64_t last_rank = UINT64_MAX;
  for (const uint64_t key : keys) {
    if (key >> 32 == std::exchange(last_rank, key >> 32)) {
      const auto column = std::find(ranks_.begin(), ranks_.end(), last_rank & INT32_MAX);
      return Fail(Code::kMismatch, "two values would both be named ",
                  Quoted(table_.columns[column - ranks_.begin()].name));
    }
    const auto entry = static_cast<uint32_t>(key);
    const uint32_t begin = entry == 0 ? 0 : ends_.as<uint32_t>()[entry - 1];
    packed_.AppendPadded(entries_.bytes().Part(begin, ends_.as<uint32_t>()[entry] - begin));
  }
  std::swap(packed_, entries_);
  return {};
}

Result<Bytes> RowWriter::Finish(Message message) {
  for (const auto& [i, text] : constants_) {
    const TextValue value = {TextValue::kText, AsText(text.bytes())};
    TW_TRY(AddFeature(i, table_.columns[i].kind, {&value, 1}));
  }
  const std::span<const uint64_t> keys = keys_.as<uint64_t>();
  const auto is_misplaced = [](uint64_t a, uint64_t b) { return a >> 32 >= b >> 32; };
  if (std::adjacent_find(keys.begin(), keys.end(), is_misplaced) != keys.end()) TW_TRY(Sort());

  const Bytes features = entries_.bytes().first(entries_.size() - list_bytes_);
  record_.Clear();
  Copy(features, AddField(1, features.size(), record_));
  if (message == Message::kSequenceExample)
    Copy(entries_.bytes().last(list_bytes_), AddField(2, list_bytes_, record_));
  Discard();
  return Bytes(record_.bytes());
}

void RowWriter::Discard() {
  for (ByteBuffer* buffer : {&steps_, &entries_, &ends_, &keys_}) buffer->Clear();
  list_bytes_ = 0;
}

}  // namespace tensorwire
