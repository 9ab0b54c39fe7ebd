// Our inflating and our cutting into parts, both held to zlib.

#include "inflate_twin.h"
#include "reading.h"
#include "tensorwire/record/deflater.h"

namespace tensorwire::testing {
namespace {

constexpr Compression kGzip = Compression::kGzip;
constexpr Compression kZlib = Compression::kZlib;

// Literals both common and rare, and matches of every length at near and far distances.
std::string Mixed(size_t size, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::geometric_distribution<int> skewed(0.08);
  std::string text = "start";
  while (text.size() < size) {
    for (int i = skewed(random) / 2; i > 0; --i) text += static_cast<char>(skewed(random));
    const size_t distance = 1 + random() % std::min(text.size(), size_t{2} << random() % 15);
    for (size_t i = random() % (random() % 8 == 0 ? 300 : 12); i > 0; --i)
      text += text[text.size() - distance];
  }
  return text.substr(0, size);
}

TEST(Inflater, ReadsEachKindOfBlockInAnyChunks) {
  const std::string content = Mixed(400'000);
  for (const auto& [level, strategy] :
       {std::pair{0, 0}, {1, 0}, {9, 0}, {6, Z_FIXED}, {6, Z_RLE}, {6, Z_HUFFMAN_ONLY}}) {
    const bool gzip = level != 1;
    const std::string file = DeflateByZlib(content, gzip, level, strategy);
    for (const auto& [chunk, wanted] : {std::pair{1 << 20, 1 << 18}, {61, 1 << 16}, {999, 100}}) {
      const Inflated result = ByInflater(file, gzip ? kGzip : kZlib, chunk, wanted);
      EXPECT_EQ(result.fault, "");
      EXPECT_TRUE(result.content == content) << level << " " << strategy << " " << chunk;
    }
  }
}

TEST(Inflater, RepeatsARunOfAnyPeriod) {
  std::mt19937 random(1);
  std::string content;
  for (size_t period = 1; period <= 70; ++period) {
    for (const size_t length : {3, 15, 16, 17, 31, 32, 33, 258, 600}) {
      content += RandomBytes(random, period);
      for (size_t i = 0; i < length; ++i) content += content[content.size() - period];
    }
  }
  EXPECT_TRUE(ByInflater(DeflateByZlib(content, true, 9), kGzip, 1 << 20, 1 << 20).content ==
              content);
}

void ExpectAgreementOnEachCutAndFlip(const std::string& file, Compression compression) {
  for (size_t byte = 0; byte < file.size(); ++byte) {
    ASSERT_EQ(Disagreement(file.substr(0, byte), compression, 1 + byte % 50, 4096), "") << byte;
    for (int bit = 0; bit < 8; ++bit) {
      ASSERT_EQ(Disagreement(Flip(file, byte, bit), compression, bit == 0 ? 7 : 4096, 4096), "")
          << byte << " " << bit;
    }
  }
}

TEST(Inflater, MeetsEachCutAndFlippedBitAsZlibDoes) {
  const std::string content = Mixed(2500);
  ExpectAgreementOnEachCutAndFlip(DeflateByZlib(content, true, 6), kGzip);
  ExpectAgreementOnEachCutAndFlip(
      DeflateByZlib("stored", false, 0) + DeflateByZlib(content, false, 6, Z_FIXED), kZlib);
}

TEST(Inflater, ReadsEveryOptionalFieldOfAGzipHeader) {
  uint8_t extra[] = {'B', 'C', 2, 0, 0, 9}, name[] = "train.tfrecord", comment[] = "day 1";
  for (int fields = 0; fields < 16; ++fields) {
    gz_header header = {.extra = (fields & 1) != 0 ? extra : nullptr,
                        .extra_len = sizeof extra,
                        .name = (fields & 2) != 0 ? name : nullptr,
                        .comment = (fields & 4) != 0 ? comment : nullptr,
                        .hcrc = fields & 8};
    const std::string file = DeflateByZlib("abc", true, 6, 0, &header);
    EXPECT_EQ(ByInflater(file + file, kGzip, 1, 100).content, "abcabc");
    if (fields == 15) ExpectAgreementOnEachCutAndFlip(file + file, kGzip);
  }
}

// Gives the content `step` bytes at a time.
std::string InParts(std::string_view content, Compression compression, size_t step) {
  PartCutter cutter(compression);
  std::string file;
  for (size_t at = 0; at < content.size(); at += step)
    file += TextOf(DeflateParts(cutter.Add(AsBytes(content.substr(at, step)), false).bytes()));
  return file + TextOf(DeflateParts(cutter.Add({}, true).bytes()));
}

TEST(PartCutter, MakesOneStreamWhateverTheSteps) {
  const std::string all = Mixed(2 * PartCutter::kPartSize + 1);
  for (const Compression compression : {kGzip, kZlib}) {
    const std::string_view content = std::string_view(all).substr(compression == kGzip ? 0 : 1);
    const std::string file = InParts(content, compression, content.size());
    EXPECT_TRUE(InParts(content, compression, 100'003) == file);
    const Inflated read = ByZlib(file, compression);
    EXPECT_EQ(read.fault, "");
    EXPECT_TRUE(read.content == content);
    // Its trailer is that of all the content, and parts cost next to nothing.
    const std::string whole = DeflateByZlib(content, compression == kGzip, 6);
    EXPECT_TRUE(file.ends_with(whole.substr(whole.size() - 4)));
    EXPECT_LT(file.size(), whole.size() + whole.size() / 500);
  }
}

TEST(Deflater, GivesZlibsBytesAsDoesOnePart) {
  for (const size_t size : {size_t{0}, size_t{5000}, PartCutter::kPartSize}) {
    const std::string content = Mixed(size);
    for (const Compression compression : {kGzip, kZlib}) {
      const std::string expected = DeflateByZlib(content, compression == kGzip, 6);
      EXPECT_TRUE(TextOf(Deflater(compression).Add(AsBytes(content), true)) == expected);
      EXPECT_TRUE(InParts(content, compression, 70'000) == expected);
    }
  }
}

}  // namespace
}  // namespace tensorwire::testing
