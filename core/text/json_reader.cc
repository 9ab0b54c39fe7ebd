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

Result<Bytes> JsonReader::ReadRow(const TextBlock& block) {
  if (shape_ >= Shape::kProtoExample) {
    // In protobuf's form each feature says its own kind, so only the names are evidence.
    for (const Json object : {features_, lists_}) {
      if (object == nullptr || !block.observes) continue;
      TW_TRY(ForEachMember(JsonNames::kRoot, object, [&](uint32_t column, Json /*value*/) {
        evidence_.Note(column, Sign::kName);
        return Status();
      }));
    }
    return block.encodes ? EncodeProto() : Bytes();
  }
  const bool is_flat = shape_ == Shape::kFlat;
  TW_TRY(ReadMembers(features_, is_flat ? Part::kFlat : Part::kContext, block));
  if (!is_flat) TW_TRY(ReadMembers(lists_, Part::kFeatureLists, block));
  if (!block.encodes) return Bytes();
  return writer_.Finish(is_flat ? table_.message : Message::kSequenceExample);
}

[[gnu::noinline]] Status JsonReader::ReadMembers(Json object, Part part, const TextBlock& block) {
  return ForEachMember(JsonNames::kRoot, object, [&](uint32_t column, Json value) -> Status {
    if (block.observes) evidence_.Note(column, Sign::kName);
    const bool observes = block.observes && names_.IsChosen(column);
    const bool encodes = block.encodes && FormOf(column) != ColumnForm::kSkipped;
    if (!observes && !encodes) return {};
    // Most members are one value, alone or in a list.
    const Json only = yyjson_is_arr(value) && SizeOf(value) == 1 ? First(value) : value;
    if (yyjson_is_ctn(only) || IsNull(only)) {
      if (observes) TW_TRY(ObserveMember(column, value, part, 0, 1));
    } else {
      const TextValue single = ToTextValue(only);
      if (observes && only != value) evidence_.Note(column, Sign::kList);
      if (observes) ObserveValue(column, single, evidence_);
      if (encodes && HasValues(column) && !IsFeatureList(column, part))
        return writer_.AddValue(column, single);
    }
    return encodes ? WriteMember(column, value, part, false) : Status();
  });
}

// `lists` is how many lists are around the object, and `depth` how many objects it is the last of.
Status JsonReader::ObserveObject(uint32_t parent, Json object, Part part, int lists,
                                 uint64_t depth) {
  if (depth > table_.limits.max_depth)
    return Fail(Code::kLimit, "objects nest deeper than the limit maxDepth of ", depth - 1);
  return ForEachMember(parent, object, [&](uint32_t column, Json value) -> Status {
    evidence_.Note(column, Sign::kName);
    return names_.IsChosen(column) ? ObserveMember(column, value, part, lists, depth) : Status();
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

Status JsonReader::WriteMember(uint32_t column, Json value, Part part, bool is_nested) {
  const bool is_object = FormOf(column) == ColumnForm::kObject;
  // Only a record's own null is a feature with no kind. Others are left out, as in Parquet.
  if (IsNull(value) && (is_object || is_nested)) return {};
  if (HasValues(column)) return values_.Write(column, value, IsFeatureList(column, part));
  if (!is_object) return {};
  if (yyjson_is_obj(value)) {
    return ForEachMember(column, value, [&](uint32_t child, Json member) {
      return WriteMember(child, member, part, true);
    });
  }
  Gathered list;
  AppendItems(value, list.items);
  Budget budget(table_.limits);
  return WriteGathered(column, list, part, budget);
}

}  // namespace tensorwire
