#include <cmath>

#include "tensor_support.h"
#include "tensorwire/tensor/half.h"
#include "tensorwire/tensor/tensor_reader.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire::testing {
namespace {

std::string Written(const Tensor& tensor) { return TextOf(Must(SerializeTensor(tensor))); }

std::string Parsed(std::string_view hex, const Limits& limits = {}) {
  const Result<Tensor> tensor = ParseTensor(AsBytes(FromHex(hex)), {}, limits);
  return tensor.ok() ? Show(*tensor) : tensor.error().message;
}

TEST(TensorProto, IsWrittenAsTensorFlowWritesIt) {
  EXPECT_EQ(Written({{}, Numbers<int8_t>(DType::kInt8, {127})}), FromHex("0806 1200 22017f"));
  EXPECT_EQ(Written({{2, 0}, Int32s({})}), FromHex("0803 1206 12020802 1200"));
  EXPECT_EQ(Written({{}, Texts({""})}), FromHex("0807 1200 4200"));
}

TEST(TensorProto, TooFewListedValuesAreFilledOutAndTooManyDropped) {
  EXPECT_EQ(Parsed("0803 120412020803 3a020102"), "int32[3][1,2,2]");
  EXPECT_EQ(Parsed("0803 120412020801 3a020102"), "int32[1][1]");
  EXPECT_EQ(Parsed("0807 120412020802"), "string[2]['','']");
  EXPECT_EQ(Parsed("0807 120412020802 2205 0201616263"), "string[2]['ab','c']");
}

TEST(TensorProto, BadContentIsRefusedWithItsCause) {
  EXPECT_EQ(Parsed("0803 120412020802 220401000000"),
            "Cannot parse tensor from proto: 4 bytes of content are not int32[2]");
  EXPECT_EQ(Parsed("080a 1200 220102"),
            "Cannot parse tensor from proto: a bool is neither 0 nor 1");
  EXPECT_EQ(Parsed("61"), "Could not parse `serialized` as TensorProto, base64: YQ==");
  EXPECT_EQ(MessageOf(ParseTensor(AsBytes(FromHex("0803")), DType::kFloat32)),
            "Type mismatch between parsed tensor (int32) and dtype (float)");
}

TEST(TensorProto, AFewBytesCannotClaimAHugeTensor) {
  EXPECT_EQ(Parsed("0801 1209 1207 08808080808020"),
            "filling the tensor's shape would take more elements than the limit maxImpliedElements "
            "of 67108864");
  EXPECT_EQ(Parsed("0803 120412020803", {.max_implied_elements = 3}), "int32[3][0,0,0]");
  // A repeated string counts by its bytes.
  EXPECT_TRUE(Parsed("0807 120412020803 42026162", {.max_implied_elements = 3})
                  .ends_with("maxImpliedElements of 3"));
}

TEST(TensorProto, EveryDTypeSurvivesARoundTripAloneAndInAVariant) {
  std::mt19937 random(5);
  for (int number = 0; number < 24; ++number) {
    const std::optional<DType> dtype = DTypeFromNumber(number);
    if (!dtype || dtype == DType::kVariant) continue;
    std::string bytes = RandomBytes(random, 6 * Info(*dtype).size);
    for (char& byte : bytes) byte = static_cast<char>(dtype == DType::kBool ? byte & 1 : byte);
    const Tensor plain({2, 3}, dtype == DType::kString ? Texts({"", "a", "bc", "", "d", "e"})
                                                       : Array::Primitive(*dtype, BufferOf(bytes)));
    const Tensor wrapped = Tensor::OfVariants({2}, {plain, Tensor::OfVariants({}, {plain})});
    const Tensor back = Must(ParseTensor(AsBytes(Written(wrapped))));
    for (const Tensor& found : {Must(ParseTensor(AsBytes(Written(plain)))), back.variants[0],
                                back.variants[1].variants[0]}) {
      EXPECT_EQ(Show(found), Show(plain));
      EXPECT_EQ(TextOf(found.values.values), TextOf(plain.values.values));
    }
  }
}

TEST(Half, RoundsToTheNearestEven) {
  EXPECT_EQ(HalfFromDouble(0.1, DType::kFloat16), 0x2E66);
  EXPECT_EQ(HalfFromDouble(2049, DType::kFloat16), 0x6800);
  EXPECT_EQ(HalfFromDouble(65520, DType::kFloat16), 0x7C00);
  EXPECT_EQ(HalfFromDouble(6e-8, DType::kFloat16), 1);
  EXPECT_EQ(HalfFromDouble(-1, DType::kBfloat16), 0xBF80);
  for (uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
    const auto as_bfloat = std::bit_cast<float>(bits << 16);
    ASSERT_TRUE(std::isnan(as_bfloat) || HalfToFloat(bits, DType::kBfloat16) == as_bfloat);
    for (const DType dtype : {DType::kFloat16, DType::kBfloat16}) {
      ASSERT_TRUE(std::isnan(HalfToFloat(bits, dtype)) ||
                  HalfFromDouble(HalfToFloat(bits, dtype), dtype) == bits);
    }
  }
}

}  // namespace
}  // namespace tensorwire::testing
