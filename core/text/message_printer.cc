#include "tensorwire/text/message_printer.h"

#include <algorithm>

#include "tensorwire/base/sort.h"
#include "tensorwire/tensor/tensor_reader.h"
#include "tensorwire/text/json_tensors.h"
#include "tensorwire/text/protobuf_tree.h"

namespace tensorwire {
namespace {

using Form = MessageType::Form;
using Values = std::span<const WireField>;

WireType WireTypeOf(FieldType type) {
  switch (type) {
    case FieldType::kDouble:
    case FieldType::kFixed64:
    case FieldType::kSfixed64:
      return WireType::kFixed64;
    case FieldType::kFloat:
    case FieldType::kFixed32:
    case FieldType::kSfixed32:
      return WireType::kFixed32;
    case FieldType::kString:
    case FieldType::kMessage:
    case FieldType::kBytes:
      return WireType::kDelimited;
    default:
      return WireType::kVarint;
  }
}

const MessageField* FieldOf(const MessageType& type, int64_t number) {
  const auto at =
      std::partition_point(type.fields.begin(), type.fields.end(),
                           [&](const MessageField& field) { return field.number < number; });
  return at != type.fields.end() && at->number == number ? &*at : nullptr;
}

// Appends the numbers of a packed list, as if each had come by itself.
bool Unpack(const WireField& list, WireType type, std::vector<WireField>& values) {
  const uint8_t* const end = list.body.data() + list.body.size();
  for (const uint8_t* at = list.body.data(); at != end;) {
    WireField& value = values.emplace_back(WireField{list.number, type});
    const ptrdiff_t size = type == WireType::kFixed32 ? 4 : 8;
    if (type == WireType::kVarint ? !ReadVarint(at, end, value.value) : end - at < size)
      return false;
    if (type != WireType::kVarint) std::memcpy(&value.value, std::exchange(at, at + size), size);
  }
  return true;
}

struct Fields {
  std::vector<WireField> known;
  std::vector<WireField> unknown;  // Or of another wire type than the schema says.
};

class MessagePrinter {
 public:
  MessagePrinter(std::span<const MessageType> types, const Limits& limits, JsonWriter& json)
      : types_(types), budget_(limits), json_(json) {}

  Status Print(Bytes message) {
    const WireField whole = {.body = message};
    WriteObject(types_[0], {&whole, 1});
    return std::move(status_);
  }

 private:
  // The bodies of `parts` are together one message.
  Fields Read(const MessageType& type, Values parts) {
    Fields fields;
    for (const WireField& part : parts) {
      for (Bytes rest = part.body; !rest.empty() && status_.ok();) {
        WireField value;
        if (!ReadField(rest, value) || !Add(type, value, fields))
          status_ = Fail(Code::kMalformed, "Error parsing message with type '", type.name, "'");
      }
    }
    DropReplaced(type, fields.known);
    return fields;
  }

  static bool Add(const MessageType& type, const WireField& value, Fields& fields) {
    const MessageField* field = FieldOf(type, value.number);
    const bool fits = field != nullptr && value.type == WireTypeOf(field->type);
    if (!fits && field != nullptr && field->repeated && value.type == WireType::kDelimited)
      return Unpack(value, WireTypeOf(field->type), fields.known);
    (fits ? fields.known : fields.unknown).push_back(value);
    return true;
  }

  // A member of a oneof clears all that the others had before it, and they what it had.
  static void DropReplaced(const MessageType& type, std::vector<WireField>& values) {
    constexpr uint32_t kClosed = UINT32_MAX;
    std::vector<uint32_t> last_member;
    for (size_t i = values.size(); i-- > 0;) {
      const uint32_t oneof = FieldOf(type, values[i].number)->oneof;
      if (oneof == 0) continue;
      if (last_member.size() <= oneof) last_member.resize(oneof + 1);
      uint32_t& member = last_member[oneof];
      member = member == 0 || member == values[i].number ? values[i].number : kClosed;
      if (member == kClosed) values[i].number = 0;
    }
    std::erase_if(values, [](const WireField& value) { return value.number == 0; });
  }

  void WriteObject(const MessageType& type, Values parts) {
    if (status_.ok()) status_ = CheckNesting(depth_ + 1, budget_.limits().max_depth);
    if (!status_.ok()) return;
    if (type.form == Form::kTensor && parts.size() == 1 && WriteTensor(parts[0].body)) return;
    const Fields fields = Read(type, parts);
    ++depth_;
    if (type.form != Form::kWrapper || !fields.unknown.empty()) {
      WriteFields(type, fields);
    } else if (!fields.known.empty()) {
      WriteField(*FieldOf(type, fields.known[0].number), fields.known);
    } else if (type.fields.size() == 1) {
      WriteField(type.fields[0], {});
    } else {
      json_.out().Append("null");
    }
    --depth_;
  }

  bool WriteTensor(Bytes bytes) {
    TensorReader reader;
    if (!reader.Parse(bytes)) return false;
    Status status = reader.Check(budget_);
    Result<Tensor> tensor = status.ok() ? reader.ToTensor(budget_) : std::move(status);
    if (tensor.ok()) WriteDenseTensor(*tensor, json_);
    if (tensor.ok() || tensor.error().code != Code::kLimit) return tensor.ok();
    status_ = std::move(tensor).status();
    return true;
  }

  void WriteFields(const MessageType& type, const Fields& fields) {
    json_.Open('{');
    ForEachNumber(fields.known, [&](Values values) {
      const MessageField& field = *FieldOf(type, values[0].number);
      json_.Key(field.name);
      WriteField(field, values);
      json_.Comma();
    });
    ForEachNumber(fields.unknown, [&](Values values) {
      json_.Key(StrCat(values[0].number));
      json_.List(values.size(), [&](size_t i) { WriteUnread(values[i], json_); });
      json_.Comma();
    });
    json_.Close('}');
  }

  // With no values, it has its default.
  void WriteField(const MessageField& field, Values values) {
    const bool is_message = field.type == FieldType::kMessage;
    if (!field.repeated) {
      if (is_message) return WriteObject(types_[field.target], values);
      return WriteScalar(field, values.empty() ? WireField() : values.back());
    }
    if (is_message && types_[field.target].form == Form::kMapEntry)
      return WriteMap(types_[field.target], values);
    json_.List(values.size(), [&](size_t i) {
      is_message ? WriteObject(types_[field.target], values.subspan(i, 1))
                 : WriteScalar(field, values[i]);
    });
  }

  // In the order of the keys' text, since writers give the entries in any.
  void WriteMap(const MessageType& type, Values entries) {
    std::vector<std::string> keys;
    std::vector<Fields> values;
    for (size_t i = 0; i < entries.size(); ++i) {
      WireField key;
      values.emplace_back();
      for (const WireField& part : Read(type, entries.subspan(i, 1)).known)
        part.number == 1 ? static_cast<void>(key = part) : values[i].known.push_back(part);
      keys.push_back(KeyText(type.fields[0], key));
    }
    const std::vector<uint32_t> order =
        SortedOrder(keys.size(), [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
    json_.Open('{');
    for (size_t i = 0; i < order.size(); ++i) {
      if (i + 1 < order.size() && keys[order[i]] == keys[order[i + 1]]) continue;
      json_.Key(keys[order[i]]);
      WriteField(type.fields[1], values[order[i]].known);
      json_.Comma();
    }
    json_.Close('}');
  }

  std::string KeyText(const MessageField& field, const WireField& key) {
    if (field.type == FieldType::kString) {
      if (IsUtf8(key.body)) return std::string(AsText(key.body));
      if (status_.ok()) status_ = Fail(Code::kMalformed, "the key of a map is not UTF-8");
      return "";
    }
    JsonWriter text;
    MessagePrinter(types_, budget_.limits(), text).WriteScalar(field, key);
    return std::string(AsText(text.out().bytes()));
  }

  void WriteScalar(const MessageField& field, const WireField& wire) {
    uint64_t value = wire.value;
    switch (field.type) {
      case FieldType::kString:
        return json_.String(wire.body);
      case FieldType::kBytes:
        return json_.Binary(wire.body);
      case FieldType::kDouble:
        return json_.Float(std::bit_cast<double>(value));
      case FieldType::kFloat:
        return json_.Float(std::bit_cast<float>(static_cast<uint32_t>(value)));
      case FieldType::kBool:
        return json_.out().Append(value != 0 ? "true" : "false");
      case FieldType::kUint32:
      case FieldType::kFixed32:
        return AppendInteger(value & UINT32_MAX, json_.out());
      case FieldType::kUint64:
      case FieldType::kFixed64:
        return AppendInteger(value, json_.out());
      case FieldType::kSint32:
      case FieldType::kSint64:
        if (field.type == FieldType::kSint32) value &= UINT32_MAX;
        return AppendInteger(static_cast<int64_t>(value >> 1 ^ -(value & 1)), json_.out());
      case FieldType::kInt64:
      case FieldType::kSfixed64:
        return AppendInteger(static_cast<int64_t>(value), json_.out());
      default:
        break;
    }
    const int64_t number = static_cast<int32_t>(value);
    const MessageField* named =
        field.type == FieldType::kEnum ? FieldOf(types_[field.target], number) : nullptr;
    named != nullptr ? AppendJsonString(named->name, json_.out())
                     : AppendInteger(number, json_.out());
  }

  std::span<const MessageType> types_;
  Budget budget_;
  JsonWriter& json_;
  uint64_t depth_ = 0;
  Status status_;  // After a failure, what is written no longer matters.
};

}  // namespace

Status WriteMessage(Bytes message, std::span<const MessageType> types, const Limits& limits,
                    JsonWriter& json) {
  return MessagePrinter(types, limits, json).Print(message);
}

}  // namespace tensorwire
