// Matrices and arrays to records. tests/tensorflow/matrices.test.js holds the same to SciPy and
// NumPy.

#include <map>

#include "matrix_support.h"
#include "tensorwire/matrix/dense_rows.h"
#include "tensorwire/matrix/libsvm.h"
#include "tensorwire/matrix/matrix_market.h"
#include "tensorwire/matrix/scipy_npz.h"

namespace tensorwire::testing {
namespace {

// Such as "float64 [[0],[2]] [1.0,2.0];" for each row.
std::string RowsOf(Result<MatrixEntries> entries, const MatrixOptions& options = {}) {
  if (!entries.ok()) return entries.error().message;
  SparseMatrix matrix(std::move(*entries), options);
  const Result<Array> frames = matrix.Next();
  if (!frames.ok()) return frames.error().message;
  std::string rows;
  for (const std::string& record : RecordsIn(*frames)) {
    const JsonValue line = Must(JsonValue::Parse(WithTensors({record})));
    const JsonValue& x = line["x"].items()[0];
    rows += StrCat(rows.empty() ? x["dtype"].text() + x["denseShape"].ToText() : "", " ",
                   x["indices"].ToText(), x["values"].ToText());
  }
  return rows + matrix.note();
}

// It is read three bytes at a time.
std::string Mtx(const std::string& text, const MatrixOptions& options = {}) {
  const std::string all = "%%MatrixMarket matrix " + text;
  MatrixMarketReader reader({});
  for (size_t at = 0; at < all.size(); at += 3) {
    if (const Status status = reader.Read(all.substr(at, 3), at + 3 >= all.size()); !status.ok())
      return status.error().message;
  }
  return RowsOf(reader.Finish(), options);
}

TEST(MatrixMarket, EntriesComeInAnyOrderAndRepeatsAreSummed) {
  EXPECT_EQ(Mtx("Coordinate REAL general\r\n% note\r\n\r\n3 1099511627776 4\r\n3 2 +.5\r\n1 "
                "1099511627776 1e3\r\n1 1 2\r\n3 2 .25"),
            "float64[1099511627776] [[0],[1099511627775]][2,1000] [][] [[1]][0.75]");
  EXPECT_EQ(Mtx("coordinate integer general\n9 1 2\n9 1 5\n9 1 -7\n").substr(0, 13),
            "int64[1] [][]");
  EXPECT_EQ(Mtx("coordinate complex general\n1 1 2\n1 1 1 2\n1 1 3 4\n"),
            "complex128[1] [[0]][[4,6]]");
  EXPECT_EQ(Mtx("coordinate unsigned-integer general\n1 1 2\n1 1 18446744073709551615\n1 1 1\n"),
            "row 0: the repeated entries of column 0 add up to more than uint64 holds");
}

TEST(MatrixEntries, EachRowHasItsOwnInTheOrderGiven) {
  std::mt19937_64 random(1);
  // One pile, many piles, and piles with far more rows than entries.
  for (const auto& [height, width, count] : {std::tuple<int64_t, int64_t, int>(1, UINT32_MAX, 5000),
                                             {1000, int64_t{UINT32_MAX} + 1, 100'000},
                                             {500'001, INT64_MAX, 70'000}}) {
    MatrixEntries entries(DType::kInt16, height, width, count);
    std::map<int64_t, SparseRow> expected;
    for (int64_t value = 0; value < count; ++value) {
      const auto row = static_cast<int64_t>(random() % height);
      const int64_t column = width - 1 - static_cast<int64_t>(random() % 100);
      entries.Add(row, column, &value);
      expected[row].columns.push_back(column);
      expected[row].values.Push(static_cast<int16_t>(value));
    }
    SparseRow taken;
    const SparseRow none;
    for (int64_t row = 0; row < height; ++row) {
      entries.TakeRow(row, taken);
      const SparseRow& own = expected.contains(row) ? expected[row] : none;
      ASSERT_EQ(taken.columns, own.columns);
      ASSERT_EQ(AsText(taken.values.bytes()), AsText(own.values.bytes()));
    }
  }
}

TEST(MatrixMarket, SymmetryGivesTheOtherHalf) {
  EXPECT_EQ(Mtx("coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"),
            "float64[2] [[1]][1] [[0],[1]][1,1]");
  EXPECT_EQ(Mtx("coordinate integer skew-symmetric\n2 2 1\n2 1 3\n"),
            "int64[2] [[1]][-3] [[0]][3]");
  EXPECT_EQ(Mtx("coordinate complex hermitian\n2 2 1\n2 1 1 2\n"),
            "complex128[2] [[1]][[1,-2]] [[0]][[1,2]]");
  EXPECT_EQ(Mtx("array real general\n2 2\n1\n0\n3\n4\n"), "float64[2] [[0],[1]][1,3] [[1]][4]");
  EXPECT_EQ(Mtx("array real skew-symmetric\n3 3\n1\n2\n3\n"),
            "float64[3] [[1],[2]][-1,-2] [[0],[2]][1,-3] [[0],[1]][2,3]");
}

TEST(MatrixMarket, BadInputGetsItsLineAndCause) {
  for (const auto& [text, message] : Entries{
           {"sparse real general\n", "line 1: \"sparse\" is not coordinate or array"},
           {"coordinate real general\n", "it ends before the line with its size"},
           {"coordinate real symmetric\n2 3 0\n", "line 2: a symmetric matrix must be square"},
           {"coordinate real general\n2 2 1\n3 1 1\n", "line 3: \"3\" is not a row from 1 to 2"},
           {"coordinate real general\n2 2 1\n1 1\n", "line 3: a number is missing"},
           {"coordinate real general\n2 2 1\n1 1 1e999\n", "line 3: \"1e999\" is not a number"},
           {"coordinate real general\n2 2 1\n1 1 1 2\n",
            "line 3: \"2\" is not expected at the end of the line"},
           {"coordinate integer general\n2 2 1\n1 1 1.5\n",
            "line 3: \"1.5\" is not an integer of 64 bits"},
           {"coordinate real general\n2 2 2\n1 1 1\n",
            "it is cut short: it has 1 of its 2 entries"},
           {"coordinate real general\n2 2 0\n1 1 1\n",
            "line 3: there are more than the 0 entries that the header gives"},
           {"coordinate real general\n4000000000 1 0\n", "line 2: the empty rows"}}) {
    EXPECT_EQ(Mtx(text).substr(0, message.size()), message);
  }
}

TEST(MatrixRows, AsFeaturesTheyFollowTheRuleOnValues) {
  const auto row = [](const char* value, MatrixOptions options = {}) {
    options.as_features = true;
    return Mtx(StrCat("coordinate real general\n1 2 1\n1 2 ", value), options);
  };
  EXPECT_EQ(row("0.5"), "float32[2] [[1]][0.5]");
  EXPECT_TRUE(
      row("0.123456789012")
          .ends_with("0.123456789012 in \"x_values\" is rounded, since floats have 32 bits"));
  EXPECT_TRUE(row("16777217").starts_with("row 0: 16777217.0 in \"x_values\" would change"));
  EXPECT_TRUE(row("0.123456789012", {.is_exact = true}).starts_with("row 0: "));
  EXPECT_EQ(row("16777217", {.cast_to_float = {"x_values"}}), "float32[2] [[1]][16777216]");
  EXPECT_EQ(Mtx("coordinate integer general\n1 1 1\n1 1 16777217", {.as_features = true}),
            "int64[1] [[0]][16777217]");
}

std::string Libsvm(const std::string& text, const LibsvmLayout& given = {}) {
  LibsvmReader survey(given, true, {});
  if (const Result<Array> none = survey.Read(text, true); !none.ok()) return none.error().message;
  const Result<Array> frames =
      LibsvmReader(survey.layout(), false, {.as_features = true}).Read(text, true);
  if (!frames.ok()) return frames.error().message;
  std::string lines;
  for (const std::string& record : RecordsIn(*frames)) lines += LineOf(AsBytes(record));
  return lines;
}

TEST(Libsvm, IndicesAreKeptAsWritten) {
  EXPECT_EQ(Libsvm("# head\n+1 qid:7 4:2 1:0.5 4:1 # tail\r\n\n1,2\n 0:3"),
            R"({"label":[1],"qid":[7],"x_indices":[1,4],"x_shape":[5],"x_values":[0.5,3.0]}
{"label":[1,2],"x_indices":[],"x_shape":[5],"x_values":[]}
{"label":[],"x_indices":[0],"x_shape":[5],"x_values":[3.0]}
)");
  EXPECT_EQ(Libsvm("1\n0.5", {9, true}).substr(0, 43),
            R"({"label":[1.0],"x_indices":[],"x_shape":[9])");
  EXPECT_EQ(Libsvm("1 9:1", {9, true}),
            "line 1: the index 9 is outside the width of 9; indices are kept as written");
  EXPECT_EQ(Libsvm("1 1:1\n1 2:x"), "line 2: \"2:x\" is not an index and a number, as in 3:0.5");
  EXPECT_TRUE(Libsvm("cat 1:1").starts_with("line 1: \"cat\" is not a label"));
}

std::string Npz(std::map<std::string, std::string, std::less<>> files, const char* format) {
  files.emplace("format", Npy("'|S3'", "()", format));
  files.emplace("shape", Npy("'<i8'", "(2,)", Elements<int64_t>({2, 3})));
  files.emplace("data", Npy("'>i2'", "(3,)", FromHex("000100020003")));
  const auto member = [&](std::string_view name) {
    const auto file = files.find(name);
    return file == files.end() ? std::nullopt : std::optional(BufferOf(file->second));
  };
  return RowsOf(ReadSparseNpz(member, {}));
}

TEST(ScipyNpz, TheThreeFormatsGiveTheSameRows) {
  const auto ints = [](const std::vector<int32_t>& values) {
    return Npy("'<i4'", StrCat("(", values.size(), ",)"), Elements(values));
  };
  const std::string expected = "int16[3] [[0]][1] [[0],[2]][2,3]";
  EXPECT_EQ(Npz({{"indices", ints({0, 0, 2})}, {"indptr", ints({0, 1, 3})}}, "csr"), expected);
  EXPECT_EQ(Npz({{"indices", ints({0, 1, 1})}, {"indptr", ints({0, 2, 2, 3})}}, "csc"), expected);
  EXPECT_EQ(Npz({{"row", ints({0, 1, 1})}, {"col", ints({0, 0, 2})}}, "coo"), expected);
  EXPECT_EQ(Npz({{"row", ints({0, 0, 0})}, {"col", ints({1, 1, 1})}}, "coo"),
            "int16[3] [[1]][6] [][]");
  EXPECT_EQ(Npz({{"row", ints({0, 1, 2})}, {"col", ints({0, 0, 0})}}, "coo"),
            "it has an entry in row 2, outside its shape [2,3]");
  EXPECT_EQ(Npz({{"indices", ints({0, 0, 2})}, {"indptr", ints({0, 3, 1})}}, "csr"),
            "its array \"indptr\" does not rise from 0 to 3");
  EXPECT_EQ(Npz({}, "csr"), "it has no array \"indptr\"");
  EXPECT_TRUE(Npz({}, "dia").starts_with("its format is \"dia\""));
  EXPECT_TRUE(IsSparseNpz(Strings{"data", "shape", "row", "format"}));
  EXPECT_FALSE(IsSparseNpz(Strings{"data", "shape"}));
}

std::string Dense(const std::string& file) {
  const Result<NpyHeader> header = ParseNpyHeader(AsBytes(file), file.size());
  if (!header.ok()) return header.error().message;
  const std::vector<NamedArray> arrays = {{"x", *header}};
  if (const Status status = DenseRowEncoder::Check(arrays, {}); !status.ok())
    return status.error().message;
  const Result<Array> frames =
      DenseRowEncoder(arrays, {})
          .Encode(header->rows(), std::array{BufferOf(file.substr(header->size))});
  return frames.ok() ? WithTensors(RecordsIn(*frames)) : frames.error().message;
}

TEST(Npy, EachIndexOfTheFirstAxisIsARecord) {
  EXPECT_EQ(Dense(Npy("'|u1'", "(2, 2)", "abcd")), "{\"x\":[97,98]}\n{\"x\":[99,100]}\n");
  EXPECT_EQ(Dense(Npy("'|i1'", "(1, 2, 3)", FromHex("000301040205"), true)),
            "{\"x\":[{\"dtype\":\"int64\",\"shape\":[2,3],\"values\":[[0,1,2],[3,4,5]]}]}\n");
  EXPECT_EQ(Dense(Npy("'<f8'", "(1,)", Elements<double>({0.1}))),
            "{\"x\":[{\"dtype\":\"float64\",\"shape\":[],\"values\":0.1}]}\n");
  EXPECT_EQ(Dense(Npy("'<f2'", "(1L,)", FromHex("003e"))), "{\"x\":[1.5]}\n");
  EXPECT_EQ(Dense(Npy("'<U3'", "(1,)", Elements<uint32_t>({0xE9, 0x1F98A, 0}))),
            "{\"x\":[\"é🦊\"]}\n");
}

TEST(Npy, WhatNoFeatureCanHoldIsRefused) {
  for (const auto& [file, message] :
       Entries{{Npy("'|O'", "(1,)", "."), "it holds Python objects as a pickle"},
               {Npy("[('a', '<i4')]", "(0,)", ""), "it is a structured array"},
               {Npy("'<M8[s]'", "(0,)", ""), "its dtype is \"<M8[s]\""},
               {Npy("'|u1'", "(3,)", "ab"), "it is cut short: it has 2 of the 3"},
               {Npy("'|u1'", "(1,)", "ab"), "it goes on after its 1 elements"},
               {Npy("'|u1'", "(-1,)", ""), "its .npy header is damaged"},
               {Npy("'|u1'", "()", "a"), "its array \"x\" is a single value"},
               {Npy("'|u1'", "(9000000000, 0)", ""), "the empty rows"},
               {"a table,of text", "it is not a .npy file"}}) {
    EXPECT_EQ(Dense(file).substr(0, message.size()), message);
  }
}

}  // namespace
}  // namespace tensorwire::testing
