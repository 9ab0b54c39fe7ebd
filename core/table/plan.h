// From the evidence of a table to the kinds of its features, for CSV, JSON and Arrow alike. This is
// where the rule on values lives; docs/tables.md states it.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/example/example_scanner.h"
#include "tensorwire/row/row_schema.h"
#include "tensorwire/table/evidence.h"
#include "tensorwire/table/row_facts.h"
#include "tensorwire/table/selection.h"

namespace tensorwire {

// How a column is read.
enum class ColumnForm : uint8_t {
  kSkipped,
  kText,      // CSV cells, as they are.
  kNumber,    // CSV cells.
  kValues,    // Values and lists of them, in JSON or Arrow.
  kObject,    // JSON objects, or lists of them, whose members are other columns.
  kConstant,  // One value for each file, from the name of a folder.
};

struct ColumnPlan {
  void Transfer(Archive& archive) {
    archive(name, form, kind, is_feature_list, nan_is_null, keeps_integers, is_checked, nanoseconds,
            has_parent, parent);
  }

  std::string name;
  ColumnForm form = ColumnForm::kSkipped;
  Kind kind = Kind::kNone;
  bool is_feature_list = false;
  bool nan_is_null = false;  // In a column of whole numbers that were stored as floats.
  // Of floats that will be cast to int64 after a filter: whole numbers are written as int64
  // already.
  bool keeps_integers = false;
  bool is_checked = false;  // Whether its numbers must be looked at for their rounding.
  int64_t nanoseconds = 0;  // If it is a time, how many make one of the feature's units.
  bool has_parent = false;  // Whether it is a member of a column of objects,
  uint32_t parent = 0;      // and the position of that.
};

// Equal plans have equal bytes in an Archive.
struct TablePlan {
  void Transfer(Archive& archive) { archive(columns, message); }

  std::vector<ColumnPlan> columns;
  Message message = Message::kExample;
};

// What the user has said, and what the job will do with the records.
struct ImportRules {
  ColumnSelection selection;
  RowSchema schema;  // The types of the columns that it names.
  std::vector<std::pair<std::string, Kind>> casts;
  std::vector<std::string> filtered;  // The names that a filter tests before the casts are made.
  std::vector<std::string> keys;      // Those that tell records apart,
  std::vector<std::string>
      split_keys;         // and those whose hashes must stay the same as data is added.
  bool is_exact = false;  // The records go to another table, so nothing may be rounded.
  bool has_decimal_comma = false;
  bool is_quoting_given = false;
  Limits limits;
};

// It reads as "PLACE: text OTHER advice", where the host says where each sighting is.
struct Remark {
  enum Level : uint8_t { kNote, kWarning, kError };

  Level level = kNote;
  std::string feature;
  std::optional<Sighting> place;
  std::string text;
  std::optional<Sighting> other;
  std::string advice;
};

struct Decision {
  // Not to be used if any remark is an error.
  TablePlan plan;
  // The columns of numbers whose kind a later value could still change.
  TablePlan undecided;
  std::vector<Remark> remarks;
  // For an export: the features of the output, even those that no row has a value for;
  std::vector<ColumnPlan> kept;
  // the features that came as text, and the floats that came with more than 32 bits.
  std::vector<std::string> texts;
  std::vector<std::string> doubles;
  RowFacts forms;  // What came as a list, an object or a boolean.
};

class TablePlanner {
 public:
  explicit TablePlanner(ImportRules rules) : rules_(std::move(rules)) {}

  // Adds what the next block has shown, which begins at `position` in `file`. Returns whether any
  // of that is new. This and Decide fail only if there are too many columns.
  Result<bool> Add(const TableEvidence& block, uint32_t file, uint64_t position);
  Result<Decision> Decide() const;
  // Of all the columns so far, wanted or not.
  const NameTable& names() const { return names_; }

 private:
  ImportRules rules_;
  NameTable names_;
  std::vector<ColumnEvidence> columns_;  // By names_.
  size_t counted_at_ = 0;
};

TableEvidence EvidenceOfCsvHeader(std::span<const std::string> names);
// Of a file's folders that are named key=value.
TableEvidence EvidenceOfFolders(std::span<const std::pair<std::string, std::string>> values);

}  // namespace tensorwire
