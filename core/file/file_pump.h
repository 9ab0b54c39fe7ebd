// The read loop of this folder: bytes from files, through a pipeline, into a sink.

#pragma once

#include <cstdio>

#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/record_pump.h"

namespace tensorwire {

class FilePump {
 public:
  // `required` are more expressions whose names some record must have.
  FilePump(Paths paths, FileOptions options, std::unique_ptr<Sink> sink,
           std::vector<Expression> required = {});

  // Goes on until the sink is full or has the last record. Returns whether it took any. A failure
  // is thrown once the records before it have been returned.
  bool Fill();

  Pipeline& pipeline() { return pipeline_; }
  const std::string& path(size_t file) const { return paths_.files()[file]; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void Run();
  void Feed();
  void CheckNames();
  // Warns if it is allowed, and otherwise throws.
  void Report(const std::string& fault, bool is_allowed, const char* option) const;

  Paths paths_;
  FileOptions options_;
  std::optional<Expression> where_;
  std::vector<Expression> required_;
  Pipeline pipeline_;
  RecordPump pump_;
  std::unique_ptr<std::FILE, Closer> file_;
  size_t opened_ = 0;
  bool is_done_ = false;
  std::exception_ptr failure_;
};

// Throws if it has a mistake.
Expression ExpressionOf(const std::string& text, const Limits& limits);

}  // namespace tensorwire
