// The frame around one record: length (8 bytes), its CRC (4), the payload, its CRC (4).

#pragma once

#include "tensorwire/base/buffer.h"

namespace tensorwire {

inline constexpr size_t kHeaderSize = 12;
inline constexpr size_t kFrameOverhead = 16;

// These three need kHeaderSize readable bytes.
inline uint64_t StatedLength(const uint8_t* header) { return Load<uint64_t>(header); }
bool IsValidHeader(const uint8_t* header);
// The one length below 2^32 that the header's CRC is right for.
uint64_t LengthImpliedByCrc(const uint8_t* header);

// Whether `length` bytes of payload after the header are followed by their CRC.
bool IsValidPayload(const uint8_t* header, size_t length);

// The size of the run of whole frames at the start of `bytes`, if all their CRCs are right; else 0.
// It changes the bytes while it works, and restores them.
size_t VerifyFrames(std::span<uint8_t> bytes, uint64_t max_length);

// Fills in the header and the last CRC, around `length` bytes of payload that are in place.
void SealFrame(uint8_t* header, size_t length);
void AppendFrame(Bytes payload, ByteBuffer& out);
// Of a whole frame that is known to be sound.
inline Bytes PayloadOf(Bytes frame) {
  return frame.subspan(kHeaderSize, frame.size() - kFrameOverhead);
}

}  // namespace tensorwire
