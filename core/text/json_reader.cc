#include "tensorwire/text/json_reader.h"

#include "tensorwire/text/json_access.h"

namespace tensorwire {

[[gnu::cold]] JsonReader::JsonReader(TextTable table, const JsonReadOptions& options)
    : TableReader(std::move(table)),
      form_(options.form),
      series_(options.member, table_.limits),
      names_(options.selection),
      values_(table_, evidence_, writer_),
      children_(table_.columns.size()) {
  for (const ColumnPlan& column : table_.columns) {
    const uint32_t number = names_.ColumnNamed(column.name);
    if (column.has_parent) children_[column.parent].push_back(number);
  }
}

void JsonReader::Describe(uint32_t column, ColumnEvidence& evidence) const {
  evidence.name = names_.NameOf(column);
  if (const uint32_t parent = names_.ParentOf(column); parent != JsonNames::kRoot)
    evidence.parent_size = names_.NameOf(parent).size();
}

Result<char*> JsonReader::NextRow(char*& at, char* end, bool is_last, uint32_t& state) {
  members_.clear();
  TW_ASSIGN(char* const row_end, series_.Next(at, end, is_last, state));
  if (row_end != nullptr) TW_TRY(FindShape(series_.record()));
  return row_end;
}

Status JsonReader::Observe() {
  const Part part = shape_ == Shape::kFlat ? Part::kFlat : Part::kContext;
  for (const Json object : {features_, lists_}) {
    if (object != nullptr) TW_TRY(ObserveObject(JsonNames::kRoot, object, part, 0, 1));
  }
  return {};
}

// `lists` is how many lists are around the object, and `depth` how many objects it is the last of.
Status JsonReader::ObserveObject(uint32_t parent, Json object, Part part, int lists,
                                 uint64_t depth) {
  if (depth > table_.limits.max_depth)
    return Fail(Code::kLimit, "objects nest deeper than the limit maxDepth of ", depth - 1);
  return ForEachMember(parent, object, [&](uint32_t column, Json value) -> Status {
    evidence_.Note(column, Sign::kName);
    // In protobuf's form each feature says its own kind.
    if (!names_.IsChosen(column) || shape_ >= Shape::kProtoExample) return {};
    return ObserveMember(column, value, part, lists, depth);
  });
}

Status JsonReader::ObserveMember(uint32_t column, Json value, Part part, int lists,
                                 uint64_t depth) {
  if (lists == 2 && part == Part::kFlat) evidence_.Note(column, Sign::kListOfLists);
  if (IsObject(value)) {
    evidence_.Note(column, Sign::kObject);
    return ObserveObject(column, value, part, lists, depth + 1);
  }
  if (!yyjson_is_arr(value)) {
    ObserveValue(column, ToTextValue(value), evidence_);
  } else if (lists == 2) {
    evidence_.Note(column, Sign::kUnsupported, kTooDeep);
  } else {
    evidence_.Note(column, Sign::kList);
    if (lists == 1 && part == Part::kFlat) evidence_.Note(column, Sign::kListOfLists);
    for (Json item = First(value), end = Next(value); item != end; item = Next(item)) {
      if (yyjson_is_ctn(item)) {
        TW_TRY(ObserveMember(column, item, part, lists + 1, depth));
      } else {
        ObserveValue(column, ToTextValue(item), evidence_);
      }
    }
  }
  return {};
}

Result<Bytes> JsonReader::Encode() {
  if (shape_ >= Shape::kProtoExample) return EncodeProto();
  if (shape_ == Shape::kFlat) {
    TW_TRY(WriteObject(JsonNames::kRoot, features_, Part::kFlat));
    return writer_.Finish(table_.message);
  }
  TW_TRY(WriteObject(JsonNames::kRoot, features_, Part::kContext));
  TW_TRY(WriteObject(JsonNames::kRoot, lists_, Part::kFeatureLists));
  return writer_.Finish(Message::kSequenceExample);
}

Status JsonReader::WriteObject(uint32_t parent, Json object, Part part) {
  return ForEachMember(parent, object, [&](uint32_t column, Json value) -> Status {
    const ColumnForm form = FormOf(column);
    // Only a record's own null is a feature with no kind. Others are left out, as in Parquet.
    if (form == ColumnForm::kSkipped || form == ColumnForm::kConstant ||
        (IsNull(value) && (form == ColumnForm::kObject || parent != JsonNames::kRoot)))
      return {};
    if (form != ColumnForm::kObject)
      return values_.Write(column, value, IsFeatureList(column, part));
    if (yyjson_is_obj(value)) return WriteObject(column, value, part);
    Gathered list;
    AppendItems(value, list.items);
    Budget budget(table_.limits);
    return WriteGathered(column, list, part, budget);
  });
}

}  // namespace tensorwire
