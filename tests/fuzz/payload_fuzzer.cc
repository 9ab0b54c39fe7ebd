// Payload detection, the protobuf tree, stored tensors and summaries: each record that is taken
// gives one line of UTF-8.

#include <algorithm>

#include "fuzz.h"
#include "tensorwire/example/summarizer.h"
#include "tensorwire/json/json_lines.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view input) {
  const std::vector<Buffer> records = Pieces(input);
  const ParseOptions parse = {.limits = kLimits};
  for (const JsonOptions& options : {JsonOptions{.tensors = true, .parse = parse},
                                     JsonOptions{.proto_json = true, .parse = parse},
                                     JsonOptions{.abbreviate = true, .parse = parse},
                                     JsonOptions{.payload = Payload::kProtobuf, .parse = parse}}) {
    JsonLinesPrinter printer(options);
    const size_t taken = Feed(printer, records);
    const Buffer json = printer.Finish();
    const Bytes lines = json.bytes();
    REQUIRE(IsUtf8(lines));
    REQUIRE(static_cast<size_t>(std::count(lines.begin(), lines.end(), '\n')) == taken);
  }
  Summarizer summarizer({}, parse);
  const size_t taken = Feed(summarizer, records);
  REQUIRE(summarizer.summary().records == taken);
}

}  // namespace tensorwire::fuzz
