#include "tensorwire/table/inferred_columns.h"

#include "tensorwire/example/name_table.h"

namespace tensorwire {
namespace {

constexpr const char* kGroups[] = {"features", "featureLists"};

Status TwoKinds(const JsonValue& schema, const JsonValue& feature) {
  std::vector<std::string> kinds;
  for (const JsonValue& use : feature["kinds"].items()) kinds.push_back(use["kind"].text());
  const JsonValue& second = feature["kinds"].items()[1];
  const std::string& name = feature["name"].text();
  Error error = {.code = Code::kMismatch,
                 .message = StrCat("feature ", Quoted(name), " is ", JoinedNames(kinds, " and "),
                                   ", and a field has one type"),
                 .record = second["record"].integer(),
                 .feature = name};
  const std::span<const JsonValue> files = schema["files"].items();
  for (uint32_t i = 0; i < files.size() && !error.file; ++i) {
    if (files[i]["file"].text() == second["file"].text()) error.file = i;
  }
  return Status(std::move(error));
}

RowField FieldFor(const JsonValue& feature, bool is_list) {
  const std::string& kind = feature["kind"].text();
  const JsonValue& length = feature["length"];
  const bool is_single = length.is(JsonValue::Type::kNull) ||
                         (length["min"].integer() == 1 && length["max"].integer() == 1);
  return {feature["name"].text(),
          kind == "int64"                                  ? RowType::kLong
          : kind == "float"                                ? RowType::kFloat
          : kind.empty() || feature["text"].integer() != 0 ? RowType::kString
                                                           : RowType::kBinary,
          is_list     ? 2
          : is_single ? 0
                      : 1};
}

}  // namespace

Result<RowSchema> InferredColumns(const JsonValue& schema, std::span<const std::string> left_out) {
  const std::string& payload = schema["payload"].text();
  const std::string& message = schema["message"].text();
  if (!payload.empty() && !payload.ends_with("Example") && message != "ExampleListWithContext") {
    if (message.empty())
      return Fail(Code::kMismatch, "the records are ", payload, ", not Examples");
    return Fail(Code::kMismatch, "the records are ", message, " messages, not Examples; --message ",
                message, " reads them");
  }
  NameTable unwanted;
  for (const std::string& name : left_out) static_cast<void>(unwanted.Intern(name));
  RowSchema fields;
  for (const char* group : kGroups) {
    for (const JsonValue& feature : schema[group].items()) {
      if (unwanted.Find(feature["name"].text())) continue;
      if (feature["kinds"].items().size() > 1) return TwoKinds(schema, feature);
      fields.push_back(FieldFor(feature, group != kGroups[0]));
    }
  }
  return fields;
}

Status CheckTableSize(const JsonValue& schema, const Limits& limits) {
  constexpr uint64_t kMostColumnsOfAnyTable = 4096;
  uint64_t columns = 0;
  uint64_t filled = 0;
  for (const char* group : kGroups) {
    columns += schema[group].items().size();
    for (const JsonValue& feature : schema[group].items()) filled += feature["present"].integer();
  }
  const uint64_t cells = columns * schema["records"].integer();
  if (columns <= kMostColumnsOfAnyTable || cells <= limits.max_implied_elements ||
      filled >= cells / 100)
    return {};
  return Fail(Code::kLimit, "a table of ", Grouped(columns), " columns would have ",
              Grouped(cells - filled), " nulls for ", Grouped(filled),
              " values, over the limit maxImpliedElements; choose --features, or use JSON Lines");
}

}  // namespace tensorwire
