// Inflater beside zlib's inflate, its plain twin. The tests and the fuzzer both compare them.

#pragma once

#include <zlib.h>

#include <string>
#include <vector>

#include "tensorwire/record/inflater.h"

namespace tensorwire::testing {

// Joined streams, up to the first fault.
struct Inflated {
  std::string content;
  std::string fault;
};

inline Inflated ByZlib(std::string_view file, Compression compression) {
  z_stream stream{};
  inflateInit2(&stream, MAX_WBITS + (compression == Compression::kGzip ? 16 : 0));
  stream.next_in = AsBytes(file).data();
  stream.avail_in = file.size();
  Inflated result;
  bool is_first = true;
  int status = file.empty() ? Z_STREAM_END : Z_OK;
  while (status == Z_OK) {
    uint8_t out[4096];
    stream.next_out = out;
    stream.avail_out = sizeof out;
    status = inflate(&stream, Z_NO_FLUSH);
    result.content.append(AsText({out, stream.next_out}));
    if (status != Z_STREAM_END || stream.avail_in == 0) continue;
    status = inflateReset(&stream);
    is_first = false;
  }
  if (status == Z_BUF_ERROR) result.fault = "truncated";
  if (status == Z_NEED_DICT) result.fault = "needs a dictionary";
  if (status == Z_DATA_ERROR)
    result.fault = !is_first && stream.total_in <= 2 ? "followed by bytes" : stream.msg;
  inflateEnd(&stream);
  return result;
}

// Each call has `chunk` more bytes of input, in memory of their own, and room for `wanted`.
inline Inflated ByInflater(std::string_view file, Compression compression, size_t chunk,
                           size_t wanted) {
  Inflater inflater(compression);
  std::vector<uint8_t> held;
  ByteBuffer out;
  Status status;
  for (bool is_hungry = true; status.ok() && !(is_hungry && file.empty());) {
    const std::string_view more = file.substr(0, is_hungry ? chunk : 0);
    file.remove_prefix(more.size());
    held.insert(held.end(), more.begin(), more.end());
    Bytes input = held;
    const size_t before = out.size();
    status = inflater.Decompress(input, file.empty(), wanted, out);
    is_hungry = out.size() == before;
    if (input.size() < held.size()) held = std::vector(input.begin(), input.end());
  }
  return {std::string(AsText(out.bytes())), status.ok() ? "" : status.error().message};
}

// Empty if they agree.
inline std::string Disagreement(std::string_view file, Compression compression, size_t chunk,
                                size_t wanted) {
  const Inflated theirs = ByZlib(file, compression);
  const Inflated ours = ByInflater(file, compression, chunk, wanted);
  const auto says = [&](std::string_view cause) { return ours.fault.find(cause) != cause.npos; };
  // After these two zlib reads a little further, and may meet another fault.
  const bool is_sooner = says("invalid code lengths set") || says("needs a dictionary");
  if (ours.fault.empty() != theirs.fault.empty() || !(says(theirs.fault) || is_sooner))
    return "we say '" + ours.fault + "' and zlib '" + theirs.fault + "'";
  return ours.content == theirs.content ? "" : "the contents differ";
}

// `header` is for gzip.
inline std::string DeflateByZlib(std::string_view content, bool gzip, int level,
                                 int strategy = Z_DEFAULT_STRATEGY, gz_header* header = nullptr) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + (gzip ? 16 : 0), 9, strategy);
  if (header != nullptr) deflateSetHeader(&stream, header);
  std::string file(deflateBound(&stream, content.size()), 0);
  stream.next_in = AsBytes(content).data();
  stream.avail_in = content.size();
  stream.next_out = reinterpret_cast<Bytef*>(file.data());
  stream.avail_out = file.size();
  deflate(&stream, Z_FINISH);
  file.resize(stream.total_out);
  deflateEnd(&stream);
  return file;
}

}  // namespace tensorwire::testing
