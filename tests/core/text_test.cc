#include <cmath>

#include "support.h"

namespace tensorwire::testing {
namespace {

template <typename T>
std::string FloatText(T value) {
  ByteBuffer out;
  AppendFloat(value, out);
  return TextOf(out.Finish());
}

TEST(Text, FloatsAreShortestAndNeverLookLikeIntegers) {
  EXPECT_EQ(FloatText(0.620390625F), "0.62039065");
  EXPECT_EQ(FloatText(1.0F), "1.0");
  EXPECT_EQ(FloatText(-0.0F), "-0.0");
  EXPECT_EQ(FloatText(1200.0F), "1200.0");
  EXPECT_EQ(FloatText(12.5F), "12.5");
  EXPECT_EQ(FloatText(0.00025F), "0.00025");
  EXPECT_EQ(FloatText(1e-5F), "1e-05");
  EXPECT_EQ(FloatText(3.4028235e38F), "3.4028235e+38");
  EXPECT_EQ(FloatText(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(FloatText(-INFINITY), "-Infinity");
  EXPECT_EQ(FloatText(NAN), "NaN");
}

TEST(Text, AnyFloatReadsBackTheSame) {
  std::mt19937 random(3);
  for (int i = 0; i < 50'000; ++i) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(random()));
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(std::strtof(FloatText(value).c_str(), nullptr), value);
  }
}

TEST(Text, Base64IsThatOfRfc4648) {
  for (const auto& [plain, coded] :
       Entries{{"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}}) {
    ByteBuffer out;
    AppendBase64(AsBytes(plain), out);
    EXPECT_EQ(TextOf(out.Finish()), coded);
  }
}

TEST(Text, QuotingDisarmsTerminalControls) {
  EXPECT_EQ(Quoted("a\"\\\n\x1B[2J\xC2\x9B é"), R"("a\"\\\n\u001b[2J\u009b é")");
}

TEST(Text, Utf8ExcludesOverlongFormsSurrogatesAndCutCharacters) {
  for (const char* hex : {"c080", "e08080", "eda080", "f4908080", "e282", "80", "ff"}) {
    EXPECT_FALSE(IsUtf8(AsBytes(FromHex(hex)))) << hex;
  }
  EXPECT_TRUE(IsUtf8(AsBytes(FromHex("00 c3a9 e282ac f48fbfbf"))));
  EXPECT_FALSE(IsPrintable(AsBytes(FromHex("02000000"))));
}

}  // namespace
}  // namespace tensorwire::testing
