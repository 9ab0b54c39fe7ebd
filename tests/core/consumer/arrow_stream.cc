// A library that Python loads, to be given a stream.

#include "tensorwire/file/arrow.h"

extern "C" void export_stream(const char* path, const char* where, size_t rows,
                              ArrowArrayStream* stream) {
  tensorwire::ExportArrowStream(path, {.where = where, .batch_size = {rows}}, stream);
}
