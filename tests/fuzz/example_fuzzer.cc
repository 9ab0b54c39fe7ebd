// The tuned Example decoder against Protobuf-lite, on a series of records, since it predicts each
// from those before it.

#include "../core/meaning.h"
#include "fuzz.h"
#include "tensorwire/columns/column_builder.h"
#include "tensorwire/pipeline/pipeline.h"

namespace tensorwire::fuzz {
namespace {

// The values of the features, in the form that Describe gives them.
std::string DescribeRow(const Array& column, size_t row) {
  const Array& values = column.child();
  const size_t begin = column.Begin(row);
  const size_t count = column.SizeOf(row);
  if (!column.IsValid(row)) return "0 0 ";
  if (values.layout == Layout::kPrimitive) {
    const size_t size = Info(values.dtype).size;
    return StrCat(size == 4 ? 2 : 3, " ", count, " ")
        .append(AsText(values.values.bytes().subspan(begin * size, count * size)));
  }
  std::string text = StrCat("1 ", count, " ");
  for (size_t i = begin; i < begin + count; ++i)
    text.append(StrCat(values.SizeOf(i), ":")).append(AsText(values.BytesAt(i)));
  return text;
}

}  // namespace

void Fuzz(std::string_view input) {
  const ParseOptions options = {.message = Message::kSequenceExample};
  ExampleParser parser(options);
  PipelineTo<ColumnBuilder> decoder({.payload = Payload::kSequenceExample});
  std::vector<testing::Meaning> rows;
  const std::vector<Buffer> records = Pieces(input);
  for (size_t i = 0; i < 2 * records.size(); ++i) {
    const PaddedBytes record = records[i % records.size()].bytes();
    const auto expected = testing::ByProtobuf(std::string(AsText(record)));
    REQUIRE(parser.Parse(record).ok() == expected.has_value());
    REQUIRE(!expected || testing::MeaningOf(parser.view(), parser.names()) == expected);
    const Status added = decoder.Add({record, {i}});
    REQUIRE((added.ok() || added.error().code == Code::kMismatch) == expected.has_value());
    if (added.ok()) rows.push_back(*expected);
  }

  const Array columns = decoder->Finish().features;
  REQUIRE(columns.length == rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [name, steps] : rows[row])
      REQUIRE(name[0] != 'f' || columns.Field(name.substr(1)) != nullptr);
    for (size_t i = 0; i < columns.names.size(); ++i) {
      const auto found = rows[row].find("f" + columns.names[i]);
      REQUIRE(DescribeRow(columns.children[i], row) ==
              (found == rows[row].end() ? "0 0 " : found->second[0]));
    }
  }
}

}  // namespace tensorwire::fuzz
