// Zstandard and LZ4 frames, through their reference decoders. Frames may follow one another.

#pragma once

#include "tensorwire/record/decompressor.h"

namespace tensorwire {

enum class FrameCodec : uint8_t { kZstd, kLz4 };

// It cannot restart inside a file, and gives nothing more after a fault.
std::unique_ptr<Decompressor> MakeFrameDecompressor(FrameCodec codec);

}  // namespace tensorwire
