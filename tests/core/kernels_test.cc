// Each tuned kernel against its plain twin, and the twins against published values.

#include <zlib.h>

#include <regex>

#include "support.h"
#include "tensorwire/base/varint.h"
#include "tensorwire/columns/feature_column.h"
#include "tensorwire/example/entries.h"
#include "tensorwire/matrix/line_reader.h"
#include "tensorwire/proto/tensor.pb.h"
#include "tensorwire/record/crc32c.h"
#include "tensorwire/record/frame.h"
#include "tensorwire/record/stream_wrapper.h"
#include "tensorwire/tensor/content_form.h"
#include "tensorwire/text/text_value.h"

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
  for (size_t i = 0; i < 1000; ++i) {
    // Short runs, runs around the sizes at which each folding begins, and long ones.
    const size_t size = i < 700 ? i : i < 800 ? 9800 + i : random() % 69'000;
    const Bytes bytes = AsBytes(noise).subspan(random() % 64, size);
    const uint32_t start = random();
    ASSERT_EQ(Crc32cByTables(start, bytes), Crc32cByBits(start, bytes)) << size;
    ASSERT_EQ(Crc32cByFolding(start, bytes), Crc32cByBits(start, bytes)) << size;
    ASSERT_EQ(Crc32c(bytes), ~Crc32cByBits(kCrc32cStart, bytes)) << size;
  }
}

TEST(GzipCrc, AgreesWithZlib) {
  std::mt19937 random(1);
  const std::string noise = RandomBytes(random, 70'000);
  for (size_t i = 0; i < 400; ++i) {
    const Bytes bytes =
        AsBytes(noise).subspan(random() % 64, i < 200 ? 500 + i : random() % 69'000);
    const uint32_t start = random();
    ASSERT_EQ(GzipCrc(start, bytes), crc32_z(start, bytes.data(), bytes.size())) << bytes.size();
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

uint64_t RandomBits(std::mt19937& random, uint32_t most) {
  return (uint64_t{random()} << 32 | random()) >> (63 - random() % most);
}

TEST(Varints, ARunIsWrittenAsOneByOne) {
  std::mt19937 random(3);
  for (int i = 0; i < 3000; ++i) {
    std::vector<uint64_t> values(random() % 40);
    std::string expected;
    for (uint64_t& value : values) expected += Varint(value = RandomBits(random, 1 + i % 64));
    uint8_t run[40 * kMaxVarintSize];
    ASSERT_EQ(AsText({run, EncodeVarints(values, run)}), expected);
  }
}

TEST(Entries, ANumberIsWrittenAsAnyOtherField) {
  std::mt19937 random(4);
  for (int i = 0; i < 3000; ++i) {
    const Buffer name = Buffer::CopyOf(AsBytes(std::string(random() % 60, 'n')));
    const uint64_t integer = RandomBits(random, 64);
    const auto real = static_cast<float>(integer);
    ByteBuffer quick;
    ByteBuffer plain;
    AppendNumberEntry(name.bytes(), static_cast<int64_t>(integer), quick);
    AppendNumberEntry(name.bytes(), real, quick);
    AppendFeatureEntry(AsText(name.bytes()), Kind::kInt64, AsBytes(Varint(integer)), plain);
    AppendFeatureEntry(AsText(name.bytes()), Kind::kFloat, AsBytes(std::array{real}), plain);
    ASSERT_EQ(AsText(quick.bytes()), AsText(plain.bytes()));
  }
}

// Digits follow each text in memory, which a kernel must not take for its own.
TEST(ShortDecimal, EveryReaderOfNumbersAgreesWithTheCLibrary) {
  const std::regex number(R"([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)");
  const std::regex code(R"((\+|-?0\d).*)");
  std::mt19937 random(5);
  const auto some = [&](std::string_view choices, size_t most) {
    std::string text(random() % (most + 1), 0);
    for (char& one : text) one = choices[random() % choices.size()];
    return text;
  };
  for (int i = 0; i < 20'000; ++i) {
    std::string word;
    for (const auto& [choices, most] : {std::pair("--+", 1),
                                        {"0123456789", 1 + i % 20},
                                        {".", 1},
                                        {"0123456789", i % 17},
                                        {"eEeE.:/", i % 2},
                                        {"-+", i % 2}})
      word += some(choices, most);
    word += some("0001589", 2);
    const Buffer padded = Buffer::CopyOf(AsBytes(word + "1.2345678901234567"));
    const std::string_view text = AsText(padded.bytes().first(word.size()));
    const double expected = std::strtod(word.c_str(), nullptr);
    const bool is_number = std::regex_match(word, number);

    double taken = 0;
    ASSERT_EQ(Words(text).Take(taken), is_number && std::isfinite(expected)) << word;
    const TextValue cell = ReadNumber(text);
    ASSERT_EQ(cell.type != TextValue::kText, is_number && !std::regex_match(word, code)) << word;
    if (!is_number || !std::isfinite(expected)) continue;
    ASSERT_EQ(std::bit_cast<uint64_t>(taken), std::bit_cast<uint64_t>(expected)) << word;
    ASSERT_TRUE(cell.type == TextValue::kText || cell.real == expected) << word;
    if (cell.type != TextValue::kInteger) continue;
    int64_t whole = 0;
    ASSERT_TRUE(Words(text).Take(whole)) << word;
    ASSERT_EQ(std::pair(whole, cell.integer), std::pair(int64_t{std::stoll(word)}, whole));
  }
}

TEST(ShortAscii, IsWhatFitsAVectorAndPrintsAsItself) {
  for (size_t size = 1; size <= 17; ++size) {
    for (int byte = 0; byte < 256; ++byte) {
      const Buffer text =
          Buffer::CopyOf(AsBytes(std::string(size - 1, 'a') + static_cast<char>(byte) + '\n'));
      ASSERT_EQ(simd::IsShortAscii(text.bytes().Part(0, size)),
                size <= 16 && std::isprint(byte) != 0);
    }
  }
}

TEST(FeatureColumn, AgreesWithAddingValuesRowByRow) {
  std::mt19937 random(5);
  FeatureColumn column;
  for (int i = 0; i < 300; ++i) {
    const Kind kind = kKinds[i % 3];
    const size_t rows = random() % 50;
    column.Reserve(rows);
    ListBuilder lists;
    ValuesBuilder values;
    for (size_t row = 0; row < rows; ++row) {
      if (i % 2 == 0 && random() % 3 != 0) {
        lists.AddNulls(1);
        continue;
      }
      const uint32_t count = random() % (random() % 4 == 0 ? 120 : 3);
      std::string data;
      for (uint32_t k = 0; k < count; ++k) {
        data += kind == Kind::kInt64   ? Varint(RandomBits(random, 64))
                : kind == Kind::kFloat ? RandomBytes(random, 4)
                                       : Field(1, RandomBytes(random, random() % 20));
      }
      const Buffer bytes = BufferOf(data);
      const FeatureView feature = {.data = bytes.bytes(), .count = count, .kind = kind};
      column.Set(row, feature);
      lists.Add(count);
      AppendValues(feature, values);
    }
    ASSERT_EQ(Show(column.Finish(rows, kind)), Show(lists.Finish(values.Finish(DTypeOf(kind)))));
  }
}

TEST(ContentForm, IsWrittenAndReadAsByProtobuf) {
  std::mt19937 random(6);
  int mutants_read = 0;
  for (int i = 0; i < 5000; ++i) {
    Shape shape(random() % 4);
    const std::string content = RandomBytes(random, random() % 200);
    proto::Tensor tensor;
    tensor.set_dtype(9);
    tensor.mutable_tensor_shape();
    for (int64_t& size : shape) {
      proto::TensorShape::Dim& dim = *tensor.mutable_tensor_shape()->add_dim();
      size = static_cast<int64_t>(RandomBits(random, 20));
      if (size != 0) dim.set_size(size);
    }
    if (!content.empty()) tensor.set_tensor_content(content);
    std::string bytes = tensor.SerializeAsString();
    ValuesBuilder written;
    ASSERT_OK(WriteContentForm(DType::kInt64, shape, AsBytes(content), written));
    ASSERT_EQ(AsText(written.bytes().bytes()), bytes);

    if (i % 2 == 1)
      bytes[random() % std::min<size_t>(bytes.size(), 20)] ^= static_cast<char>(1 << random() % 8);
    ContentForm form;
    if (!ReadContentForm(AsBytes(bytes), form)) {
      ASSERT_TRUE(i % 2 == 1 || content.empty());
      continue;
    }
    mutants_read += i % 2;
    ASSERT_TRUE(tensor.ParseFromString(bytes));
    shape.clear();
    for (const auto& dim : tensor.tensor_shape().dim()) shape.push_back(dim.size());
    ASSERT_EQ(form.shape, shape);
    ASSERT_EQ(form.dtype, tensor.dtype());
    ASSERT_EQ(AsText(form.content), tensor.tensor_content());
  }
  EXPECT_GT(mutants_read, 100);
}

}  // namespace
}  // namespace tensorwire::testing
