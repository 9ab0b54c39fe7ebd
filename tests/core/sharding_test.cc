#include "tensorwire/sharding/sharding.h"

#include "tensor_support.h"

namespace tensorwire::testing {
namespace {

Tensor Scalar(float value) { return {{}, Floats({value})}; }
Tensor Matrix(int64_t columns, const std::vector<float>& values) {
  return {{static_cast<int64_t>(values.size()) / columns, columns}, Floats(values)};
}

std::string Refusal(const Status& status) {
  EXPECT_TRUE(status.ok() || status.error().code == Code::kInvalidArgument);
  return MessageOf(status);
}

const std::string kColumn = " column of fraction_rows_per_thread_config should have ";
const std::string kNotFraction = "Last" + kColumn + "values in the range (0, 1] but found ";

TEST(ShardingConfig, AScalarMustBeAFraction) {
  for (const auto validate :
       {ValidateSparseMatrixShardingConfig, ValidateScalarQuantityShardingConfig}) {
    for (const float value : {0.7F, 1.0F}) ASSERT_OK(validate(Scalar(value)));
    for (const char* value : {"-0.5", "0", "1.2"}) {
      EXPECT_EQ(Refusal(validate(Scalar(std::stof(value)))),
                StrCat("Expected config to be in range (0, 1] but instead found ", value));
    }
  }
}

TEST(ShardingConfig, ForMatricesARowIsTwoThresholdsAndAFraction) {
  const auto check = [](const Tensor& config) {
    return Refusal(ValidateSparseMatrixShardingConfig(config));
  };
  EXPECT_EQ(check(Matrix(3, {30, 20, 1})), "ok");
  EXPECT_EQ(check(Matrix(3, {60, 50, 0.41, 30, 20, 0.7})), "ok");
  EXPECT_EQ(check(Matrix(1, {60})),
            "Expected config matrix to have dim(1) = 3 but instead found 1");
  EXPECT_EQ(check(Matrix(2, {60, 50})),
            "Expected config matrix to have dim(1) = 3 but instead found 2");
  EXPECT_EQ(check(Matrix(3, {60, 40, 0.41, 30, 20, 10.7})), kNotFraction + "10.7 in row 1");
  EXPECT_EQ(check(Matrix(3, {60, 40, 0.41, 30, 20, -0.7})), kNotFraction + "-0.7 in row 1");
  EXPECT_EQ(check(Matrix(3, {60, -40, 0.41, 30, 20, 0.7})),
            "Second" + kColumn + "non-negative values but found -40 in row 0");
}

TEST(ShardingConfig, ForQuantitiesARowIsOneThresholdAndAFraction) {
  const auto check = [](const Tensor& config) {
    return Refusal(ValidateScalarQuantityShardingConfig(config));
  };
  EXPECT_EQ(check(Matrix(2, {60, 0.41, 30, 0.7})), "ok");
  EXPECT_EQ(check(Matrix(1, {60})),
            "Expected config matrix to have dim(1) = 2 but instead found 1");
  EXPECT_EQ(check(Matrix(3, {30, 20, 1})),
            "Expected config matrix to have dim(1) = 2 but instead found 3");
  EXPECT_EQ(check(Matrix(2, {60, 50})), kNotFraction + "50 in row 0");
  EXPECT_EQ(check(Matrix(2, {60, 0.41, 30, 10.7})), kNotFraction + "10.7 in row 1");
  EXPECT_EQ(check(Matrix(2, {60, 0.41, 30, -0.7})), kNotFraction + "-0.7 in row 1");
  EXPECT_EQ(check(Matrix(2, {-40, 0.41, 20, 0.7})),
            "First" + kColumn + "non-negative values but found -40 in row 0");
}

TEST(ShardingConfig, AKeyFindsTheFirstRowThatItReaches) {
  const auto find = [](const Tensor& config, const std::vector<Int64s>& keys) {
    std::vector<float> found;
    found.reserve(keys.size());
    for (const Int64s& key : keys) found.push_back(Must(FindConfigValueForKey(config, key)));
    return found;
  };
  using Fractions = std::vector<float>;
  const std::vector<Int64s> pairs = {{70, 40}, {60, 50}, {60, 60}, {60, 40},
                                     {50, 60}, {20, 30}, {30, 10}};
  EXPECT_EQ(find(Matrix(3, {60, 50, 0.41, 30, 20, 0.1, 0, 0, 0.7}), pairs),
            (Fractions{0.1, 0.41, 0.41, 0.1, 0.1, 0.7, 0.7}));
  EXPECT_EQ(find(Matrix(3, {0, 0, 0.7}), pairs), Fractions(7, 0.7));
  EXPECT_EQ(find(Matrix(3, {60, 50, 0.41, 0, 0, 0.7}), pairs),
            (Fractions{0.7, 0.41, 0.41, 0.7, 0.7, 0.7, 0.7}));
  EXPECT_EQ(find(Matrix(2, {60, 0.41, 50, 0.14, 0, 0.7}), {{70}, {60}, {55}, {50}, {20}, {30}}),
            (Fractions{0.41, 0.41, 0.14, 0.14, 0.7, 0.7}));
  EXPECT_FALSE(FindConfigValueForKey(Matrix(2, {}), Int64s{1}).ok());
}

TEST(Buckets, AreNamedByTheirFirstNumber) {
  for (const Int64s& test :
       std::vector<Int64s>{{11, 5, 11}, {12, 5, 11}, {4, 5, 1}, {INT64_MAX, 2, INT64_MAX}}) {
    EXPECT_EQ(Must(GetLinearBucket(test[0], test[1])), test[2]);
  }
  // TensorFlow's floating point falls one bucket short on the last two.
  for (const Int64s& test : std::vector<Int64s>{{11, 5, 6},
                                                {12, 5, 6},
                                                {1335, 11, 1332},
                                                {5, 4, 5},
                                                {4, 1, 1},
                                                {82, 3, 82},
                                                {101, 10, 101}}) {
    EXPECT_EQ(Must(GetPowerBucket(test[0], test[1])), test[2]);
  }
  EXPECT_FALSE(GetLinearBucket(1, 0).ok());
  EXPECT_FALSE(GetPowerBucket(0, 2).ok());
}

}  // namespace
}  // namespace tensorwire::testing
