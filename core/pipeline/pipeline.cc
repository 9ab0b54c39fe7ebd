#include "tensorwire/pipeline/pipeline.h"

namespace tensorwire {

Pipeline::Pipeline(PipelineOptions options, std::unique_ptr<Sink> sink)
    : sink_(std::move(sink)),
      payload_(options.ranking_lists ? Payload::kSequenceExample
                                     : options.payload.value_or(Payload::kExample)),
      is_payload_given_(options.payload || options.ranking_lists),
      ranking_lists_(options.ranking_lists),
      parser_(Prepare(options)) {
  sink_->Attach(parser_);
  if (parsing_ == Parsing::kDetected && (!is_payload_given_ || payload_ == Payload::kProtobuf))
    detector_.emplace();
  if (options.where) filter_.emplace(std::move(*options.where));
}

Pipeline::~Pipeline() = default;

ParseOptions Pipeline::Prepare(PipelineOptions& options) {
  ParseOptions parse = {.features = std::move(options.features), .limits = options.limits};
  if (is_payload_given_)
    parse.message = payload_ == Payload::kExample ? Message::kExample : Message::kSequenceExample;
  parsing_ = sink_->Prepare(parse);
  if (!is_payload_given_ && parse.message != Message::kExample) parse.ranking = Ranking::kIfEvident;
  if (ranking_lists_) {
    parse.ranking = Ranking::kAlways;
    parsing_ = Parsing::kExamples;
  }
  return parse;
}

bool Pipeline::BeginFile() {
  sink_->BeginFile();
  if (detector_) detector_.emplace();
  return detector_.has_value();
}

bool Pipeline::Preview(PaddedBytes payload) {
  const bool wants_more = detector_->Add(payload);
  if (!is_payload_given_) {
    const bool as_sequence =
        message() == KnownMessage::kRankingList && (filter_ || sink_->NeedsFeatures());
    payload_ = as_sequence ? Payload::kSequenceExample : detector_->verdict();
  }
  if (payload_ == Payload::kProtobuf) sink_->Preview(payload);
  return wants_more;
}

Result<bool> Pipeline::Keeps(const Record& record) {
  if (!filter_) return true;
  if (!HasFeatures(payload_))
    return Fail(Code::kMismatch, "the records are not Examples, so they have no features to test");
  TW_TRY(parser_.Parse(record.payload));
  Result<bool> kept = filter_->Test(parser_.whole_view(), parser_.names());
  if (kept.ok() && !*kept) sink_->Skip(record);
  return kept;
}

Status Pipeline::Add(const Record& record) {
  if (!filter_ && parsing_ != Parsing::kNone && HasFeatures(payload_))
    TW_TRY(parser_.Parse(record.payload));
  if (ranking_lists_) return sink_->Add({parser_.ranking_sequence(), record.place}, payload_);
  return sink_->Add(record, payload_);
}

}  // namespace tensorwire
