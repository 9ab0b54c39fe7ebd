// Arrow: the first piece chooses a tree of types, and the others are its buffers, which need not
// fit it. Every record is a valid Example, and without a fault there is one for each row.

#include "../core/arrow_node.h"
#include "fuzz.h"
#include "tensorwire/example/example_parser.h"
#include "tensorwire/record/frame.h"
#include "tensorwire/table/arrow_encoder.h"

namespace tensorwire::fuzz {
namespace {

using testing::ArrowNode;

constexpr const char* kFormats[] = {"+l",        "+L",  "+m",   "+w:2", "+s",  "+s",  "n",
                                    "b",         "c",   "S",    "i",    "L",   "e",   "f",
                                    "g",         "u",   "Z",    "vu",   "w:3", "w:0", "d:9,2",
                                    "d:4,-1,32", "tdm", "tsn:", "tts",  "tDs", "tiM"};

struct Choices {
  uint8_t Next() { return at < pieces[0].size() ? pieces[0].data()[at++] : 8; }
  std::string NextBuffer() {
    return ++buffer < pieces.size() ? std::string(AsText(pieces[buffer].bytes())) : "";
  }

  std::vector<Buffer> pieces;
  size_t at = 0;
  size_t buffer = 0;
};

ArrowNode NodeOf(Choices& choices, std::string name, int depth) {
  const uint8_t shape = choices.Next();
  ArrowNode node = {kFormats[choices.Next() % std::size(kFormats)], std::move(name), shape % 16};
  node.offset = shape >> 4 & 3;
  node.is_dictionary = node.format == "c" && shape >= 0xC0;
  for (int i = 0; i < (node.format == "vu" ? 4 : 3); ++i)
    node.buffers.push_back(choices.NextBuffer());
  const int children = node.format == "+s"                           ? 2
                       : node.format[0] == '+' || node.is_dictionary ? 1
                                                                     : 0;
  for (int i = 0; i < children && depth < 4; ++i)
    node.children.push_back(NodeOf(choices, i == 0 ? "a" : "b", depth + 1));
  return node;
}

}  // namespace

void Fuzz(std::string_view input) {
  Choices choices = {Pieces(input)};
  const uint8_t options = choices.Next();
  ArrowNode root = {.format = "+s", .children = {NodeOf(choices, "x", 0)}};
  root.length = root.children[0].length;
  const testing::ArrowStructs structs(root);
  const auto open = [&] { return ArrowTable::Of(structs.schema(), std::nullopt, kLimits); };
  if (!open().ok()) return;
  ImportRules rules;
  if ((options & 3) != 0) rules.casts = {{"x", kKinds[(options & 3) - 1]}};
  if ((options & 4) != 0) rules.filtered = {"x"};
  TablePlanner planner(rules);
  REQUIRE(planner.Add(open()->Evidence(), 0, 0).ok());
  const Decision decision = *planner.Decide();
  for (const Remark& remark : decision.remarks) {
    if (remark.level == Remark::kError) return;
  }

  ArrowEncoder encoder(std::move(*open()),
                       {.plan = decision.plan, .fills_nulls = (options & 8) != 0},
                       testing::CopyFromString);
  ExampleParser parser;
  int64_t rows = 0;
  for (encoder.Begin(structs.array(), 0); !encoder.done();) {
    const Result<Array> records = encoder.Next();
    if (!records.ok()) return;
    for (size_t i = 0; i < records->length; ++i, ++rows)
      REQUIRE(parser.Parse(Buffer::CopyOf(PayloadOf(records->BytesAt(i))).bytes()).ok());
    REQUIRE(planner.Add(encoder.TakeEvidence(), 0, 0).ok() && planner.Decide().ok());
  }
  REQUIRE(rows == root.length);
}

}  // namespace tensorwire::fuzz
