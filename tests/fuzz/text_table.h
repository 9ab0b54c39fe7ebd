// What the fuzzers of CSV and JSON share.

#pragma once

#include "fuzz.h"
#include "tensorwire/example/example_parser.h"
#include "tensorwire/text/table_reader.h"

namespace tensorwire::fuzz {

// The records that a reader makes of text which comes `size` bytes at a time, then its fault if it
// has one. Each record must be a valid Example, unless the text may give records as raw bytes.
inline std::vector<std::string> ReadInBlocks(TableReader& reader, std::string_view text,
                                             size_t size, bool may_be_raw = false) {
  std::vector<std::string> results;
  ExampleParser parser;
  const auto emit = [&](Bytes record) {
    REQUIRE(may_be_raw || parser.Parse(Buffer::CopyOf(record).bytes()).ok());
    results.emplace_back(AsText(record));
    return Status();
  };
  uint32_t state = 0;
  for (size_t begin = 0, end = 0; end < text.size();) {
    end = std::min(end + size, text.size());
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    TextBlock block = {ByteBuffer(AsBytes(text.substr(begin, end - begin))), end == text.size(),
                       state, true, true};
    const BlockProgress progress = reader.Read(block, emit);
    begin += progress.used;
    state = progress.state;
    if (!progress.fault.ok()) {
      const Error& error = progress.fault.error();
      results.push_back(StrCat(begin + error.offset.value_or(0), ": ", error.message));
      break;
    }
  }
  return results;
}

// A column whose type one byte chooses.
inline ColumnPlan ColumnOf(std::string name, ColumnForm form, uint8_t choice) {
  return {std::move(name),
          form,
          form == ColumnForm::kText ? Kind::kBytes : kKinds[choice % 3],
          form == ColumnForm::kValues && (choice & 0x10) != 0,
          (choice & 0x08) != 0,
          (choice & 0x20) != 0};
}

}  // namespace tensorwire::fuzz
