// Edits each record on its way to another sink.

#pragma once

#include "tensorwire/example/sink.h"
#include "tensorwire/query/editor.h"

namespace tensorwire {

class EditStage : public Sink {
 public:
  // `options` are those of the edited records, as `next` is to see them.
  EditStage(const Edits& edits, ParseOptions options, std::unique_ptr<Sink> next);

  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kDetected; }
  void BeginFile() override { next_->BeginFile(); }
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return next_->Full(); }

 private:
  Editor editor_;
  std::unique_ptr<Sink> next_;
  Parsing parsing_;
  ExampleParser edited_parser_;
  ByteBuffer edited_;
};

}  // namespace tensorwire
