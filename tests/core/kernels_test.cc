// Each tuned kernel against its plain twin, and the twins against published values.

#include "support.h"
#include "tensorwire/base/varint.h"
#include "tensorwire/record/crc32c.h"
#include "tensorwire/record/frame.h"

namespace tensorwire::testing {
namespace {

TEST(Crc32c, GivesTheValuesOfRfc3720) {
  EXPECT_EQ(Crc32c(AsBytes(std::string(32, '\0'))), 0x8A9136AA);
  EXPECT_EQ(Crc32c(AsBytes(std::string(32, '\xFF'))), 0x62A8AB43);
  EXPECT_EQ(~Crc32cByBits(kCrc32cStart, AsBytes(std::string("123456789"))), 0xE3069283);
}

TEST(Crc32c, EveryKernelAgreesWithTheDefinition) {
  std::mt19937 random(1);
  const std::string noise = RandomBytes(random, 70'000);
  for (size_t i = 0; i < 600; ++i) {
    // Short runs, runs around the size at which folding begins, and long ones.
    const size_t size = i < 200 ? i : i < 400 ? 4500 + i : random() % 69'000;
    const Bytes bytes = AsBytes(noise).subspan(random() % 64, size);
    const uint32_t start = random();
    ASSERT_EQ(Crc32cByTables(start, bytes), Crc32cByBits(start, bytes)) << size;
    ASSERT_EQ(Crc32cByFolding(start, bytes), Crc32cByBits(start, bytes)) << size;
    ASSERT_EQ(Crc32c(bytes), ~Crc32cByBits(kCrc32cStart, bytes)) << size;
  }
}

TEST(Frame, IsWrittenAsTensorFlowWritesIt) {
  ByteBuffer out;
  AppendFrame(AsBytes(std::string("hello")), out);
  AppendFrame({}, out);
  EXPECT_EQ(TextOf(out.Finish()), FromHex("0500000000000000 eab2043e 68656c6c6f bb1f1c19"
                                          "0000000000000000 29039807 d8ea82a2"));
}

TEST(Frame, ARunIsVerifiedOnlyAsFarAsEachFrameWouldBe) {
  const std::string file = Frames({"", "a", "bcd", std::string(40, 'x')});
  for (size_t bit = 0; bit <= file.size() * 8; ++bit) {
    std::string bytes = file;
    if (bit < file.size() * 8) bytes[bit / 8] ^= static_cast<char>(1 << bit % 8);
    const std::string before = bytes;
    const size_t size = VerifyFrames({reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}, 100);
    ASSERT_EQ(bytes, before);
    if (bytes == file) {
      ASSERT_EQ(size, file.size());
    } else {
      ASSERT_LE(size, bit / 8);
    }
  }
}

TEST(Varints, TheVectorKernelsAgreeWithThePlainLoop) {
  std::mt19937 random(2);
  int invalid = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string run = RandomBytes(random, random() % 100);
    const uint32_t percent_continuing = random() % 90;
    for (char& byte : run)
      byte = static_cast<char>((byte & 0x7F) | (random() % 100 < percent_continuing ? 0x80 : 0));
    const Buffer followed_by_noise = BufferOf(run + RandomBytes(random, 32));
    const PaddedBytes bytes = followed_by_noise.bytes().Part(0, run.size());

    ByteBuffer plain;
    const std::optional<size_t> count = CountVarints(bytes);
    ASSERT_EQ(count.has_value(), DecodeVarintsPlain(bytes, plain));
    if (!count) {
      ++invalid;
      continue;
    }
    ByteBuffer tuned;
    DecodeVarints(bytes, tuned.Extend<int64_t>(*count));
    ASSERT_EQ(TextOf(tuned.Finish()), TextOf(plain.Finish()));
  }
  EXPECT_GT(invalid, 2000);
  EXPECT_LT(invalid, 18'000);
}

TEST(Varints, AreWrittenInTheFewestBytes) {
  for (int shift = 0; shift < 64; ++shift) {
    for (const uint64_t value : {uint64_t{1} << shift, (uint64_t{1} << shift) - 1}) {
      ByteBuffer out;
      AppendVarint(value, out);
      EXPECT_EQ(TextOf(out.Finish()), Varint(value));
    }
  }
}

}  // namespace
}  // namespace tensorwire::testing
