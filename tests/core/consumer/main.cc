// Reads a file into columns through the installed library. Any fault is an error, with its place.

#include <fstream>
#include <iostream>

#include "tensorwire/columns/column_builder.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/record_pump.h"

int main(int argc, char** argv) {
  const char* path = argc == 2 ? argv[1] : "";
  std::ifstream file(path, std::ios::binary);
  tensorwire::PipelineTo<tensorwire::ColumnBuilder> decoder;
  tensorwire::RecordPump pump({}, {}, decoder);
  pump.BeginFile();
  size_t rows = 0;
  for (;;) {
    const tensorwire::Result<tensorwire::PumpEvent> event = pump.Run();
    if (!event.ok()) {
      std::cerr << path << ": record " << *event.error().record << ": " << event.error().message
                << "\n";
      return 1;
    }
    if (*event == tensorwire::PumpEvent::kNeedInput) {
      constexpr size_t kChunkSize = 256 << 10;
      file.read(reinterpret_cast<char*>(pump.reader().Reserve(kChunkSize)), kChunkSize);
      if (!file && !file.eof()) {
        std::cerr << path << ": it cannot be read\n";
        return 1;
      }
      file.gcount() > 0 ? pump.reader().Commit(file.gcount()) : pump.reader().Close();
      continue;
    }
    const tensorwire::Array columns = decoder->Finish().features;
    rows += columns.length;
    if (*event == tensorwire::PumpEvent::kEndOfFile) {
      std::cout << rows << " rows of " << columns.names.size() << " features\n";
      return 0;
    }
  }
}
