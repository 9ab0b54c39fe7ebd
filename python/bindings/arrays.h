// The core's arrays and tensors as NumPy's, and back. All of it needs the GIL.

#pragma once

#include "boundary.h"
#include "tensorwire/sparse/sparse_tensor.h"

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL tensorwire_numpy
#ifndef TENSORWIRE_OWNS_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

namespace tensorwire::py {

void ImportNumpy();

// The classes of tensorwire._values.
struct Classes {
  static const Classes& Get();

  nb::handle ragged;
  nb::handle sparse;
  nb::handle feature_list;
};

inline PyArrayObject* AsArray(nb::handle array) {
  return reinterpret_cast<PyArrayObject*>(array.ptr());
}

// A vector of its own, with `count` elements of an int64 or float32 array from `begin`.
nb::object CopyToNumpy(const Array& values, size_t begin, size_t count);
nb::object ToBytesList(const Array& strings, size_t begin, size_t count);

// Numbers stay in their buffer, which lives as long as the array does. Strings become `bytes`
// objects, and bfloat16, which NumPy lacks, becomes float32.
nb::object ToNumpy(const Array& values, Int64Span shape);
nb::object ToNumpy(const Array& values);
// A scalar string is plain `bytes`.
nb::object ToValue(const Tensor& tensor);
nb::object ToValue(const SparseTensor& sparse);
// For a record, where strings of any rank are `bytes` in lists.
nb::object ToRecordValue(const Tensor& tensor);

// `lists` has the offsets and the nulls.
nb::object ToRagged(const Array& lists, nb::handle values);

// These copy. The arrays are in C order and the machine's byte order; objects are `bytes`.
Tensor TensorFrom(nb::handle array);
SparseTensor SparseFrom(nb::handle sparse);

}  // namespace tensorwire::py
