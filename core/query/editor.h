// Sets, drops, renames and casts features on the wire form. Every other byte stays as it is: the
// order of the names, the kinds of empty lists, and unknown fields.

#pragma once

#include "tensorwire/example/example_encoder.h"
#include "tensorwire/query/setter.h"

namespace tensorwire {

// They apply to features and feature lists alike, and each goes by the names that the input has.
// To `keep` and `drop`, a name that a record lacks stands for the group under it: `a` for `a/b`.
struct Edits {
  std::optional<std::vector<std::string>> keep;  // By default, all.
  std::vector<std::string> drop;
  std::vector<std::pair<std::string, std::string>> rename;
  std::vector<std::pair<std::string, Kind>> cast;
  // These are made first, in turn. To each, and to the other edits, those before are the input.
  std::vector<Setting> set;
};

class Editor {
 public:
  explicit Editor(const Edits& edits);

  // Appends the edited record. `view` has all its features, and `names` is always the same table.
  // Fails if a value cannot be set or cast, or two features would have one name.
  Status Apply(Bytes record, const ExampleView& view, const NameTable& names, ByteBuffer& out);
  std::span<const Setter> setters() const { return setters_; }

 private:
  struct Rule {
    bool is_kept = false;
    bool is_dropped = false;
    uint64_t last_present = 0;  // The last record that had a feature of this name.
    NameId new_name = 0;        // In mentioned_, as the rule's own position is.
    Kind cast = Kind::kNone;
    uint64_t last_taken = 0;  // The last map in which a feature was given this name.
  };
  // What the edits say of one of the parser's names. Both are positions in rules_.
  struct Rules {
    NameId own;
    std::vector<NameId> groups;
  };
  static constexpr NameId kUnmentioned = UINT32_MAX;

  Status ApplyRules(Bytes record, const ExampleView& view, const NameTable& names, ByteBuffer& out);
  Rule& RuleFor(std::string_view name);
  Rules RulesOf(std::string_view name) const;
  bool Keeps(const Rules& rules) const;
  template <typename View>
  Status CheckNewNames(std::span<const View> items);
  Status EditMap(Bytes map, bool of_lists, ByteBuffer& out);
  Status EditEntry(Bytes entry, NameId name, bool is_list, ByteBuffer& out);
  Result<Bytes> CastEntry(NameId name, bool is_list, Rule& rule);

  std::vector<Setter> setters_;
  ByteBuffer set_records_[2];  // Each setter reads one and writes the other.
  ExampleParser set_parser_;
  bool keep_unmentioned_;
  bool renames_;
  NameTable mentioned_;
  std::vector<Rule> rules_;
  std::vector<Rules> rules_of_name_;  // By the parser's numbers.
  bool has_groups_ = false;
  uint64_t records_ = 0;
  ExampleEncoder encoder_;
  uint64_t maps_ = 0;
  // Of the record that is being edited.
  const ExampleView* view_ = nullptr;
  const NameTable* names_ = nullptr;
};

}  // namespace tensorwire
