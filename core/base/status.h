// Failure as a value. The core throws nothing but std::bad_alloc.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "tensorwire/base/text.h"

namespace tensorwire {

enum class Code : uint8_t {
  kInvalidArgument,  // The call, or a value given to it, breaks the function's contract.
  kNotTfRecord,      // The input is some other kind of file.
  kCorrupt,          // A checksum or a compressed stream is wrong.
  kTruncated,        // The input ends early.
  kMalformed,        // Intact bytes are not the message that they should be.
  kMismatch,         // Valid data does not fit a schema, a spec or earlier records.
  kLimit,            // One of the Limits was passed.
};

// Where a record is.
struct Place {
  static constexpr uint64_t kNoOffset = UINT64_MAX;  // For the row of a table.

  uint64_t record = 0;  // Its number in its file, from 0.
  uint64_t offset = 0;  // Of its frame, in uncompressed bytes.
  uint32_t file = 0;    // Which of several inputs, from 0.
};

struct Error {
  Code code;
  std::string message;
  std::optional<uint64_t> offset;
  std::optional<uint64_t> record;
  std::optional<std::string> feature;
  std::optional<uint32_t> file;
};

// Success, which is one null pointer, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  explicit Status(Error error);

  bool ok() const { return error_ == nullptr; }
  // The rest require !ok().
  const Error& error() const { return *error_; }
  Status WithFeature(std::string_view name) &&;
  Status WithRecord(uint64_t record) &&;
  Status WithOffset(uint64_t offset) &&;
  Status WithPlace(const Place& place) &&;

 private:
  struct Release {
    void operator()(Error* error) const;
  };
  std::unique_ptr<Error, Release> error_;
};

Status FailWith(Code code, std::initializer_list<TextPiece> message);

// An error whose message is the pieces joined, as by StrCat.
template <typename... Pieces>
Status Fail(Code code, const Pieces&... message) {
  return FailWith(code, {message...});
}

template <typename... Pieces>
Status InvalidArgument(const Pieces&... message) {
  return FailWith(Code::kInvalidArgument, {message...});
}

// A T, or the reason that there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Status failure) : status_(std::move(failure)) {}

  bool ok() const { return status_.ok(); }
  const Error& error() const { return status_.error(); }
  Status status() && { return std::move(status_); }
  // These require ok().
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  Status status_;
  std::optional<T> value_;
};

}  // namespace tensorwire

// Returns from the enclosing function if a Status is a failure.
#define TW_TRY(expression)                                                \
  do {                                                                    \
    if (auto tw_status = (expression); !tw_status.ok()) return tw_status; \
  } while (false)

// Assigns a Result's value to `target`, which may be a declaration, or returns its failure.
#define TW_ASSIGN(target, expression) \
  TW_ASSIGN_VIA(TW_JOIN(tw_result_, __LINE__), target, expression)
#define TW_ASSIGN_VIA(result, target, expression)      \
  auto result = (expression);                          \
  if (!result.ok()) return std::move(result).status(); \
  target = std::move(*result)
#define TW_JOIN(a, b) TW_JOIN_EXPANDED(a, b)
#define TW_JOIN_EXPANDED(a, b) a##b
