// CSV: three bytes choose the dialect and the types of two columns, and the rest is their rows.
// Where the blocks end must not matter, and a number must have the value that the C library reads.

#include "tensorwire/text/csv_header.h"
#include "tensorwire/text/csv_reader.h"
#include "text_table.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view input) {
  if (input.size() < 3 || !IsUtf8(AsBytes(input.substr(3)))) return;
  const Bytes choices = AsBytes(input);
  const std::string text(input.substr(3));
  const auto read = [&](size_t size) {
    TextTable table = {{}, Message::kSequenceExample, {}, (choices[0] & 1) != 0, kLimits};
    for (const size_t i : {1, 2})
      table.columns.push_back(
          ColumnOf(i == 1 ? "b" : "a", static_cast<ColumnForm>(choices[i] >> 6), choices[i]));
    const char* const delimiters[] = {",", "\t", "§", "||"};
    CsvReader reader(table, std::vector<std::string>{"b", "a"}, {},
                     {delimiters[choices[0] >> 6], (choices[0] & 2) == 0, (choices[0] & 4) != 0},
                     (choices[0] & 8) != 0);
    return ReadInBlocks(reader, text, size);
  };
  REQUIRE(read(text.size()) == read(1 + text.size() / 7));

  if (const auto header = ReadCsvHeader(text, true, {}); header.ok())
    REQUIRE((*header)->size <= text.size());

  const Buffer padded = Buffer::CopyOf(AsBytes(text));
  const TextValue number = ReadNumber(AsText(padded.bytes()));
  if (number.type != TextValue::kText && number.real == number.real)
    REQUIRE(number.real == std::strtod(text.c_str(), nullptr));
}

}  // namespace tensorwire::fuzz
