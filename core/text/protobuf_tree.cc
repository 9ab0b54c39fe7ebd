#include "tensorwire/text/protobuf_tree.h"

#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

struct TreePrinter {
  void WriteMessage(Bytes message, FieldReadings::Path path, uint64_t depth) {
    if (status.ok()) status = CheckNesting(depth, max_depth);
    if (!status.ok()) return;
    std::vector<WireField> fields;
    for (WireField field; ReadField(message, field);) fields.push_back(field);
    json.Open('{');
    ForEachNumber(fields, [&](std::span<const WireField> same) {
      json.Key(StrCat(same[0].number));
      json.List(same.size(),
                [&](size_t i) { WriteValue(same[i], readings.Below(path, same[i]), depth); });
      json.Comma();
    });
    json.Close('}');
  }

  void WriteValue(const WireField& field, FieldReadings::Path path, uint64_t depth) {
    if (field.type == WireType::kDelimited) {
      const Payload content = readings.ContentOf(path);
      if (content == Payload::kProtobuf && IsMessage(field.body))
        return WriteMessage(field.body, path, depth + 1);
      if (content == Payload::kText || field.body.empty()) return json.String(field.body);
    } else if (readings.IsFloat(path)) {
      if (field.type == WireType::kFixed64) return json.Float(std::bit_cast<double>(field.value));
      return json.Float(std::bit_cast<float>(static_cast<uint32_t>(field.value)));
    }
    WriteUnread(field, json);
  }

  const FieldReadings& readings;
  uint64_t max_depth;
  JsonWriter& json;
  Status status;
};

}  // namespace

Status WriteProtobufTree(Bytes message, const FieldReadings& readings, uint64_t max_depth,
                         JsonWriter& json) {
  TreePrinter printer = {readings, max_depth, json};
  printer.WriteMessage(message, FieldReadings::kTop, 1);
  return std::move(printer.status);
}

void ForEachNumber(std::span<const WireField> fields,
                   const std::function<void(std::span<const WireField>)>& visit) {
  std::vector<WireField> same;
  for (const uint32_t i : SortedOrder(fields.size(), [&](uint32_t a, uint32_t b) {
         return fields[a].number < fields[b].number;
       })) {
    if (!same.empty() && same[0].number != fields[i].number) {
      visit(same);
      same.clear();
    }
    same.push_back(fields[i]);
  }
  if (!same.empty()) visit(same);
}

void WriteUnread(const WireField& field, JsonWriter& json) {
  if (field.type == WireType::kDelimited) return json.Binary(field.body);
  if (field.type == WireType::kVarint)
    return AppendInteger(static_cast<int64_t>(field.value), json.out());
  json.out().Append(
      StrCat("{\"fixed", field.type == WireType::kFixed32 ? 32 : 64, "\":", field.value, "}"));
}

Status CheckNesting(uint64_t depth, uint64_t max_depth) {
  if (depth <= max_depth) return {};
  return Fail(Code::kLimit, "messages nest more deeply than the limit maxDepth of ", max_depth);
}

}  // namespace tensorwire
