// Protobuf messages that have no schema, as JSON for people.

#pragma once

#include "tensorwire/detect/field_readings.h"
#include "tensorwire/text/json_values.h"

namespace tensorwire {

// A message for which IsMessage holds, as an object from field numbers to lists of values. A value
// that does not fit its path's reading is shown as bytes. Fails if messages nest too deeply.
Status WriteProtobufTree(Bytes message, const FieldReadings& readings, uint64_t max_depth,
                         JsonWriter& json);

// The rest also serves messages that have one.

// Gives `visit` each run of fields that have one number, in the order of the numbers.
void ForEachNumber(std::span<const WireField> fields,
                   const std::function<void(std::span<const WireField>)>& visit);
// A value as no more than its wire type says.
void WriteUnread(const WireField& field, JsonWriter& json);
Status CheckNesting(uint64_t depth, uint64_t max_depth);

}  // namespace tensorwire
