// Matrices as text, for the tests of their readers and writers.

#pragma once

#include "importing.h"
#include "reading.h"
#include "tensorwire/pipeline/pipeline.h"

namespace tensorwire::testing {

// As `cat --tensors` prints them, or else the failure.
inline std::string WithTensors(const Strings& records, JsonOptions options = {}) {
  options.tensors = true;
  PipelineTo<JsonLinesPrinter> printer({}, options);
  const Status status = Feed(printer, records);
  return status.ok() ? TextOf(printer->Finish()) : status.error().message;
}

inline Strings RecordsIn(const Array& frames) { return Read(TextOf(frames.values)).records; }

// As version 1 of NumPy's specification has it.
inline std::string Npy(std::string_view descr, std::string_view shape, std::string_view elements,
                       bool is_fortran = false) {
  const std::string dict =
      StrCat("{'descr': ", descr, ", 'fortran_order': ", is_fortran ? "True" : "False",
             ", 'shape': ", shape, ", }\n");
  return FromHex("934e554d50590100") + std::string{static_cast<char>(dict.size()), 0} + dict +
         std::string(elements);
}

template <typename T>
std::string Elements(const std::vector<T>& values) {
  return std::string(AsText(AsBytes(std::span(values))));
}

}  // namespace tensorwire::testing
