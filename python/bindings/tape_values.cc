// The values of one feature, on their way to the tape.

#include <cmath>

#include "record_tape.h"
#include "tensorwire/base/json.h"
#include "tensorwire/table/rounding.h"

namespace tensorwire::py {

namespace {

// Copies a list of nothing but small integers, such as tokens, in one pass.
bool CopySmallIntegers([[maybe_unused]] std::span<PyObject* const> values,
                       [[maybe_unused]] ByteBuffer& out) {
#if PY_VERSION_HEX >= 0x030C0000
  auto* to = reinterpret_cast<int64_t*>(out.Reserve(values.size() * sizeof(int64_t)));
  for (PyObject* value : values) {
    const auto* const number = reinterpret_cast<PyLongObject*>(value);
    if (!PyLong_CheckExact(value) || PyUnstable_Long_IsCompact(number) == 0) return false;
    *to++ = PyUnstable_Long_CompactValue(number);
  }
  out.Resize(out.size() + values.size() * sizeof(int64_t));
  return true;
#else
  return false;
#endif
}

}  // namespace

bool RecordTape::AddValues(NameId name, nb::handle value) {
  PyObject* const object = value.ptr();
  if (PyList_Check(object) || PyTuple_Check(object))
    return AddObjects(name, {PySequence_Fast_ITEMS(object),
                             static_cast<size_t>(PySequence_Fast_GET_SIZE(object))});
  if (PyArray_CheckExact(object))
    return PyArray_NDIM(AsArray(value)) <= 1 &&
           AddVector(name, AsArray(value), 0, PyArray_SIZE(AsArray(value)));
  if (!value.is_none()) return AddObjects(name, {&object, 1});
  parts_[kWords].Push<uint64_t>(0);  // No kind, and no values.
  return true;
}

bool RecordTape::AddVector(NameId name, PyArrayObject* vector, size_t begin, size_t count) {
  if (!PyArray_Check(vector) || !PyArray_ISCARRAY_RO(vector)) return false;
  const auto add = [&]<typename T>(const T* all, Kind natural, Part own) {
    const std::span<const T> values(all + begin, count);
    const Kind kind = BeginValues(name, natural, count);
    if (kind == natural && !std::is_same_v<T, double>) return parts_[own].Append(AsBytes(values));
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
    for (const Wide value : values) AddNumber(name, kind, value);
  };
  void* const data = PyArray_DATA(vector);
  switch (PyArray_TYPE(vector)) {
    case NPY_INT64:
      add(static_cast<const int64_t*>(data), Kind::kInt64, kInt64s);
      return true;
    case NPY_FLOAT32:
      add(static_cast<const float*>(data), Kind::kFloat, kFloats);
      return true;
    case NPY_FLOAT64:
      add(static_cast<const double*>(data), Kind::kFloat, kFloats);
      return true;
    case NPY_OBJECT:
      if (count == 0 && slots_[name].kind == Kind::kNone) Changing(name).kind = Kind::kBytes;
      return AddObjects(name, {static_cast<PyObject**>(data) + begin, count});
    default:
      return false;
  }
}

// It calls nothing that could run Python's code, and so change the list.
bool RecordTape::AddObjects(NameId name, std::span<PyObject* const> values) {
  if (slots_[name].kind == Kind::kInt64 && CopySmallIntegers(values, parts_[kInt64s])) {
    BeginValues(name, Kind::kInt64, values.size());
    return true;
  }
  size_t integers = 0;
  size_t floats = 0;
  size_t strings = 0;
  for (PyObject* value : values) {
    if (PyLong_Check(value)) {
      ++integers;
    } else if (PyBytes_Check(value) || PyUnicode_Check(value)) {
      ++strings;
    } else if (PyFloat_Check(value)) {
      ++floats;
    }
  }
  if (std::max(integers + floats, strings) < values.size()) return false;
  const Kind natural = strings > 0    ? Kind::kBytes
                       : floats > 0   ? Kind::kFloat
                       : integers > 0 ? Kind::kInt64
                                      : Kind::kNone;
  const Kind kind = BeginValues(name, natural, values.size());
  for (PyObject* value : values) {
    if (PyLong_Check(value)) {
      int overflow = 0;
      const int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
      if (overflow != 0) Refuse(name, "has an integer that is out of the range of int64");
      kind == Kind::kInt64 ? parts_[kInt64s].Push(number) : AddNumber(name, kind, number);
    } else if (PyBytes_Check(value)) {
      AddString(BytesOf(value));
    } else if (PyUnicode_Check(value)) {
      Py_ssize_t size = 0;
      const char* const text = PyUnicode_AsUTF8AndSize(value, &size);
      if (text == nullptr) PyErr_Clear();
      if (text == nullptr) Refuse(name, "has a string that is not valid Unicode");
      AddString(AsBytes(std::string_view(text, size)));
    } else {
      AddNumber(name, kind, PyFloat_AS_DOUBLE(value));
    }
  }
  return true;
}

Kind RecordTape::BeginValues(NameId name, Kind natural, size_t count) {
  if (slots_[name].kind == Kind::kNone && natural != Kind::kNone) Changing(name).kind = natural;
  const Kind kind = slots_[name].kind;
  if (count > 0 && (kind == Kind::kBytes) != (natural == Kind::kBytes))
    RefuseKind(name, KindName(natural));
  if (count > kMaxOffset) Refuse(name, "has more values than a record can hold");
  parts_[kWords].Push(static_cast<uint32_t>(kind));
  parts_[kWords].Push<uint32_t>(count);
  return kind;
}

// To a feature of floats.
void RecordTape::AddNumber(NameId name, Kind /*kind*/, int64_t value) {
  if (RoundingOf(value) != 0 && !slots_[name].is_declared)
    Refuse(name, StrCat("is float, and ", value, " would change as a 32-bit float; --cast ",
                        names_[name], "=float rounds it"));
  parts_[kFloats].Push(static_cast<float>(value));
}

void RecordTape::AddNumber(NameId name, Kind kind, double value) {
  if (kind == Kind::kInt64) {
    if (value != std::trunc(value) || !(value >= -0x1p63 && value < 0x1p63))
      RefuseKind(name, NumberText(value));
    return parts_[kInt64s].Push(static_cast<int64_t>(value));
  }
  const auto narrow = static_cast<float>(value);
  if (narrow == value || slots_[name].is_declared) return parts_[kFloats].Push(narrow);
  if (Status status = rounder_.Append(value, names_[name], "", parts_[kFloats]); !status.ok())
    Require(std::move(status).WithFeature(names_[name]));
}

void RecordTape::AddString(Bytes value) {
  if (parts_[kStrings].size() + value.size() > kMaxOffset)
    Require(Fail(Code::kLimit, "one call cannot write more than 2 GiB of strings"));
  parts_[kStrings].Append(value);
  parts_[kStringEnds].Push<int32_t>(parts_[kStrings].size());
}

}  // namespace tensorwire::py
