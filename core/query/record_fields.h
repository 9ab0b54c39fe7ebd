// Walking and rewriting the fields of an encoded record, for edits that keep every other byte.

#pragma once

#include "tensorwire/base/status.h"
#include "tensorwire/base/wire.h"

namespace tensorwire {

[[gnu::cold]] inline Status HasGroups() {
  return Fail(Code::kMismatch,
              "the record holds a protobuf group, so it cannot be edited in place");
}

inline bool IsDelimited(const WireField& field, uint32_t number) {
  return field.number == number && field.type == WireType::kDelimited;
}

// ReadField, which also gives all of the field's bytes.
[[gnu::always_inline]] inline bool TakeField(Bytes& rest, WireField& field, Bytes& whole) {
  const Bytes before = rest;
  FieldCursor cursor(rest);
  FieldCursor body;
  if (cursor.Field(1, body)) {
    field = {1, WireType::kDelimited, 0, body.rest()};
    rest = cursor.rest();
  } else if (!ReadField(rest, field)) {
    return false;
  }
  whole = before.first(before.size() - rest.size());
  return true;
}

// Nothing if the entry cannot be walked. As in protobuf, the last key wins.
inline std::optional<std::string_view> EntryKey(Bytes entry) {
  FieldCursor cursor(entry);
  FieldCursor key;
  FieldCursor value;
  if (cursor.Field(1, key) && cursor.Field(2, value) && cursor.done()) return AsText(key.rest());
  std::string_view last;
  for (WireField field; !entry.empty();) {
    if (!ReadField(entry, field)) return std::nullopt;
    if (IsDelimited(field, 1)) last = AsText(field.body);
  }
  return last;
}

// A delimited field whose size is known only once its body is written. Room is left for the header
// that a body of the expected size needs, so the body seldom has to move.
class OpenField {
 public:
  OpenField(int number, size_t expected_size, ByteBuffer& out)
      : number_(number),
        begin_(out.size()),
        header_size_(1 + VarintSize(expected_size)),
        out_(out) {
    out.Extend(header_size_);
  }

  void Close() {
    const size_t size = out_.size() - begin_ - header_size_;
    out_.Reserve(kMaxVarintSize);
    uint8_t* const header = out_.data() + begin_;
    if (const size_t needed = 1 + VarintSize(size); needed != header_size_)
      std::memmove(header + needed, header + header_size_, size);
    WriteDelimitedHeader(number_, size, header);
    out_.Resize(begin_ + DelimitedSize(size));
  }

 private:
  int number_;
  size_t begin_;
  size_t header_size_;
  ByteBuffer& out_;
};

}  // namespace tensorwire
