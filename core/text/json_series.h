// Finds the records in JSON text that arrives in blocks, without holding more than one. They are
// values one after another, or the items of an array.

#pragma once

#include "tensorwire/base/status.h"
#include "tensorwire/text/json_parser.h"

namespace tensorwire {

class JsonSeries {
 public:
  // With `member`, the text is an object, and the records are the items of the array of that name.
  JsonSeries(std::optional<std::string> member, const Limits& limits)
      : member_(std::move(member)), parser_(limits) {}

  // As TableReader::NextRow. The state is 0 between top-level values.
  Result<char*> Next(char*& at, char* end, bool is_last, uint32_t& state);
  Json record() const { return record_; }

 private:
  enum Expected : uint8_t {
    kValue,
    kFirstItem,
    kItem,
    kCommaAfterItem,
    kFirstKey,
    kKey,
    kColon,
    kMemberValue,
    kCommaAfterMember,
  };

  // What is expected after this character, if it is punctuation that may come now.
  std::optional<Expected> After(char punctuation, Expected expected) const;
  // Returns the end of the value, or null if the text ends first.
  Result<char*> Parse(char*& at, char* end, bool is_last);

  std::optional<std::string> member_;
  JsonParser parser_;
  Json record_ = nullptr;
};

}  // namespace tensorwire
