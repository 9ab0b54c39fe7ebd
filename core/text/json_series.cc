#include "tensorwire/text/json_series.h"

#include "tensorwire/text/json_access.h"

namespace tensorwire {
namespace {

// A bit of the state, beside what is expected: the member that has the records is being read.
constexpr uint32_t kInMember = 0x100;

Status Cut() { return Fail(Code::kTruncated, "it ends inside a value"); }
Status Invalid(const char* fault) { return Fail(Code::kMalformed, "not valid JSON (", fault, ")"); }

}  // namespace

std::optional<JsonSeries::Expected> JsonSeries::After(char punctuation, Expected expected) const {
  if (punctuation == '[' && expected == (member_ ? kMemberValue : kValue)) return kFirstItem;
  if (punctuation == ']' && (expected == kFirstItem || expected == kCommaAfterItem))
    return member_ ? kCommaAfterMember : kValue;
  if (punctuation == '{' && expected == kValue && member_) return kFirstKey;
  if (punctuation == '}' && (expected == kFirstKey || expected == kCommaAfterMember)) return kValue;
  if (punctuation == ',' && expected == kCommaAfterItem) return kItem;
  if (punctuation == ',' && expected == kCommaAfterMember) return kKey;
  if (punctuation == ':' && expected == kColon) return kMemberValue;
  return std::nullopt;
}

Result<char*> JsonSeries::Parse(char*& at, char* end, bool is_last) {
  // yyjson would overwrite the character after a bare number, so that is put back.
  char* after_number = at;
  while (after_number != end && std::strchr("{[\",]} \t\r\n", *after_number) == nullptr)
    ++after_number;
  if (after_number == end && !is_last) return nullptr;
  const char following = *after_number;
  const ParsedJson parsed = parser_.Parse(at, end - at);
  if (after_number != at) *after_number = following;

  record_ = parsed.value;
  if (record_ != nullptr) return at + parsed.size;
  if (parsed.is_too_large) {
    return Fail(Code::kLimit, "the row has more than ", parser_.most_values(),
                " values, which is one for each 64 bytes of the limit maxRecordBytes");
  }
  // Where the text stops inside a pair of \u escapes, the parser does not see that it is cut.
  constexpr size_t kLongestEscape = 12;
  if (!is_last && (parsed.is_cut || end - at - parsed.size <= kLongestEscape)) return nullptr;
  if (parsed.is_cut) return Cut();
  at += parsed.size;
  return Invalid(parsed.fault);
}

Result<char*> JsonSeries::Next(char*& at, char* end, bool is_last, uint32_t& state) {
  for (;;) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') ++at;
    const auto expected = static_cast<Expected>(state & ~kInMember);
    const auto expect = [&](Expected next) { state = (state & kInMember) | next; };
    if (at == end) return is_last && expected != kValue ? Result<char*>(Cut()) : nullptr;
    if (const std::optional<Expected> next = After(*at, expected)) {
      expect(*next);
      ++at;
      continue;
    }
    if (expected == kValue && *at == '`') {
      return Fail(
          Code::kMalformed,
          "this is the fence of a Markdown code block; remove the lines that begin with ```");
    }
    if (expected == kValue && member_) return Fail(Code::kMalformed, "it is not a JSON object");
    const bool is_key = expected == kFirstKey || expected == kKey;
    if (expected == kColon || expected == kCommaAfterItem || expected == kCommaAfterMember ||
        (is_key && *at != '"'))
      return Invalid("unexpected character");

    TW_ASSIGN(char* const value_end, Parse(at, end, is_last));
    if (value_end == nullptr || expected == kValue) return value_end;
    if (is_key) {
      state = kColon | (TextOf(record_) == member_ ? kInMember : 0);
    } else if (expected == kMemberValue) {
      expect(kCommaAfterMember);
    } else {
      expect(kCommaAfterItem);
      if (!member_ || (state & kInMember) != 0) return value_end;
    }
    at = value_end;
  }
}

}  // namespace tensorwire
