// The one answer on a record's tensors, and the exports that use it.

#include "matrix_support.h"
#include "tensorwire/matrix/stacking.h"
#include "tensorwire/stats/profiler.h"
#include "tensorwire/stats/report.h"
#include "tensorwire/table/tensor_table.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire::testing {
namespace {

using enum DeclaredTensor::Encoding;

std::string Siblings(const Int64s& indices, const std::vector<float>& values, const Int64s& shape) {
  return Example({{"x_indices", IntsFeature(indices)},
                  {"x_shape", IntsFeature(shape)},
                  {"x_values", FloatsFeature(values)}});
}

std::string Csr(const Int64s& pointers) {
  return Example({{"m_data", FloatsFeature({1.5, 2.5, 3.5})},
                  {"m_indices", IntsFeature({2, 0, 3})},
                  {"m_indptr", IntsFeature(pointers)},
                  {"m_shape", IntsFeature({3, 4})}});
}

std::string Shaped(const std::vector<float>& values, const Int64s& shape) {
  return Example({{"x", FloatsFeature(values)}, {"x/shape", IntsFeature(shape)}});
}

template <typename T>
std::string Serialized(DType dtype, const Shape& shape, const std::vector<T>& values) {
  const Tensor tensor(shape, Array::Primitive(dtype, BufferOf(Elements(values))));
  return Example({{"t", BytesFeature({TextOf(Must(SerializeTensor(tensor)))})}});
}

std::string CauseIn(const std::string& record) {
  return Must(JsonValue::Parse(WithTensors({record}))).items()[0].items()[0]["invalid"].text();
}

TEST(RecordTensors, PartsThatDoNotFitAreATensorWithACause) {
  EXPECT_EQ(CauseIn(Siblings({0, 1}, {1}, {3, 4})), "");
  EXPECT_EQ(CauseIn(Siblings({0, 1}, {1}, {-1, 4})), "its shape [-1,4] has a negative size");
  EXPECT_EQ(CauseIn(Siblings({0, 1}, {1, 2}, {3, 4})),
            "its counts of indices and values differ (1 and 2)");
  EXPECT_EQ(CauseIn(Siblings({0, 1}, {1}, {3, 4, 5})),
            "its indices have rank 2, and its shape has rank 3");
  EXPECT_EQ(CauseIn(Csr({0, 1, 3})),
            "its 3 row pointers do not fit the shape [3,4], or do not rise from 0 to 3");
  EXPECT_EQ(CauseIn(Shaped({1, 2, 3}, {2, 2})), "its 3 values do not fill the shape [2,2]");
}

TEST(RecordTensors, ScipysFormsAndAnyNamesArePaired) {
  const std::string expected =
      R"({"m":[{"dtype":"float32","denseShape":[3,4],"indices":[[0,2],[1,0],[1,3]],"values":[1.5,2.5,3.5]}]})"
      "\n";
  EXPECT_EQ(WithTensors({Csr({0, 1, 3, 3})}), expected);
  const auto coo = [](const std::string& stem) {
    return Example({{stem + "col", IntsFeature({2, 0, 3})},
                    {stem + "data", FloatsFeature({1.5, 2.5, 3.5})},
                    {stem + "row", IntsFeature({0, 1, 1})},
                    {stem + "shape", IntsFeature({3, 4})}});
  };
  EXPECT_EQ(WithTensors({coo("m_")}), expected);
  EXPECT_EQ(
      WithTensors({coo("a")},
                  {.declared = {{.name = "m", .parts = {"arow", "acol", "adata", "ashape"}}}}),
      expected);
  EXPECT_EQ(WithTensors({coo("a")}, {.declared = {{.name = "m", .parts = {"arow", "b"}}}}),
            "feature \"m\" is declared as sparse, but the record has no \"b\"");
}

TEST(RecordTensors, ADeclarationShapesListsAndJoinsSingleBytes) {
  const JsonOptions options = {.declared = {{"x", DType::kUint8, {-1, 2}, kRaw}}};
  const std::string expected =
      "{\"x\":[{\"dtype\":\"uint8\",\"shape\":[1,2],\"values\":[[97,98]]}]}\n";
  for (const std::string& feature :
       {BytesFeature({"ab"}), BytesFeature({"a", "b"}), IntsFeature({97, 98})})
    EXPECT_EQ(WithTensors({Example({{"x", feature}})}, options), expected);
  const auto cloud = [](const Int64s& shape) {
    return WithTensors(
        {Example({{"c/shape", IntsFeature(shape)}, {"c/value", BytesFeature({"ab"})}})},
        {.declared = {{"c/value", DType::kUint8, {-1}, kRaw}}});
  };
  EXPECT_NE(cloud({2, 1}).find("\"values\":[[97],[98]]"), std::string::npos);
  EXPECT_TRUE(cloud({2, 2}).ends_with("its 2 values do not fill the stored shape [2,2]"));
}

TEST(RecordTensors, AKeySlicesIntoBothKinds) {
  const auto sliced = [](const std::string& record, const char* key) {
    return WithTensors({record}, {.select = Must(ParseKey(key))});
  };
  const std::string dense = Shaped({0, 1, 2, 3, 4, 5}, {2, 3});
  EXPECT_EQ(sliced(dense, "x, ..., ::-2"),
            "[{\"dtype\":\"float32\",\"shape\":[2,2],\"values\":[[2.0,0.0],[5.0,3.0]]}]\n");
  EXPECT_EQ(sliced(dense, "x, -1, 1"), "[{\"dtype\":\"float32\",\"shape\":[],\"values\":4.0}]\n");
  EXPECT_EQ(
      sliced(Csr({0, 1, 3, 3}), "m, 1, ::-1"),
      "[{\"dtype\":\"float32\",\"denseShape\":[4],\"indices\":[[0],[3]],\"values\":[3.5,2.5]}]\n");
  EXPECT_EQ(sliced(dense, "x, 2"), "the index 2 is outside the shape [2,3]");
  EXPECT_EQ(sliced(dense, "x, 0, 0, 0"),
            "the key has too many parts for a tensor of the shape [2,3]");
}

TEST(RecordTensors, StatisticsAndChecksLookInside) {
  PipelineTo<Profiler> profiler(
      {}, ProfileOptions{.checks = CheckOptions(), .declared = {{"u", DType::kUint64}}});
  const std::string large = Example({{"u", IntsFeature({-1})}});
  ASSERT_OK(Feed(profiler, {Serialized<double>(DType::kFloat64, {3}, {1, 2, INFINITY}),
                            Serialized<double>(DType::kFloat64, {1}, {6}),
                            Serialized<int8_t>(DType::kInt8, {}, {1}), large,
                            Example({{"u", IntsFeature({1})}})}));
  Profile profile;
  ASSERT_OK(profile.Merge(profiler->Finish(), {}));
  const ReportContext context = {.files = {{}}};
  const JsonValue statistics = StatisticsJson(profile, std::nullopt, 0, context);
  const JsonValue& tensor = statistics["features"].items()[0]["tensor"];
  EXPECT_EQ(tensor["shape"].ToText() + tensor["elements"]["mean"].ToText(),
            "[{\"min\":1,\"max\":3}]3");
  const JsonValue& u = statistics["features"].items()[1];
  EXPECT_EQ(u["min"].ToText() + " " + u["max"].ToText(), "1 18446744073709551615");
  EXPECT_EQ(u["mean"].real(), 0x1p63);
  const JsonValue report = CheckJson(profile, {}, context);
  ASSERT_EQ(report["findings"].items().size(), 2U);
  EXPECT_TRUE(report["findings"].items()[0]["message"].text().starts_with(
      "\"t\" holds a tensor of int8, but of float64"));
  EXPECT_TRUE(report["findings"].items()[1]["message"].text().starts_with("\"t\" has an infinity"));
}

std::string TableOf(const Strings& records) {
  PipelineTo<TensorSurvey> survey({}, TensorOptions());
  EXPECT_EQ(MessageOf(Feed(survey, records)), "ok");
  if (const Status status = survey->Check(0); !status.ok())
    return StrCat(*status.error().record, ": ", status.error().message);
  PipelineTo<TensorTable> table({}, RowSchema(), Strings(), survey->columns(), survey->records(),
                                TensorOptions(), BatchSize());
  const Status status = Feed(table, records);
  return status.ok() ? Show(table->FinishTable()) : status.error().message;
}

TEST(TensorTable, TensorsKeepTheirShapes) {
  EXPECT_EQ(TableOf({Shaped({1, 2}, {2, 1}), Shaped({3, 4}, {2, 1})}), "[{x:[1,2]},{x:[3,4]}]");
  EXPECT_EQ(TableOf({Shaped({1, 2}, {2, 1}), "", Shaped({3, 4}, {1, 2})}),
            "[{x:[[1],[2]]},{x:null},{x:[[3,4]]}]");
  EXPECT_EQ(TableOf({"", Siblings({0, 1}, {5}, {3, 4})}),
            "[{x:null},{x:{indices:[[0,1]],values:[5],dense_shape:[3,4]}}]");
  EXPECT_EQ(TableOf({Serialized<float>(DType::kComplex64, {1}, {1, 2})}), "[{t:[[1,2]]}]");
  EXPECT_EQ(TableOf({Shaped({1}, {1}), Shaped({1}, {1, 1})}),
            "1: feature \"x\" is a float32 tensor of rank 2 here, but was a float32 tensor of rank "
            "1 before");
  EXPECT_EQ(TableOf({Shaped({1}, {1}), Example({{"x", FloatsFeature({1})}})}),
            "feature \"x\" is a tensor in other records, but not here");
}

// Each file as its name, and then its content.
std::string Stacked(const Strings& records, MatrixFormat format,
                    const std::optional<Strings>& wanted = {}) {
  PipelineTo<TensorSurvey> survey({}, TensorOptions{.plain_lists = true});
  EXPECT_EQ(MessageOf(Feed(survey, records)), "ok");
  const Result<StackPlan> plan = PlanStack(*survey.operator->(), format, wanted);
  if (!plan.ok()) return plan.error().message;
  Pipeline pipeline({}, Stacker::For(*plan, {}));
  if (const Status status = Feed(pipeline, records); !status.ok()) return status.error().message;
  auto& stacker = static_cast<Stacker&>(pipeline.sink());
  const std::vector<Buffer> bodies = stacker.TakeBodies();
  std::string all;
  size_t body = 0;
  for (const StackedFile& file : stacker.Files())
    all += file.name + TextOf(file.head) + (body < bodies.size() ? TextOf(bodies[body++]) : "");
  return all;
}

TEST(Stacking, SparseRowsBecomeOneMatrix) {
  const Strings rows = {Siblings({2, 0, 2}, {1, 0.1F, 2}, {3}), "", Siblings({}, {}, {5})};
  EXPECT_EQ(
      Stacked(rows, MatrixFormat::kMatrixMarket),
      "%%MatrixMarket matrix coordinate real general\n3 5 2\n1 1 0.10000000149011612\n1 3 3.0\n");
  EXPECT_TRUE(Stacked({Csr({0, 1, 3, 3})}, MatrixFormat::kMatrixMarket)
                  .ends_with("3 4 3\n1 3 1.5\n2 1 2.5\n2 4 3.5\n"));
  EXPECT_NE(
      Stacked(rows, MatrixFormat::kNpz).find("\n" + Elements<int64_t>({0, 2, 2, 2}) + "format"),
      std::string::npos);
  const std::string labelled = Example(
      {{"label", FloatsFeature({0.5})}, {"qid", IntsFeature({7})}, {"v", IntsFeature({0, 4})}});
  EXPECT_EQ(Stacked({labelled}, MatrixFormat::kLibsvm), "0.5 qid:7 1:4\n");
  EXPECT_TRUE(Stacked(rows, MatrixFormat::kLibsvm)
                  .starts_with("libsvm needs numbers in a feature called \"label\""));
  EXPECT_EQ(Stacked(rows, MatrixFormat::kNpy),
            "feature \"x\" is sparse; write .npz, .mtx or .libsvm");
  EXPECT_EQ(Stacked(rows, MatrixFormat::kNpz, Strings{"y"}).substr(0, 17), "no record has \"y\"");
  EXPECT_NE(Stacked({Siblings({3}, {1}, {3})}, MatrixFormat::kMatrixMarket).find("out of bounds"),
            std::string::npos);
}

TEST(Stacking, FeaturesOfOneShapeBecomeArrays) {
  const std::string file =
      Stacked({Shaped({1, 2}, {2, 1}), Shaped({3, 4}, {2, 1})}, MatrixFormat::kNpy);
  EXPECT_EQ(file.substr(11, 62), "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2, 1), }");
  EXPECT_EQ(file.substr(129), Elements<float>({1, 2, 3, 4}));
  EXPECT_TRUE(Stacked({Example({{"s", BytesFeature({"é"})}})}, MatrixFormat::kNpy)
                  .ends_with(Elements<uint32_t>({0xE9, 0})));
  EXPECT_TRUE(Stacked({Shaped({1}, {1}), Shaped({1, 2}, {2})}, MatrixFormat::kNpz)
                  .starts_with("feature \"x\" has no one shape"));
  EXPECT_TRUE(Stacked({Shaped({1}, {1}), ""}, MatrixFormat::kNpz)
                  .starts_with("feature \"x\" is absent from 1 record"));
  EXPECT_TRUE(
      Stacked({Example({{"a", IntsFeature({1})}, {"b", IntsFeature({1})}})}, MatrixFormat::kNpy)
          .starts_with("this file holds one array"));
}

}  // namespace
}  // namespace tensorwire::testing
