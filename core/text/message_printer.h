// Protobuf messages of a type that is known only at run time, as JSON for people. Protobuf-lite has
// no reflection, so the caller gives the types as a table. docs/messages.md has the form.

#pragma once

#include <vector>

#include "tensorwire/text/json_values.h"

namespace tensorwire {

// The numbers are descriptor.proto's.
enum class FieldType : uint8_t {
  kDouble = 1,
  kFloat,
  kInt64,
  kUint64,
  kInt32,
  kFixed64,
  kFixed32,
  kBool,
  kString,
  kGroup,  // Not read.
  kMessage,
  kBytes,
  kUint32,
  kEnum,
  kSfixed32,
  kSfixed64,
  kSint32,
  kSint64,
};

// Or a value of an enum, which has only the first two.
struct MessageField {
  int32_t number = 0;
  std::string name;
  FieldType type = FieldType::kBytes;
  bool repeated = false;
  uint32_t target = 0;  // The position of its message or enum in the table.
  uint32_t oneof = 0;   // Counted from 1 in its message, if it is in one.
};

struct MessageType {
  enum class Form : uint8_t {
    kPlain,
    kMapEntry,  // Its two fields are the key and the value.
    kWrapper,   // Shown as the one field that is set, as the layers of an Example are.
    kTensor,    // A TensorProto, shown decoded where we know its dtype.
  };

  std::string name;
  Form form = Form::kPlain;
  std::vector<MessageField> fields;  // In the order of their numbers.
};

// Reads the message as the first of `types`, by protobuf's rules: the last value of a single field
// counts, messages merge, and lists may be packed. Fields that the type lacks are shown by number.
Status WriteMessage(Bytes message, std::span<const MessageType> types, const Limits& limits,
                    JsonWriter& json);

}  // namespace tensorwire
