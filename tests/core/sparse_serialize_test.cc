#include "tensor_support.h"
#include "tensorwire/sparse/serialize.h"

namespace tensorwire::testing {
namespace {

const SparseTensor k5x6 =
    Sparse({0, 0, 1, 0, 1, 3, 1, 4, 3, 2, 3, 3}, Int32s({0, 10, 13, 14, 32, 33}), {5, 6});
const SparseTensor k3x4 =
    Sparse({0, 0, 1, 0, 1, 2, 1, 3, 2, 2, 2, 3}, Int32s({0, 10, 13, 14, 32, 33}), {3, 4});
const SparseTensor kWords = Sparse({0, 0, 0, 1, 2, 0}, Texts({"a", "b", "c"}), {4, 5});

Tensor Stack(const Tensor& a, const Tensor& b) {
  Tensor both = a;
  both.shape.insert(both.shape.begin(), 2);
  both.variants.insert(both.variants.end(), b.variants.begin(), b.variants.end());
  ValuesBuilder strings;
  for (const Tensor* part : {&a, &b}) strings.AddFrom(part->values, 0, part->values.length);
  both.values = strings.Finish(DType::kString);
  return both;
}

// The members' entries, each under its position in the batch.
std::string Batched(const std::vector<std::pair<Int64s, SparseTensor>>& members,
                    const Int64s& shape) {
  Int64s indices;
  ValuesBuilder values;
  for (const auto& [position, member] : members) {
    values.AddFrom(member.values.values, 0, member.entries());
    for (size_t entry = 0; entry < member.entries(); ++entry) {
      indices.insert(indices.end(), position.begin(), position.end());
      indices.insert(indices.end(), member.index(entry).begin(), member.index(entry).end());
    }
  }
  return Show(Sparse(indices, values.Finish(DType::kInt32), shape));
}

struct Route {
  const char* name;
  DType out_type;
  decltype(&DeserializeSparse) deserialize;
};

class SparseSerialization : public ::testing::TestWithParam<Route> {
 protected:
  static Tensor Serialize(const SparseTensor& sparse) {
    return Must(SerializeSparse(sparse, GetParam().out_type));
  }
  static std::string Back(const Tensor& serialized, std::optional<DType> dtype = DType::kInt32) {
    const Result<SparseTensor> sparse = GetParam().deserialize(serialized, dtype, {});
    return sparse.ok() ? Show(*sparse) : sparse.error().message;
  }
};

INSTANTIATE_TEST_SUITE_P(Routes, SparseSerialization,
                         ::testing::Values(Route{"Strings", DType::kString, DeserializeSparse},
                                           Route{"Many", DType::kString, DeserializeManySparse},
                                           Route{"Variants", DType::kVariant, DeserializeSparse}),
                         [](const auto& route) { return route.param.name; });

TEST_P(SparseSerialization, OneTensorComesBackTheSame) {
  EXPECT_EQ(Back(Serialize(k5x6)), Show(k5x6));
}

TEST_P(SparseSerialization, ABatchGainsADimension) {
  EXPECT_EQ(Back(Stack(Serialize(k5x6), Serialize(k5x6))),
            Batched({{{0}, k5x6}, {{1}, k5x6}}, {2, 5, 6}));
}

TEST_P(SparseSerialization, UnequalShapesTakeTheLargest) {
  EXPECT_EQ(Back(Stack(Serialize(k5x6), Serialize(k3x4))),
            Batched({{{0}, k5x6}, {{1}, k3x4}}, {2, 5, 6}));
}

TEST_P(SparseSerialization, BatchesNest) {
  const Tensor pair = Stack(Serialize(k5x6), Serialize(k5x6));
  EXPECT_EQ(
      Back(Stack(pair, pair)),
      Batched({{{0, 0}, k5x6}, {{0, 1}, k5x6}, {{1, 0}, k5x6}, {{1, 1}, k5x6}}, {2, 2, 5, 6}));
}

TEST_P(SparseSerialization, ManyGivesATripleForEachRowEvenAnEmptyOne) {
  const Tensor rows = Must(SerializeManySparse(kWords, GetParam().out_type));
  EXPECT_EQ(rows.shape, (Shape{4, 3}));
  EXPECT_EQ(Back(rows, DType::kString), Show(kWords));
  EXPECT_EQ(Back(rows, std::nullopt), Show(kWords));
}

TEST_P(SparseSerialization, RankZeroWorksAloneAndInABatch) {
  const SparseTensor scalar = Sparse({}, Int32s({37}), {});
  EXPECT_EQ(Back(Serialize(scalar)), Show(scalar));
  EXPECT_EQ(Back(Stack(Serialize(scalar), Serialize(scalar))),
            Show(Sparse({0, 1}, Int32s({37, 37}), {2})));
}

TEST_P(SparseSerialization, AnotherDTypeOrRankIsRefused) {
  EXPECT_EQ(Back(Stack(Serialize(k5x6), Serialize(k3x4)), DType::kInt64),
            "Requested SparseTensor of type int64 but SparseTensor[0].values.dtype() == int32");
  EXPECT_EQ(Back(Stack(Serialize(k5x6), Serialize(Sparse({0, 0, 0}, Int32s({0}), {3, 4, 5})))),
            "Inconsistent shape across SparseTensors: rank prior to SparseTensor[1] was: 2 but "
            "rank of SparseTensor[1] is: 3");
}

TEST_P(SparseSerialization, BatchesThatAbortTensorFlowAreErrors) {
  const auto empty = [](const Int64s& shape) { return Serialize(Sparse({}, Int32s({}), shape)); };
  EXPECT_EQ(Back(Stack(empty({2, -1}), empty({2, 2}))),
            "Expected shape dimensions to be non-negative, got -1");
  EXPECT_TRUE(Back(Stack(empty({int64_t{1} << 40, 1}), empty({1, int64_t{1} << 40})))
                  .starts_with("Encountered overflow"));
}

TEST(SparseSerializationOfStrings, WhatIsNotAProtoIsRefused) {
  const Tensor batch = Stack(Must(SerializeSparse(k5x6)), Tensor::Vector(Texts({"a", "b", "c"})));
  EXPECT_EQ(MessageOf(DeserializeSparse(batch, DType::kInt32)), "Could not parse serialized proto");
  EXPECT_EQ(MessageOf(DeserializeManySparse(batch, DType::kInt32)),
            "Could not parse serialized proto");
}

TEST(SparseSerializationOfStrings, StringValuesGoInTheContent) {
  const Tensor triple = Must(SerializeSparse(Sparse({0, 1}, Texts({"ab", "c"}), {2})));
  EXPECT_EQ(AsText(triple.values.BytesAt(1)), FromHex("0807 120412020802 2205 0201 616263"));
}

TEST(SparseSerializationOfStrings, EndlessEmptyRowsAreRefused) {
  EXPECT_EQ(SerializeManySparse(Sparse({}, Int32s({}), {int64_t{1} << 40, 1})).error().code,
            Code::kLimit);
}

}  // namespace
}  // namespace tensorwire::testing
