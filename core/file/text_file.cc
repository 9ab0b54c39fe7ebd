#include "tensorwire/file/text_file.h"

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/record/frame_codec.h"
#include "tensorwire/record/inflater.h"

namespace tensorwire {
namespace {

constexpr size_t kTextStep = 256 << 10;

// Where the last character begins, which may be cut.
size_t LastCharacter(Bytes text) {
  size_t at = std::max<size_t>(text.size(), 1) - 1;
  while (at > 0 && text.size() - at < 4 && (text[at] & 0xC0) == 0x80) --at;
  return at;
}

}  // namespace

TextFile::TextFile(const FilePart& part, const ImportOptions& options, uint64_t begin)
    : part_(part),
      options_(options),
      file_(part.Open()),
      transcoder_(options.make_transcoder ? options.make_transcoder() : nullptr),
      to_skip_(begin) {
  const std::string extension = ExtensionOf(part.path);
  if (extension == "gz") codec_ = std::make_unique<Inflater>(Compression::kGzip);
  if (IsAmong(extension, " zst zstd ")) codec_ = MakeFrameDecompressor(FrameCodec::kZstd);
}

// Returns whether the file has ended.
bool TextFile::ReadPlain(ByteBuffer& out) {
  if (options_.poll) options_.poll();
  ByteBuffer& input = codec_ ? compressed_ : out;
  if (!has_all_input_ && compressed_.size() < kTextStep) {
    const size_t size = file_->Read(offset_, input.Reserve(kTextStep), kTextStep);
    input.Resize(input.size() + size);
    offset_ += size;
    has_all_input_ = size < kTextStep;
  }
  if (!codec_) return has_all_input_;
  const size_t before = out.size();
  Bytes rest = compressed_.bytes();
  Require(codec_->Decompress(rest, has_all_input_, kTextStep, out), part_.path);
  compressed_.DropFront(compressed_.size() - rest.size());
  return has_all_input_ && out.size() == before;
}

bool TextFile::Read(size_t size, ByteBuffer& out) {
  for (const size_t wanted = out.size() + size; out.size() < wanted;) {
    ByteBuffer other;
    const bool is_last = ReadPlain(transcoder_ ? other : text_);
    if (transcoder_) text_.Append(transcoder_(other.bytes(), is_last));
    const Bytes whole = text_.bytes().first(is_last ? text_.size() : LastCharacter(text_.bytes()));
    if (!IsUtf8(whole))
      Require(Fail(Code::kMalformed,
                   "it is not utf-8 text; name its --encoding, such as windows-1252 or utf-16"),
              part_.path);
    if (!whole.empty() && std::exchange(is_at_start_, false) &&
        AsText(whole).starts_with("\xEF\xBB\xBF"))
      to_skip_ += 3;
    const size_t skipped = std::min<uint64_t>(to_skip_, whole.size());
    to_skip_ -= skipped;
    out.Append(whole.subspan(skipped));
    text_.DropFront(whole.size());
    if (is_last) return true;
  }
  return false;
}

std::pair<uint64_t, uint64_t> TextFile::FindLine(uint64_t line, uint64_t offset) {
  std::pair<uint64_t, uint64_t> at = {1, 0};
  uint8_t last = 0;
  for (bool has_ended = false; !has_ended;) {
    ByteBuffer block;
    has_ended = Read(1, block);
    for (const uint8_t byte : block.bytes()) {
      const bool begins_line = last == '\n' || (last == '\r' && byte != '\n');
      if (begins_line) ++at.first;
      if (at.first == line || at.second == offset) return at;
      ++at.second;
      last = byte;
    }
  }
  return at;
}

uint64_t TextFile::LineAt(const FilePart& part, const ImportOptions& options, uint64_t offset) {
  return TextFile(part, options).FindLine(UINT64_MAX, offset).first;
}

uint64_t TextFile::OffsetOf(const FilePart& part, const ImportOptions& options, uint64_t line) {
  return TextFile(part, options).FindLine(line, UINT64_MAX).second;
}

}  // namespace tensorwire
