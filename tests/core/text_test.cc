#include <charconv>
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

// Without the point, the exponent, and the zeros at either end.
std::string SignificantDigits(std::string text) {
  text = text.substr(0, text.find('e'));
  std::erase(text, '.');
  text.erase(text.find_last_not_of('0') + 1);
  return text.erase(0, text.find_first_not_of("-0"));
}

template <typename T>
void ExpectShortest(T value) {
  if (!std::isfinite(value)) return;
  const std::string text = FloatText(value);
  T read = 0;
  std::from_chars(text.data(), text.data() + text.size(), read);
  ASSERT_EQ(read, value) << text;
  char twin[32];
  char* end = std::to_chars(twin, twin + sizeof twin, value, std::chars_format::scientific).ptr;
  ASSERT_EQ(SignificantDigits(text), SignificantDigits({twin, end}));
}

TEST(Text, AnyFloatReadsBackTheSameAndHasTheDigitsOfToChars) {
  std::mt19937_64 random(3);
  for (int i = 0; i < 20'000; ++i) {
    ExpectShortest(std::bit_cast<float>(static_cast<uint32_t>(random())));
    ExpectShortest(std::bit_cast<double>(random()));
    ExpectShortest(static_cast<double>(random() >> i % 64) * std::pow(10, i % 41 - 25));
  }
}

TEST(Text, IntegersOfEveryLength) {
  for (uint64_t power = 1, zeros = 0; zeros < 20; ++zeros, power *= 10) {
    for (const uint64_t value : {power - 1, power, power + 1, UINT64_MAX / power}) {
      EXPECT_EQ(StrCat(value), std::to_string(value));
      EXPECT_EQ(StrCat(static_cast<int64_t>(~value)), std::to_string(static_cast<int64_t>(~value)));
    }
  }
  EXPECT_EQ(StrCat(INT64_MIN), "-9223372036854775808");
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
