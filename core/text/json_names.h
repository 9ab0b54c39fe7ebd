// Finds the column of each member of a JSON object. The member b of the column a is the column a/b.

#pragma once

#include "tensorwire/table/selection.h"
#include "tensorwire/text/json_parser.h"

namespace tensorwire {

struct JsonMember {
  uint32_t column;
  Json value;
};

class JsonNames {
 public:
  // The parent of a record's own members.
  static constexpr uint32_t kRoot = UINT32_MAX;

  explicit JsonNames(ColumnSelection selection) : selection_(std::move(selection)) {}

  // Columns are numbered from 0 in the order in which they are first named.
  uint32_t ColumnNamed(std::string_view name);

  // Adds the object's members. Of two with the same key the last counts, as in JavaScript.
  void AppendMembers(uint32_t parent, Json object, std::vector<JsonMember>& members);

  size_t size() const { return nodes_.size(); }
  const std::string& NameOf(uint32_t column) const { return names_[column]; }
  // Once it has been found in an object: the column of the last such object.
  uint32_t ParentOf(uint32_t column) const { return nodes_[column].parent; }
  // Whether its values are looked at for evidence.
  bool IsChosen(uint32_t column) const { return nodes_[column].is_chosen; }

 private:
  static constexpr uint32_t kNoColumn = UINT32_MAX - 1;

  struct Node {
    bool is_chosen = false;
    uint32_t parent = kNoColumn;
    Buffer key;  // Within the parent.
    // Records mostly repeat their keys, so what came next the last time is tried first.
    uint32_t first_member = kNoColumn;
    uint32_t next_member = kNoColumn;
    size_t position = 0;  // In `members`, when it was last added.
  };

  Node& NodeOf(uint32_t column) { return column == kRoot ? root_ : nodes_[column]; }
  uint32_t Find(uint32_t parent, std::string_view key);

  ColumnSelection selection_;
  NameTable names_;
  Node root_;
  std::vector<Node> nodes_;
};

}  // namespace tensorwire
