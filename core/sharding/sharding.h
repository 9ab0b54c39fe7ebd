// TensorFlow's sharding configs, and its two ways of putting a size in a bucket.
//
// A config is float32: either one fraction in (0, 1], or a matrix whose rows are thresholds
// followed by such a fraction.

#pragma once

#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

// Two thresholds a row.
Status ValidateSparseMatrixShardingConfig(const Tensor& config);
// One threshold a row.
Status ValidateScalarQuantityShardingConfig(const Tensor& config);

// The fraction of the first row whose thresholds are all at most the key's parts, compared as
// float32. The last row is the fallback. The key has a part for each threshold.
Result<float> FindConfigValueForKey(const Tensor& config, Int64Span key);

// The first number of the value's bucket, among 1 to size, size + 1 to 2 size, and so on.
Result<int64_t> GetLinearBucket(int64_t value, int64_t size);

// The first number of the value's bucket, among 1, 2 to size, size + 1 to size^2, and so on.
Result<int64_t> GetPowerBucket(int64_t value, int64_t size);

}  // namespace tensorwire
