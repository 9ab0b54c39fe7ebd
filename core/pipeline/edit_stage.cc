#include "tensorwire/pipeline/edit_stage.h"

namespace tensorwire {

EditStage::EditStage(const Edits& edits, ParseOptions options, std::unique_ptr<Sink> next)
    : editor_(edits),
      next_(std::move(next)),
      parsing_(next_->Prepare(options)),
      edited_parser_(options) {
  next_->Attach(edited_parser_);
}

Status EditStage::Add(const Record& record, Payload payload) {
  if (!HasFeatures(payload))
    return Fail(Code::kMismatch,
                "the records are not Examples, so they have no features to select");
  const PaddedBytes sequence = parser().ranking_sequence();
  edited_.Clear();
  TW_TRY(editor_.Apply(sequence.empty() ? record.payload : sequence, parser().whole_view(),
                       parser().names(), edited_));
  if (parsing_ != Parsing::kNone) TW_TRY(edited_parser_.Parse(edited_.bytes()));
  return next_->Add({edited_.bytes(), record.place}, payload);
}

}  // namespace tensorwire
