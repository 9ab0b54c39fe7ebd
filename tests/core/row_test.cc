#include "tensor_support.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/row/row_checker.h"
#include "tensorwire/row/row_encoder.h"

namespace tensorwire::testing {
namespace {

Array Doubles(const std::vector<double>& values) { return Numbers(DType::kFloat64, values); }
Array Bools(const std::vector<uint8_t>& values) { return Numbers(DType::kBool, values); }
Array Cut(const std::vector<int32_t>& offsets, const Array& child) {
  return Array::List(Int32s(offsets).values, child);
}
Array OneList(const Array& child) { return Cut({0, static_cast<int32_t>(child.length)}, child); }
Array NullList() { return Array::List(Int32s({0, 0}).values, Floats({}), BufferOf({"\0", 1})); }

Array Vector(int64_t size, const Int64s& indices, const std::vector<double>& values) {
  Array vector = Array::Struct(1);
  vector.AddField("size", Int64Array({&size, 1}));
  vector.AddField("indices", OneList(Int64Array(indices)));
  vector.AddField("values", OneList(Doubles(values)));
  return vector;
}

struct Cell {
  std::string ddl;
  Array column;
  std::string stored;
};

// Checks a row of these fields against the record that has the stored features, and decodes it.
std::string Check(const std::vector<Cell>& cells, Message message) {
  std::string ddl;
  Array row = Array::Struct(1);
  for (const Cell& cell : cells) {
    ddl += (ddl.empty() ? "" : ", ") + cell.ddl;
    row.AddField("", cell.column);
  }
  const Result<RowSchema> schema = ParseRowSchema(ddl);
  if (!schema.ok()) return schema.error().message;
  const Result<Array> records = EncodeRows(row, *schema, message);
  if (!records.ok()) return records.error().message;

  Entries entries[2];
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].stored.empty())
      entries[(*schema)[i].is_feature_list() ? 1 : 0].emplace_back((*schema)[i].name,
                                                                   cells[i].stored);
  }
  for (Entries& group : entries) std::sort(group.begin(), group.end());
  const std::string expected =
      Example(entries[0]) + (message == Message::kExample ? "" : FeatureLists(entries[1]));
  EXPECT_EQ(AsText(records->BytesAt(0)), expected);
  PipelineTo<RowColumnBuilder> decoder({}, *schema);
  return MessageOf(Feed(decoder, {expected}));
}

TEST(Rows, EveryTypeIsStoredAsTheSparkConnectorStoresIt) {
  const Strings binary = {FromHex("deadbeef"), FromHex("80177f")};
  EXPECT_EQ(
      Check({{"IntegerLabel INT", Int32s({1}), IntsFeature({1})},
             {"BooleanLabel BOOLEAN", Bools({1}), IntsFeature({1})},
             {"LongLabel BIGINT", Int64Array(Int64s{23}), IntsFeature({23})},
             {"FloatLabel FLOAT", Floats({10}), FloatsFeature({10})},
             {"DoubleLabel DOUBLE", Doubles({14}), FloatsFeature({14})},
             {"DecimalLabel DECIMAL(10, 0)", Doubles({6.5}), FloatsFeature({6.5})},
             {"DoubleArrayLabel ARRAY<DOUBLE>", OneList(Doubles({1.1, 111.1, 11111.1})),
              FloatsFeature({1.1, 111.1, 11111.1})},
             {"DecimalArrayLabel ARRAY<DECIMAL>", OneList(Doubles({4, 8})), FloatsFeature({4, 8})},
             {"StrLabel STRING", Texts({"r1"}), BytesFeature({"r1"})},
             {"StrArrayLabel ARRAY<STRING>", OneList(Texts({"r2", "r3"})),
              BytesFeature({"r2", "r3"})},
             {"DenseVectorLabel VECTOR", Vector(-1, {}, {5.6, 7}), FloatsFeature({5.6, 7})},
             {"SparseVectorLabel VECTOR", Vector(3, {1, 2}, {2, 1.5}), FloatsFeature({0, 2, 1.5})},
             {"BinaryLabel BINARY", Texts({binary[0]}), BytesFeature({binary[0]})},
             {"BinaryArrayLabel ARRAY<BINARY>", OneList(Texts(binary)), BytesFeature(binary)},
             {"BooleanArrayLabel ARRAY<BOOLEAN>", OneList(Bools({0, 1})), IntsFeature({0, 1})}},
            Message::kExample),
      "ok");
}

TEST(Rows, ArraysOfArraysAreFeatureLists) {
  const Array words = OneList(Cut({0, 1, 3, 4}, Texts({"r1", "r2", "r3", "r4"})));
  const std::string word_steps =
      Steps({BytesFeature({"r1"}), BytesFeature({"r2", "r3"}), BytesFeature({"r4"})});
  const std::vector<Cell> cells = {
      {"IntegerLabel: integer", Int32s({10}), IntsFeature({10})},
      {"StringArrayLabel array<string>", OneList(Texts({"r1", "r2", "r3"})),
       BytesFeature({"r1", "r2", "r3"})},
      {"Longs array<array<long>>", OneList(Cut({0, 2, 4}, Int64Array(Int64s{3, 5, -8, 0}))),
       Steps({IntsFeature({3, 5}), IntsFeature({-8, 0})})},
      {"Floats array<array<float>>", OneList(Cut({0, 2, 4}, Floats({1.5, -6.5, -8.2, 0}))),
       Steps({FloatsFeature({1.5, -6.5}), FloatsFeature({-8.2, 0})})},
      {"Doubles array<array<double>>", OneList(Cut({0, 1, 3}, Doubles({3, 6, 9}))),
       Steps({FloatsFeature({3}), FloatsFeature({6, 9})})},
      {"Decimals array<array<decimal>>", OneList(Cut({0, 2, 3}, Doubles({2, 4, 6}))),
       Steps({FloatsFeature({2, 4}), FloatsFeature({6})})},
      {"Strings array<array<string>>", words, word_steps},
      {"Binaries array<array<binary>>", words, word_steps}};
  EXPECT_EQ(Check(cells, Message::kSequenceExample), "ok");
  EXPECT_TRUE(Check(cells, Message::kExample).ends_with("needs the recordType SequenceExample"));
}

TEST(Rows, NullsAreLeftOutOrRefusedAndSoAreOtherTypes) {
  for (const Message message : {Message::kExample, Message::kSequenceExample}) {
    EXPECT_EQ(Check({{"NullLabel ARRAY<FLOAT>", NullList(), ""},
                     {"FloatArrayLabel ARRAY<FLOAT>", OneList(Floats({2.5, 5})),
                      FloatsFeature({2.5, 5})}},
                    message),
              "ok");
    EXPECT_EQ(Check({{"NonNullLabel ARRAY<FLOAT> NOT NULL", NullList()}}, message),
              "NonNullLabel does not allow null values");
    EXPECT_EQ(Check({{"TimestampLabel TIMESTAMP", Texts({"2017/07/01 18:00"})}}, message),
              "Cannot convert field to unsupported data type TIMESTAMP: \"TimestampLabel\"");
  }
}

TEST(RowSchema, ReadsQuotedNamesAndSaysWhereItIsStuck) {
  EXPECT_EQ(Must(ParseRowSchema("STRUCT<`a``/b`: INT NOT NULL COMMENT 'x, y'>"))[0].name, "a`/b");
  EXPECT_EQ(MessageOf(ParseRowSchema("a INT b INT")),
            "the schema should have a comma before \"b INT\"");
  EXPECT_EQ(MessageOf(ParseRowSchema("a INT, a INT")), "the schema has two fields named \"a\"");
}

}  // namespace
}  // namespace tensorwire::testing
