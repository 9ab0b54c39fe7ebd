#include "tensorwire/dataset/class_names.h"

#include <algorithm>

#include "tensorwire/base/nearest.h"
#include "tensorwire/query/expression.h"
#include "tensorwire/query/tokens.h"

namespace tensorwire {
namespace {

using NodeType = ExpressionNode::Type;

struct Renaming {
  Status Replace(const Literal& literal, const DeclaredTensor& feature) {
    if (literal.number) return {};
    const auto found = std::ranges::find(feature.classes, literal.text);
    if (found != feature.classes.end()) {
      numbers[literal.token] =
          StrCat(" ", static_cast<uint64_t>(found - feature.classes.begin()), " ");
      return {};
    }
    const std::optional<std::string> meant = NearestName(literal.text, feature.classes);
    return Fail(Code::kMismatch, Quoted(feature.name), " has no class named ", Quoted(literal.text),
                meant ? StrCat("; did you mean ", Quoted(*meant), "?") : "");
  }

  Status Visit(const ExpressionNode& node) {
    for (const ExpressionNode& child : node.children) {
      TW_TRY(Visit(child));
      if (child.type != NodeType::kValues ||
          (node.type != NodeType::kEqual && node.type != NodeType::kIn))
        continue;
      const auto feature = std::ranges::find(declared, names[child.name], &DeclaredTensor::name);
      if (feature == declared.end() || feature->classes.empty()) continue;
      for (const Literal& choice : node.literals) TW_TRY(Replace(choice, *feature));
      for (const ExpressionNode& other : node.children) {
        if (other.type == NodeType::kLiteral) TW_TRY(Replace(other.literals[0], *feature));
      }
    }
    return {};
  }

  std::span<const DeclaredTensor> declared;
  const NameTable& names;
  std::vector<std::string> numbers;  // By token; empty for one that stays.
};

}  // namespace

Result<std::string> WithClassNumbers(std::string_view expression,
                                     std::span<const DeclaredTensor> declared,
                                     const Limits& limits) {
  TW_ASSIGN(const Expression parsed, ParseExpression(expression, limits));
  TW_ASSIGN(const std::vector<Token> tokens, Tokenize(expression));
  Renaming renaming = {declared, parsed.names, std::vector<std::string>(tokens.size())};
  TW_TRY(renaming.Visit(parsed.root));
  std::string text;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string& number = renaming.numbers[i];
    text += number.empty()
                ? expression.substr(tokens[i].begin, tokens[i + 1].begin - tokens[i].begin)
                : number;
  }
  return text;
}

}  // namespace tensorwire
