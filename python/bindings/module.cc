// The module tensorwire._core. python/tensorwire/_core.pyi lists what it has.

#include "arrays.h"

NB_MODULE(_core, module) {
  using namespace tensorwire::py;
  // Objects that are still alive when the interpreter ends are no leak.
  nb::set_leak_warnings(false);
  ImportNumpy();
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const tensorwire::FileError& error) {
      const nb::object exception = ToException(error);
      PyErr_SetObject(exception.type().ptr(), exception.ptr());
    }
  });
  module.def("note_fork", [] { ++forks; });
  module.attr("__version__") = TENSORWIRE_VERSION;
  BindSource(module);
  BindReading(module);
  BindWriter(module);
  BindImport(module);
  BindFunctions(module);
}
