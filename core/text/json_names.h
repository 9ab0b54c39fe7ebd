// Finds the column of each member of a JSON object. The member b of the column a is the column a/b.

#pragma once

#include "tensorwire/example/name_table.h"
#include "tensorwire/text/json_parser.h"

namespace tensorwire {

// How much of a column is looked at for evidence. A member that has no choice of its own is kAll
// within kAll, and otherwise kNone.
enum class Choice : uint8_t { kNone, kSomeMembers, kAll };

struct JsonMember {
  uint32_t column;
  Json value;
};

class JsonNames {
 public:
  // The parent of a record's own members.
  static constexpr uint32_t kRoot = UINT32_MAX;

  explicit JsonNames(Choice of_root) : root_{.choice = of_root} {}

  // Columns are numbered from 0 in the order in which they are first named.
  uint32_t ColumnNamed(std::string_view name);
  void Choose(std::string_view name, Choice choice) { nodes_[ColumnNamed(name)].choice = choice; }

  // Adds the object's members. Of two with the same key the last counts, as in JavaScript.
  void AppendMembers(uint32_t parent, Json object, std::vector<JsonMember>& members);

  size_t size() const { return nodes_.size(); }
  const std::string& NameOf(uint32_t column) const { return names_[column]; }
  // Once it has been found in an object: the column of the last such object, and what is chosen.
  uint32_t ParentOf(uint32_t column) const { return nodes_[column].parent; }
  bool IsChosen(uint32_t column) const { return nodes_[column].choice != Choice::kNone; }

 private:
  static constexpr uint32_t kNoColumn = UINT32_MAX - 1;

  struct Node {
    std::optional<Choice> choice;
    uint32_t parent = kNoColumn;
    Buffer key;  // Within the parent.
    // Records mostly repeat their keys, so what came next the last time is tried first.
    uint32_t first_member = kNoColumn;
    uint32_t next_member = kNoColumn;
    size_t position = 0;  // In `members`, when it was last added.
  };

  Node& NodeOf(uint32_t column) { return column == kRoot ? root_ : nodes_[column]; }
  uint32_t Find(uint32_t parent, std::string_view key);

  NameTable names_;
  Node root_;
  std::vector<Node> nodes_;
};

}  // namespace tensorwire
