#include "tensorwire/sparse/checkpoint.h"

namespace tensorwire {
namespace {

constexpr std::string_view kMagic = "TWS";
constexpr uint8_t kVersion = 1;
constexpr size_t kFingerprintAt = 4;
constexpr size_t kRowAt = 12;
constexpr size_t kCheckAt = 20;
constexpr size_t kSize = 24;

uint64_t Mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

// Mixes in the size, then each 8 bytes, then what is left padded with zeros.
uint64_t Mix(uint64_t hash, Bytes bytes) {
  hash = Mix(hash, bytes.size());
  for (; bytes.size() >= 8; bytes = bytes.subspan(8))
    hash = Mix(hash, Load<uint64_t>(bytes.data()));
  uint8_t rest[8] = {};
  Copy(bytes, rest);
  return Mix(hash, Load<uint64_t>(rest));
}

uint32_t CheckOf(Bytes checkpoint) {
  return static_cast<uint32_t>(Mix(0, checkpoint.first(kCheckAt)));
}

}  // namespace

uint64_t Fingerprint(const SparseTensor& sparse) {
  uint64_t hash = Mix(0, static_cast<uint64_t>(sparse.values.dtype));
  hash = Mix(hash, AsBytes(sparse.dense_shape.int64s()));
  hash = Mix(hash, AsBytes(sparse.indices.int64s()));
  const Array& values = sparse.values.values;
  if (values.layout != Layout::kBinary) return Mix(hash, values.values.bytes());
  for (size_t i = 0; i < values.length; ++i) hash = Mix(hash, values.BytesAt(i));
  return hash;
}

Buffer SaveCheckpoint(uint64_t fingerprint, int64_t next_row) {
  ByteBuffer out(AsBytes(kMagic));
  out.Push(kVersion);
  out.Push(fingerprint);
  out.Push(next_row);
  out.Push(CheckOf(out.bytes()));
  return out.Finish();
}

Result<int64_t> RestoreCheckpoint(Bytes checkpoint, uint64_t fingerprint, int64_t cardinality) {
  if (checkpoint.size() <= kMagic.size() || !AsText(checkpoint).starts_with(kMagic)) {
    return Fail(Code::kMalformed, "this is not a checkpoint of sparse slices");
  }
  if (const uint8_t version = checkpoint[kMagic.size()]; version != kVersion) {
    return Fail(Code::kMalformed, "the checkpoint has version ", version,
                ", and this release reads version ", kVersion);
  }
  if (checkpoint.size() != kSize || Load<uint32_t>(&checkpoint[kCheckAt]) != CheckOf(checkpoint)) {
    return Fail(Code::kCorrupt, "the checkpoint is damaged");
  }
  const auto row = Load<int64_t>(&checkpoint[kRowAt]);
  if (Load<uint64_t>(&checkpoint[kFingerprintAt]) != fingerprint || row < 0 || row > cardinality) {
    return Fail(Code::kMismatch, "the checkpoint was saved for a different tensor");
  }
  return row;
}

}  // namespace tensorwire
