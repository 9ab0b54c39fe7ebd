// The Spark SQL schemas that can be stored as Examples.

#pragma once

#include "tensorwire/base/status.h"
#include "tensorwire/example/example_view.h"

namespace tensorwire {

enum class RowType : uint8_t {
  kInteger,
  kLong,
  kBoolean,
  kFloat,
  kDouble,
  kDecimal,
  kVector,
  kString,
  kBinary
};

struct RowField {
  Kind kind() const {
    return type <= RowType::kBoolean  ? Kind::kInt64
           : type <= RowType::kVector ? Kind::kFloat
                                      : Kind::kBytes;
  }
  bool is_feature_list() const { return depth == 2; }
  bool is_scalar() const { return depth == 0 && type != RowType::kVector; }

  std::string name;
  RowType type = RowType::kLong;
  int depth = 0;  // How many arrays are around the type: up to two, and none around a vector.
  bool nullable = true;
  bool is_unsigned = false;  // For an export: a BIGINT that has the bits of a uint64.
};

using RowSchema = std::vector<RowField>;

// Reads Spark's DDL, such as "id BIGINT NOT NULL, `a/b` ARRAY<STRING>", or "struct<id:long>". It
// also knows VECTOR, for Spark ML's vectors. A type that cannot be stored is an error.
Result<RowSchema> ParseRowSchema(std::string_view ddl);

}  // namespace tensorwire
