// Inputs for tests, built from the formats' definitions and not by the code under test.

#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "tensorwire/array/array.h"
#include "tensorwire/base/record_sink.h"

namespace tensorwire::testing {

using Strings = std::vector<std::string>;
using Int64s = std::vector<int64_t>;

std::string FromHex(std::string_view hex);
std::string RandomBytes(std::mt19937& random, size_t size);
inline Buffer BufferOf(std::string_view bytes) { return Buffer::CopyOf(AsBytes(bytes)); }
inline std::string TextOf(const Buffer& bytes) { return std::string(AsText(bytes.bytes())); }

std::string Varint(uint64_t value);
std::string Field(int number, std::string_view body);
// The bodies of Features.
std::string IntsFeature(const Int64s& values);
std::string FloatsFeature(const std::vector<float>& values);
std::string BytesFeature(const Strings& values);
std::string Steps(const Strings& features);
using Entries = std::vector<std::pair<std::string, std::string>>;
std::string Example(const Entries& features);
std::string FeatureLists(const Entries& lists);

std::string Frames(const Strings& payloads);
std::string Compress(std::string_view bytes, bool gzip);

// Previews and adds the records, numbered from 0, until one is refused.
Status Feed(RecordSink& sink, const Strings& records);

// An array as text, such as [{a:[1,2]},{a:null}].
std::string Show(const Array& array);

template <typename Outcome>
std::string MessageOf(const Outcome& outcome) {
  return outcome.ok() ? "ok" : outcome.error().message;
}

// The value of a Result that must have one.
template <typename T>
T Must(Result<T> result) {
  if (!result.ok()) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

}  // namespace tensorwire::testing

#define ASSERT_OK(outcome) ASSERT_EQ(::tensorwire::testing::MessageOf(outcome), "ok")
