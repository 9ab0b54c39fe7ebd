#define TENSORWIRE_OWNS_NUMPY_API
#include "arrays.h"

#include "tensorwire/array/builder.h"
#include "tensorwire/tensor/elements.h"

namespace tensorwire::py {
namespace {

int TypeNumberOf(DType dtype) {
  const DTypeInfo& info = Info(dtype);
  const int by_size = std::countr_zero(info.size);
  switch (info.family) {
    case Family::kSigned:
      return std::array{NPY_INT8, NPY_INT16, NPY_INT32, NPY_INT64}[by_size];
    case Family::kUnsigned:
      return std::array{NPY_UINT8, NPY_UINT16, NPY_UINT32, NPY_UINT64}[by_size];
    case Family::kBool:
      return NPY_BOOL;
    case Family::kHalf:
      return NPY_HALF;
    case Family::kFloat:
      return dtype == DType::kFloat32 ? NPY_FLOAT32 : NPY_FLOAT64;
    case Family::kComplex:
      return dtype == DType::kComplex64 ? NPY_COMPLEX64 : NPY_COMPLEX128;
    default:
      return NPY_OBJECT;
  }
}

// With no `data` it has memory of its own.
nb::object NewArray(int type, Int64Span shape, const void* data = nullptr) {
  static_assert(sizeof(npy_intp) == sizeof(int64_t));
  PyObject* const array = PyArray_NewFromDescr(
      &PyArray_Type, PyArray_DescrFromType(type), static_cast<int>(shape.size()),
      reinterpret_cast<const npy_intp*>(shape.data()), nullptr, const_cast<void*>(data),
      data != nullptr ? NPY_ARRAY_CARRAY : 0, nullptr);
  if (array == nullptr && PyErr_ExceptionMatches(PyExc_ValueError) != 0) {
    PyErr_Clear();
    Require(Fail(Code::kLimit, "NumPy has no arrays of the shape ", ListText(shape)));
  }
  return Owned(array);
}

void FillWithBytes(const Array& strings, size_t begin, size_t count, PyObject** items) {
  const int32_t* const offsets = strings.offsets.as<int32_t>().data() + begin;
  const auto* const bytes = reinterpret_cast<const char*>(strings.values.data());
  for (size_t i = 0; i < count; ++i) {
    items[i] = PyBytes_FromStringAndSize(bytes + offsets[i], offsets[i + 1] - offsets[i]);
    if (items[i] == nullptr) throw nb::python_error();
  }
}

}  // namespace

void ImportNumpy() {
  if (_import_array() != 0) throw nb::python_error();
}

const Classes& Classes::Get() {
  // No static initializer, whose lock could deadlock with the GIL.
  static Classes classes;
  if (!classes.feature_list.is_valid()) {
    const nb::module_ values = nb::module_::import_("tensorwire._values");
    const auto kept = [&](const char* name) { return nb::object(values.attr(name)).release(); };
    classes = {kept("Ragged"), kept("SparseTensor"), kept("FeatureList")};
  }
  return classes;
}

nb::object CopyToNumpy(const Array& values, size_t begin, size_t count) {
  const bool is_float = values.dtype == DType::kFloat32;
  const size_t size = is_float ? sizeof(float) : sizeof(int64_t);
  const auto length = static_cast<int64_t>(count);
  nb::object array = NewArray(is_float ? NPY_FLOAT32 : NPY_INT64, {&length, 1});
  std::memcpy(PyArray_DATA(AsArray(array)), values.values.data() + begin * size, count * size);
  return array;
}

nb::object ToBytesList(const Array& strings, size_t begin, size_t count) {
  nb::object list = Owned(PyList_New(static_cast<Py_ssize_t>(count)));
  FillWithBytes(strings, begin, count, PySequence_Fast_ITEMS(list.ptr()));
  return list;
}

nb::object ToNumpy(const Array& values, Int64Span shape) {
  if (values.dtype == DType::kBfloat16) return ToNumpy(WithoutBfloat16(values), shape);
  if (values.layout == Layout::kBinary) {
    // A new array of objects is all null pointers, so nothing is replaced.
    nb::object array = NewArray(NPY_OBJECT, shape);
    FillWithBytes(values, 0, PyArray_SIZE(AsArray(array)),
                  static_cast<PyObject**>(PyArray_DATA(AsArray(array))));
    return array;
  }
  constexpr size_t kWorthSharing = 512;
  const Bytes bytes = values.values.bytes();
  if (bytes.size() < kWorthSharing) {
    nb::object array = NewArray(TypeNumberOf(values.dtype), shape);
    Copy(bytes.first(PyArray_NBYTES(AsArray(array))),
         static_cast<uint8_t*>(PyArray_DATA(AsArray(array))));
    return array;
  }
  nb::object array = NewArray(TypeNumberOf(values.dtype), shape, bytes.data());
  nb::capsule owner(new Buffer(values.values),
                    [](void* buffer) noexcept { delete static_cast<Buffer*>(buffer); });
  if (PyArray_SetBaseObject(AsArray(array), owner.release().ptr()) != 0) throw nb::python_error();
  return array;
}

nb::object ToNumpy(const Array& values) {
  const auto length = static_cast<int64_t>(values.length);
  return ToNumpy(values, {&length, 1});
}

nb::object ToValue(const Tensor& tensor) {
  if (tensor.dtype == DType::kVariant)
    Require(Fail(Code::kMismatch, "it is a tensor of variants, which NumPy has no dtype for"));
  if (tensor.dtype == DType::kString && tensor.rank() == 0)
    return ToBytes(tensor.values.BytesAt(0));
  return ToNumpy(tensor.values, tensor.shape);
}

nb::object ToValue(const SparseTensor& sparse) {
  return Classes::Get().sparse(ToValue(sparse.indices), ToValue(sparse.values),
                               ToValue(sparse.dense_shape));
}

nb::object ToRecordValue(const Tensor& tensor) {
  if (tensor.dtype != DType::kString || tensor.rank() == 0) return ToValue(tensor);
  return tensor.rank() == 1 ? ToBytesList(tensor.values, 0, tensor.size())
                            : ToValue(tensor).attr("tolist")();
}

nb::object ToRagged(const Array& lists, nb::handle values) {
  nb::object present = nb::none();
  if (!lists.validity.empty()) {
    const auto length = static_cast<int64_t>(lists.length);
    present = NewArray(NPY_BOOL, {&length, 1});
    auto* const flags = static_cast<uint8_t*>(PyArray_DATA(AsArray(present)));
    const uint8_t* const bits = lists.validity.data();
    for (int64_t row = 0; row < length; ++row) flags[row] = bits[row >> 3] >> (row & 7) & 1;
  }
  return Classes::Get().ragged(values, ToNumpy(Array::Primitive(DType::kInt32, lists.offsets)),
                               present);
}

Tensor TensorFrom(nb::handle given) {
  PyArrayObject* const array = AsArray(given);
  if (!PyArray_Check(given.ptr()) || !PyArray_ISCARRAY_RO(array))
    throw nb::type_error("an array in C order is needed");
  Shape shape(PyArray_DIMS(array), PyArray_DIMS(array) + PyArray_NDIM(array));
  if (PyArray_TYPE(array) == NPY_OBJECT) {
    ValuesBuilder strings;
    for (PyObject* item :
         std::span(static_cast<PyObject**>(PyArray_DATA(array)), PyArray_SIZE(array))) {
      if (strings.byte_size() + BytesOf(item).size() > kMaxOffset)
        Require(Fail(Code::kLimit, "an array of strings cannot hold more than 2 GiB"));
      strings.AddString(BytesOf(item));
    }
    return {std::move(shape), strings.Finish(DType::kString)};
  }
  const auto name = nb::cast<std::string>(given.attr("dtype").attr("name"));
  const std::optional<DType> dtype = DTypeNamed(name);
  if (!dtype || Info(*dtype).size == 0) Require(InvalidArgument("TensorFlow has no dtype ", name));
  const Bytes bytes(static_cast<const uint8_t*>(PyArray_DATA(array)), PyArray_NBYTES(array));
  return {std::move(shape), Array::Primitive(*dtype, Buffer::CopyOf(bytes))};
}

SparseTensor SparseFrom(nb::handle sparse) {
  return {TensorFrom(sparse.attr("indices")), TensorFrom(sparse.attr("values")),
          TensorFrom(sparse.attr("dense_shape"))};
}

}  // namespace tensorwire::py
