#include "tensorwire/example/entries.h"

namespace tensorwire {
namespace {

// Returns where the entry's value goes.
uint8_t* AddEntry(Bytes name, size_t value_size, ByteBuffer& out) {
  uint8_t* to = AddField(1, DelimitedSize(name.size()) + DelimitedSize(value_size), out);
  return WriteDelimitedHeader(2, value_size, Copy(name, WriteDelimitedHeader(1, name.size(), to)));
}

// Numbers are one packed field of their list, which an empty list leaves out.
bool IsOneField(Kind kind, Bytes packed) { return kind != Kind::kBytes && !packed.empty(); }

size_t ListSize(Bytes content, bool is_one_field) {
  return is_one_field ? DelimitedSize(content.size()) : content.size();
}

size_t FeatureSize(Kind kind, Bytes content, bool is_one_field) {
  return kind == Kind::kNone ? 0 : DelimitedSize(ListSize(content, is_one_field));
}

void WriteFeature(Kind kind, Bytes content, bool is_one_field, uint8_t* to) {
  if (kind == Kind::kNone) return;
  to = WriteDelimitedHeader(static_cast<int>(kind), ListSize(content, is_one_field), to);
  Copy(content, is_one_field ? WriteDelimitedHeader(1, content.size(), to) : to);
}

}  // namespace

void AppendFeatureEntry(std::string_view name, Kind kind, Bytes packed, ByteBuffer& out) {
  const bool is_one_field = IsOneField(kind, packed);
  WriteFeature(kind, packed, is_one_field,
               AddEntry(AsBytes(name), FeatureSize(kind, packed, is_one_field), out));
}

void AppendSingleFieldEntryPlain(Bytes name, Kind kind, Bytes field, ByteBuffer& out) {
  WriteFeature(kind, field, true, AddEntry(name, FeatureSize(kind, field, true), out));
}

void AppendStep(Kind kind, Bytes packed, ByteBuffer& out) {
  const bool is_one_field = IsOneField(kind, packed);
  WriteFeature(kind, packed, is_one_field,
               AddField(1, FeatureSize(kind, packed, is_one_field), out));
}

void AppendListEntry(std::string_view name, Bytes steps, ByteBuffer& out) {
  Copy(steps, AddEntry(AsBytes(name), steps.size(), out));
}

}  // namespace tensorwire
