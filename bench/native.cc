// The core compiled for this machine. Usage: native_bench parse|scan FILE
// Prints the best seconds of five runs.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

#include "tensorwire/columns/column_builder.h"
#include "tensorwire/pipeline/payload_sinks.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/record_pump.h"

namespace tensorwire {
namespace {

Status Read(const char* path, bool parse) {
  constexpr size_t kChunkSize = 256 << 10;
  std::ifstream file(path, std::ios::binary);
  if (!file) return InvalidArgument("cannot open ", path);
  PipelineTo<ColumnBuilder> decoder;
  PipelineTo<Discarder> discarder({}, Parsing::kNone);
  RecordPump pump({}, {}, parse ? static_cast<RecordSink&>(decoder) : discarder);
  pump.BeginFile();
  for (;;) {
    TW_ASSIGN(const PumpEvent event, pump.Run());
    if (event != PumpEvent::kNeedInput) {
      decoder->Finish();
      if (event == PumpEvent::kEndOfFile) return {};
      continue;
    }
    file.read(reinterpret_cast<char*>(pump.reader().Reserve(kChunkSize)), kChunkSize);
    file.gcount() > 0 ? pump.reader().Commit(file.gcount()) : pump.reader().Close();
  }
}

}  // namespace
}  // namespace tensorwire

int main(int count, char** arguments) {
  if (count != 3) return 2;
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> best = Clock::duration::max();
  for (int run = 0; run < 5; ++run) {
    const auto start = Clock::now();
    const auto status = tensorwire::Read(arguments[2], std::string_view(arguments[1]) == "parse");
    best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
    if (status.ok()) continue;
    std::cerr << status.error().message << '\n';
    return 1;
  }
  std::cout << best.count() << '\n';
}
