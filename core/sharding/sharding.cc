#include "tensorwire/sharding/sharding.h"

#include <algorithm>

namespace tensorwire {
namespace {

bool IsFraction(float value) { return value > 0 && value <= 1; }

std::string Show(float value) {
  ByteBuffer text;
  AppendFloat(value, text);
  const std::string_view digits = AsText(text.bytes());
  return std::string(digits.substr(0, digits.size() - (digits.ends_with(".0") ? 2 : 0)));
}

Status CheckShape(const Tensor& config, size_t columns) {
  if (config.dtype != DType::kFloat32) {
    return InvalidArgument("Expected config to be float32 but instead found ",
                           Info(config.dtype).name);
  }
  if (config.rank() == 0) return {};
  if (config.rank() != 2) {
    return InvalidArgument(
        "Expected config to be either scalar or matrix but instead found tensor of rank ",
        config.rank());
  }
  if (config.shape[1] == static_cast<int64_t>(columns)) return {};
  return InvalidArgument("Expected config matrix to have dim(1) = ", columns, " but instead found ",
                         config.shape[1]);
}

Status Validate(const Tensor& config, size_t columns) {
  TW_TRY(CheckShape(config, columns));
  const std::span<const float> values = config.values.values.as<float>();
  if (config.rank() == 0) {
    if (IsFraction(values[0])) return {};
    return InvalidArgument("Expected config to be in range (0, 1] but instead found ",
                           Show(values[0]));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const bool last = i % columns == columns - 1;
    if (last ? IsFraction(values[i]) : !(values[i] < 0)) continue;
    return InvalidArgument(last               ? "Last"
                           : i % columns == 0 ? "First"
                                              : "Second",
                           " column of fraction_rows_per_thread_config should have ",
                           last ? "values in the range (0, 1]" : "non-negative values",
                           " but found ", Show(values[i]), " in row ", i / columns);
  }
  return {};
}

Status CheckBucket(int64_t value, int64_t least_value, int64_t size) {
  if (value >= least_value && size >= 1) return {};
  return InvalidArgument("Expected a value of at least ", least_value,
                         " and a size of at least 1 but instead found ", value, " and ", size);
}

}  // namespace

Status ValidateSparseMatrixShardingConfig(const Tensor& config) { return Validate(config, 3); }

Status ValidateScalarQuantityShardingConfig(const Tensor& config) { return Validate(config, 2); }

Result<float> FindConfigValueForKey(const Tensor& config, Int64Span key) {
  TW_TRY(CheckShape(config, key.size() + 1));
  std::span<const float> rows = config.values.values.as<float>();
  if (rows.empty()) return InvalidArgument("Expected config matrix to have at least one row");
  const auto reaches = [](int64_t part, float threshold) {
    return static_cast<float>(part) >= threshold;
  };
  for (; rows.size() > key.size() + 1; rows = rows.subspan(key.size() + 1)) {
    if (std::equal(key.begin(), key.end(), rows.begin(), reaches)) return rows[key.size()];
  }
  return rows.back();
}

Result<int64_t> GetLinearBucket(int64_t value, int64_t size) {
  TW_TRY(CheckBucket(value, 0, size));
  return value == 0 ? 1 - size : (value - 1) / size * size + 1;
}

Result<int64_t> GetPowerBucket(int64_t value, int64_t size) {
  TW_TRY(CheckBucket(value, 1, size));
  if (value == 1 || size == 1) return 1;
  int64_t power = 1;
  while (power <= (value - 1) / size) power *= size;
  return power + 1;
}

}  // namespace tensorwire
