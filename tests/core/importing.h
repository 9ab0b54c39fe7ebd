// What the tests of importers share: their records and their remarks, as text.

#pragma once

#include "support.h"
#include "tensorwire/example/example_parser.h"
#include "tensorwire/table/plan.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::testing {

// As `cat` prints it.
inline std::string LineOf(Bytes record) {
  ExampleParser parser;
  JsonLinesPrinter printer;
  printer.Attach(parser);
  const Buffer copy = Buffer::CopyOf(record);
  if (!parser.Parse(copy.bytes()).ok() || !printer.Add({copy.bytes(), {}}, Payload::kExample).ok())
    return "not an Example\n";
  return TextOf(printer.Finish());
}

// The first of that level, or nothing.
inline std::string RemarkOf(const Decision& decision, Remark::Level level) {
  for (const Remark& remark : decision.remarks) {
    if (remark.level == level) return remark.text + remark.advice;
  }
  return "";
}

inline bool Has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace tensorwire::testing

#define EXPECT_HAS(text, part) EXPECT_PRED2(::tensorwire::testing::Has, text, part)
