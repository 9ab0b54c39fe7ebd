#include "tensorwire/row/row_schema.h"

#include <algorithm>

#include "tensorwire/example/name_table.h"

namespace tensorwire {
namespace {

constexpr std::pair<std::string_view, RowType> kTypes[] = {
    {"int", RowType::kInteger},   {"integer", RowType::kInteger}, {"long", RowType::kLong},
    {"bigint", RowType::kLong},   {"boolean", RowType::kBoolean}, {"float", RowType::kFloat},
    {"real", RowType::kFloat},    {"double", RowType::kDouble},   {"decimal", RowType::kDecimal},
    {"dec", RowType::kDecimal},   {"numeric", RowType::kDecimal}, {"vector", RowType::kVector},
    {"string", RowType::kString}, {"varchar", RowType::kString},  {"char", RowType::kString},
    {"binary", RowType::kBinary}};

class DdlParser {
 public:
  explicit DdlParser(std::string_view text) : rest_(text) {}

  Result<RowSchema> Run() {
    const std::string_view whole = rest_;
    const bool wrapped = Keyword("struct") && Symbol('<');
    if (!wrapped) rest_ = whole;
    RowSchema schema;
    NameTable names;
    do {
      TW_ASSIGN(RowField field, Field());
      if (*names.Intern(field.name) != schema.size())
        return InvalidArgument("the schema has two fields named ", Quoted(field.name))
            .WithFeature(field.name);
      schema.push_back(std::move(field));
    } while (Symbol(','));
    if (wrapped && !Symbol('>')) return Expected("\">\"");
    SkipSpace();
    if (!rest_.empty()) return Expected("a comma");
    return schema;
  }

 private:
  Result<RowField> Field() {
    RowField field;
    const bool quoted = Symbol('`');
    if (quoted ? !QuotedRest('`', field.name) : (field.name = Word()).empty())
      return Expected("a field's name");
    Symbol(':');
    for (; Keyword("array"); ++field.depth) {
      if (!Symbol('<')) return Expected("\"<\"");
    }
    const std::string_view word = Word();
    if (word.empty()) return Expected("a type");
    const auto* type = std::find_if(std::begin(kTypes), std::end(kTypes),
                                    [&](const auto& known) { return SameWord(word, known.first); });
    if (type == std::end(kTypes) || field.depth > (type->second == RowType::kVector ? 0 : 2)) {
      return InvalidArgument("Cannot convert field to unsupported data type ", word,
                             type == std::end(kTypes) ? "" : " within so many arrays", ": ",
                             Quoted(field.name))
          .WithFeature(field.name);
    }
    field.type = type->second;
    if (Symbol('(')) {  // A precision or a length, which a feature cannot keep.
      while (!Word().empty() && Symbol(',')) {
      }
      if (!Symbol(')')) return Expected("\")\"");
    }
    for (int i = 0; i < field.depth; ++i) {
      if (!Symbol('>')) return Expected("\">\"");
    }
    field.nullable = !Keyword("not");
    if (!field.nullable && !Keyword("null")) return Expected("NULL");
    if (std::string comment; Keyword("comment") && !(Symbol('\'') && QuotedRest('\'', comment)))
      return Expected("a comment in quotes");
    return field;
  }

  static bool SameWord(std::string_view word, std::string_view lower) {
    return std::equal(word.begin(), word.end(), lower.begin(), lower.end(),
                      [](char a, char b) { return (a | 0x20) == b; });
  }

  void SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view Word() {
    SkipSpace();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n,:<>()`'"));
    rest_.remove_prefix(word.size());
    return word;
  }

  bool Keyword(std::string_view lower) {
    const std::string_view before = rest_;
    const bool found = SameWord(Word(), lower);
    if (!found) rest_ = before;
    return found;
  }

  bool Symbol(char symbol) {
    SkipSpace();
    const bool found = rest_.starts_with(symbol);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  // Reads up to the closing quote. A doubled one stands for itself.
  bool QuotedRest(char quote, std::string& text) {
    for (size_t end = 0; (end = rest_.find(quote)) != rest_.npos; rest_.remove_prefix(1)) {
      text += rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
      if (!rest_.starts_with(quote)) return true;
      text += quote;
    }
    return false;
  }

  Status Expected(const char* what) {
    SkipSpace();
    return InvalidArgument("the schema should have ", what,
                           rest_.empty() ? " at its end" : " before ",
                           rest_.empty() ? "" : Quoted(rest_));
  }

  std::string_view rest_;
};

}  // namespace

Result<RowSchema> ParseRowSchema(std::string_view ddl) { return DdlParser(ddl).Run(); }

}  // namespace tensorwire
