// What all the bindings share: Python's plain values, its lock, its signals and its forks. The
// package checks the types of arguments, and the core checks their values.

#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "tensorwire/example/example_view.h"
#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"

namespace tensorwire::py {

namespace nb = nanobind;

// Each adds its part to the module.
void BindSource(nb::module_& module);
void BindReading(nb::module_& module);
void BindWriter(nb::module_& module);
void BindImport(nb::module_& module);
void BindFunctions(nb::module_& module);

// A new reference from Python's C API, where null is an exception.
inline nb::object Owned(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

// A path or a message. Bytes that are not UTF-8 cross as surrogates, as in os.fsdecode.
std::string TextFrom(nb::handle text);
nb::object ToText(std::string_view text);
std::vector<std::string> TextsFrom(nb::handle texts);
nb::list ToTexts(std::span<const std::string> texts);

inline nb::object ToBytes(Bytes bytes) {
  return Owned(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(bytes.data()),
                                         static_cast<Py_ssize_t>(bytes.size())));
}
// Of a `bytes` object, for as long as that lives.
Bytes BytesOf(nb::handle bytes);

// An option that is absent or None is nothing.
template <typename T>
std::optional<T> OptionAt(const nb::dict& options, const char* name) {
  if (!options.contains(name) || options[name].is_none()) return std::nullopt;
  return nb::cast<T>(options[name]);
}

Kind KindFrom(nb::handle name);
Limits LimitsFrom(const nb::dict& options);
Allow AllowFrom(const nb::dict& options);
std::optional<Compression> CompressionFrom(const nb::dict& options);
FileOptions FileOptionsFrom(const nb::dict& options);

// A reference that may be copied and dropped without the GIL.
class Shared {
 public:
  explicit Shared(nb::handle object);
  // It needs the GIL.
  nb::handle get() const { return object_.get(); }

 private:
  std::shared_ptr<PyObject> object_;
};

// Calls the function `name` of the options with a message, if they have one.
std::function<void(const std::string&)> ListenerAt(const nb::dict& options, const char* name);

// For FileOptions::poll. It lets Python handle its signals, so that Ctrl-C ends a long call.
std::function<void()> SignalPoll();

template <typename Action>
auto WithoutGil(Action action) {
  const nb::gil_scoped_release released;
  return action();
}

// How many forks there have been between the first process and this one.
extern unsigned forks;

// Owns what a forked process must neither use nor destroy: threads that it does not have, and files
// that its parent is still at work on.
template <typename T>
class OfThisProcess {
 public:
  explicit OfThisProcess(std::unique_ptr<T> value) : value_(std::move(value)) {}
  OfThisProcess(OfThisProcess&&) noexcept = default;
  ~OfThisProcess() { Reset(); }

  void CheckUsable() const {
    if (forks_ != forks) Require(InvalidArgument("it was begun before a fork, in another process"));
    if (!value_) Require(InvalidArgument("the writer has been closed, or has failed"));
  }
  T* operator->() const {
    CheckUsable();
    return value_.get();
  }
  void Reset() {
    if (forks_ != forks)
      static_cast<void>(value_.release());  // NOLINT(bugprone-unused-return-value)
    value_.reset();
  }

 private:
  std::unique_ptr<T> value_;
  unsigned forks_ = forks;
};

// The package's TensorwireError.
nb::object ToException(const FileError& error);

}  // namespace tensorwire::py
