// Records from JSON: any objects, and either of the forms that JsonLinesPrinter writes.
// docs/tables.md has the rules.

#pragma once

#include "tensorwire/base/budget.h"
#include "tensorwire/text/json_columns.h"
#include "tensorwire/text/json_names.h"
#include "tensorwire/text/json_series.h"
#include "tensorwire/text/table_reader.h"

namespace tensorwire {

// Which of our own forms the user has said that the records are in.
enum class JsonForm : uint8_t { kPlain, kProto };

struct JsonReadOptions {
  std::optional<JsonForm> form;
  std::optional<std::string> member;  // As in JsonSeries.
  ColumnSelection selection;
};

class JsonReader : public TableReader {
 public:
  // The table has the columns to encode, each name once. Observing finds others by itself.
  JsonReader(TextTable table, const JsonReadOptions& options);

 private:
  // Where a value stands: in a flat record, or in a part of {"context": ..., "featureLists": ...}.
  enum class Part : uint8_t { kFlat, kContext, kFeatureLists };

  // What stands at one column in each object of a list, or of a list of lists.
  struct Gathered {
    std::vector<Json> items;
    const std::vector<std::optional<size_t>>* steps = nullptr;  // Their sizes; nothing for a null.
  };

  void Describe(uint32_t column, ColumnEvidence& evidence) const override;
  Result<char*> NextRow(char*& at, char* end, bool is_last, uint32_t& state) override;
  Result<Bytes> ReadRow(const TextBlock& block) override;

  // Calls `visit` with each member of an object, until that fails.
  template <typename Visit>
  Status ForEachMember(uint32_t parent, Json object, Visit visit) {
    const size_t begin = members_.size();
    names_.AppendMembers(parent, object, members_);
    evidence_.Resize(names_.size());
    for (size_t i = begin, end = members_.size(); i < end; ++i)
      TW_TRY(visit(members_[i].column, members_[i].value));
    members_.resize(begin);
    return {};
  }
  ColumnForm FormOf(uint32_t column) const {
    return column < table_.columns.size() ? table_.columns[column].form : ColumnForm::kSkipped;
  }
  bool HasValues(uint32_t column) const {
    const ColumnForm form = FormOf(column);
    return form != ColumnForm::kSkipped && form != ColumnForm::kConstant &&
           form != ColumnForm::kObject;
  }
  bool IsFeatureList(uint32_t column, Part part) const {
    return part == Part::kFlat ? table_.columns[column].is_feature_list
                               : part == Part::kFeatureLists;
  }

  Status ReadMembers(Json object, Part part, const TextBlock& block);
  Status ObserveObject(uint32_t parent, Json object, Part part, int lists, uint64_t depth);
  Status ObserveMember(uint32_t column, Json value, Part part, int lists, uint64_t depth);
  Status WriteMember(uint32_t column, Json value, Part part, bool is_nested);

  // In json_objects.cc.
  Status WriteGathered(uint32_t column, const Gathered& values, Part part, Budget& budget);
  Status WriteGatheredObjects(uint32_t column, const Gathered& values, Part part, Budget& budget);

  // In json_forms.cc.
  enum class Shape : uint8_t { kFlat, kSequence, kProtoExample, kProtoSequence, kPayload };
  Status FindShape(Json record);
  Status WriteProtoFeature(uint32_t column, Json feature, bool is_step);
  Status WriteProtoList(uint32_t column, Json list);
  Result<Bytes> EncodeProto();

  std::optional<JsonForm> form_;
  JsonSeries series_;
  JsonNames names_;
  JsonColumns values_;
  std::vector<JsonMember> members_;              // A stack, with a run for each open object.
  std::vector<std::vector<uint32_t>> children_;  // Of each column of objects, in rising order.
  Shape shape_ = Shape::kFlat;
  Json features_ = nullptr;  // The objects that hold the record's names. Either may be null.
  Json lists_ = nullptr;
  ByteBuffer payload_;
};

}  // namespace tensorwire
