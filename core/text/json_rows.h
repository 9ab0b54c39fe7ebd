// JSON as other tools have it: single values are bare, and the features a/b and a/c are members of
// an object, or of each object in a list. A first pass finds which, so that a name has one form in
// every line.

#pragma once

#include "tensorwire/example/sink.h"
#include "tensorwire/query/values.h"
#include "tensorwire/table/row_facts.h"
#include "tensorwire/text/json_values.h"

namespace tensorwire {

// What both passes share: the groups that each of a parser's names is in.
class RowSink : public Sink {
 protected:
  // One feature or feature list of the current record.
  struct Item {
    std::span<const uint32_t> path;  // Its groups from the outermost, and last itself.
    std::span<const FeatureView> features;
    bool is_list = false;
    ValueCursor values;
  };

  uint32_t NodeNamed(std::string_view name);
  Item ItemOf(size_t position);
  // Of features and feature lists together.
  size_t CountItems();

  NameTable nodes_;
  std::vector<uint16_t> facts_;

 private:
  std::vector<std::vector<uint32_t>> paths_;  // By the parser's numbers.
};

class RowSurvey : public RowSink {
 public:
  Status Add(const Record& record, Payload payload) override;
  RowFacts Finish() const;

 private:
  struct FirstMember {
    uint64_t record = 0;
    Item item;
  };

  std::vector<FirstMember> first_members_;  // By node.
  uint64_t records_ = 0;
};

class RowPrinter : public RowSink {
 public:
  // `texts` are features that are known to be text, even with control characters.
  RowPrinter(const RowFacts& facts, std::span<const std::string> texts);

  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return json_.size() >= 256 << 10; }
  // Whole lines of UTF-8.
  Buffer Finish() { return json_.out().Finish(); }

 private:
  static constexpr uint16_t kIsText = 1 << 15;

  // `depth` is a position in the items' paths, and `lists` how many lists are open around them.
  void WriteObject(std::span<Item> items, size_t depth, int lists);
  void WriteGroup(std::span<Item> items, size_t depth, int lists);
  void WriteFeature(Item& item, int lists);
  void WriteValues(Item& item, const FeatureView& feature, bool is_bare);
  void WriteValue(Item& item);

  JsonWriter json_;
  std::vector<uint32_t> order_;
  std::vector<NameId> ordered_names_;  // Of the record that `order_` is for.
  std::vector<Item> items_;
  bool has_misfit_ = false;
};

}  // namespace tensorwire
