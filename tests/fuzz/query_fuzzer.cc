// Expressions and edits: the first piece is an expression, and the others are records. A condition
// and its negation divide them, and an edit changes just what it names, by Protobuf-lite's reading.

#include "../core/meaning.h"
#include "fuzz.h"
#include "tensorwire/example/normalize.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/pipeline/step_collector.h"
#include "tensorwire/query/content_hash.h"
#include "tensorwire/query/editor.h"
#include "tensorwire/query/filter.h"
#include "tensorwire/record/frame.h"

namespace tensorwire::fuzz {
namespace {

using testing::Meaning;
using testing::MeaningOf;

void CheckFilter(std::string_view text, std::span<const Buffer> records) {
  const Result<Expression> expression = ParseExpression(text);
  if (!expression.ok()) {
    REQUIRE(*expression.error().offset <= text.size() + 1);
    REQUIRE(IsUtf8(AsBytes(expression.error().message)));
    return;
  }
  const Result<Expression> negation =
      ParseExpression(StrCat("not (", text, ")"), {.max_depth = 66});
  REQUIRE(negation.ok());
  Filter filters[] = {Filter(*expression), Filter(*negation)};
  ExampleParser parser;
  for (const Buffer& record : records) {
    if (!parser.Parse(record.bytes()).ok()) continue;
    const Result<bool> holds = filters[0].Test(parser.view(), parser.names());
    const Result<bool> fails = filters[1].Test(parser.view(), parser.names());
    REQUIRE(holds.ok() == fails.ok() && (!holds.ok() || *holds != *fails));
  }
  static_cast<void>(CheckKindsSeen(*expression, filters[0].kinds_seen()));
}

// An assignment leaves a sound record, in which no other feature has changed.
void CheckSetting(std::string_view text, const Buffer& record) {
  const Result<Assignment> assignment = ParseAssignment(StrCat("a = ", text));
  ExampleParser parser({.message = Message::kSequenceExample});
  if (!assignment.ok() || !parser.Parse(record.bytes()).ok()) return;
  ByteBuffer out;
  Editor editor({.set = {{*assignment}, {*assignment}}});
  if (!editor.Apply(record.bytes(), parser.view(), parser.names(), out).ok()) return;
  const auto others = [](Meaning meaning) {
    std::erase_if(meaning, [](const auto& entry) { return entry.first.substr(1) == "a"; });
    return meaning;
  };
  const Meaning before = others(MeaningOf(parser.view(), parser.names()));
  REQUIRE(parser.Parse(out.bytes()).ok());
  REQUIRE(others(MeaningOf(parser.view(), parser.names())) == before);
}

// Drops the record's first name, and renames its last.
void CheckEdit(const Buffer& record) {
  ExampleParser parser({.message = Message::kSequenceExample});
  if (!parser.Parse(record.bytes()).ok() || parser.names().size() < 2) return;
  const NameTable& names = parser.names();
  const std::string first = names[0];
  const std::string last = names[names.size() - 1];
  const std::string renamed(130, 'n');
  if (names.Find(renamed)) return;
  Meaning expected;
  for (const auto& [key, values] : MeaningOf(parser.view(), names)) {
    const std::string name = key.substr(1);
    if (name != first) expected[key[0] + (name == last ? renamed : name)] = values;
  }
  const Hash128 hash = ContentHasher().HashOfRecord(parser.view(), names);
  const Buffer normal = Normalize(record.bytes(), Message::kSequenceExample)->bytes;
  ExampleParser other({.message = Message::kSequenceExample});
  REQUIRE(other.Parse(normal.bytes()).ok());
  REQUIRE(ContentHasher().HashOfRecord(other.view(), other.names()) == hash);

  for (const Kind kind : kKinds) {
    ByteBuffer cast;
    if (Editor({.cast = {{last, kind}}}).Apply(record.bytes(), parser.view(), names, cast).ok())
      REQUIRE(ExampleParser({.message = Message::kSequenceExample}).Parse(cast.bytes()).ok());
  }
  ByteBuffer out;
  Editor editor({.drop = {first}, .rename = {{last, renamed}}});
  if (!editor.Apply(record.bytes(), parser.view(), names, out).ok()) return;
  const Buffer edited = out.Finish();
  REQUIRE(testing::ByProtobuf(std::string(AsText(edited.bytes()))) == expected);
}

// Explodes the record's first name. Every step is a sound record, and has its number.
void CheckSteps(const Buffer& record) {
  ExampleParser parser({.message = Message::kSequenceExample});
  if (!parser.Parse(record.bytes()).ok() || parser.names().size() == 0) return;
  PipelineTo<StepCollector> pipeline({.payload = Payload::kSequenceExample},
                                     StepOptions{.names = {parser.names()[0], "steps"}});
  if (!pipeline.Add({record.bytes(), {}}).ok()) return;
  const Array frames = pipeline->Finish().frames;
  for (size_t step = 0; step < frames.length; ++step) {
    Filter filter(*ParseExpression(StrCat("step = ", step)));
    const Buffer payload = Buffer::CopyOf(PayloadOf(frames.BytesAt(step)));
    REQUIRE(parser.Parse(payload.bytes()).ok());
    REQUIRE(*filter.Test(parser.view(), parser.names()));
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::vector<Buffer> pieces = Pieces(input);
  const auto records = std::span(pieces).subspan(1);
  CheckFilter(AsText(pieces[0].bytes()), records);
  for (const Buffer& record : records) {
    CheckSetting(AsText(pieces[0].bytes()), record);
    CheckEdit(record);
    CheckSteps(record);
  }
}

}  // namespace tensorwire::fuzz
