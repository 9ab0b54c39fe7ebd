// JSON: three bytes choose the options and the columns' types, and the rest is the text. Where the
// blocks end must not matter.

#include "tensorwire/text/json_reader.h"
#include "text_table.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view input) {
  if (input.size() < 3 || !IsUtf8(AsBytes(input.substr(3)))) return;
  const Bytes choices = AsBytes(input);
  const std::string_view text = input.substr(3);
  const auto read = [&](size_t size) {
    TextTable table = {
        {ColumnOf("o", ColumnForm::kObject, 0), ColumnOf("o/o", ColumnForm::kObject, 0),
         ColumnOf("o/a", ColumnForm::kValues, choices[1]),
         ColumnOf("o/o/a", ColumnForm::kValues, choices[2]),
         ColumnOf("a", ColumnForm::kValues, choices[1]),
         ColumnOf("b", ColumnForm::kValues, choices[2])},
        Message::kSequenceExample,
        {},
        (choices[0] & 1) != 0,
        kLimits};
    for (const size_t member : {1, 2, 3}) table.columns[member].has_parent = true;
    table.columns[3].parent = 1;
    JsonReadOptions options;
    if ((choices[0] & 2) != 0) options.form = JsonForm::kProto;
    if ((choices[0] & 4) != 0) options.member = "m";
    JsonReader reader(table, options);
    // In protobuf's form, a record may be a string of base64.
    return ReadInBlocks(reader, text, size, options.form == JsonForm::kProto);
  };
  REQUIRE(read(text.size()) == read(1 + text.size() / 7));
}

}  // namespace tensorwire::fuzz
