#include "tensorwire/record/frame_codec.h"

#include "support.h"

namespace tensorwire::testing {
namespace {

// Frames of one block that is stored as it is, by RFC 8878 and LZ4's frame format.
std::string ZstdFrame(const std::string& content) {
  return FromHex("28b52ffd20") + static_cast<char>(content.size()) +
         static_cast<char>(content.size() << 3 | 1) + static_cast<char>(content.size() >> 5) +
         '\0' + content;
}
std::string Lz4Frame(const std::string& content) {
  return FromHex("04224d18604082") + static_cast<char>(content.size()) + FromHex("000080") +
         content + FromHex("00000000");
}

// A byte at a time.
std::string Decompress(FrameCodec codec, const std::string& stored) {
  const std::unique_ptr<Decompressor> decompressor = MakeFrameDecompressor(codec);
  ByteBuffer out;
  for (size_t i = 0; i < stored.size(); ++i) {
    Bytes input = AsBytes(stored).subspan(i, 1);
    const Status status = decompressor->Decompress(input, i + 1 == stored.size(), 100, out);
    if (!status.ok()) return status.error().message;
  }
  return std::string(AsText(out.bytes()));
}

TEST(FrameCodec, ReadsFramesOneAfterAnotherAndNoticesTheirDamage) {
  for (const auto& [codec, frame] :
       {std::pair(FrameCodec::kZstd, &ZstdFrame), std::pair(FrameCodec::kLz4, &Lz4Frame)}) {
    const std::string both = frame("one") + frame("two");
    EXPECT_EQ(Decompress(codec, both), "onetwo");
    EXPECT_TRUE(Decompress(codec, both.substr(0, both.size() - 1)).ends_with("is truncated"));
    EXPECT_NE(Decompress(codec, "x" + both).find("is damaged"), std::string::npos);
  }
}

}  // namespace
}  // namespace tensorwire::testing
