// The middle of every read:
//
//   RecordPump ──▶ detect the payload ──▶ parse, once ──▶ filter ──▶ skip, limit ──▶ Sink
//
// A record is parsed only if the filter or the sink needs that.

#pragma once

#include <memory>

#include "tensorwire/detect/payload.h"
#include "tensorwire/query/filter.h"

namespace tensorwire {

struct PipelineOptions {
  // By default it is found for each file, if the sink takes other records than Examples.
  std::optional<Payload> payload;
  // What the sink sees of each record; by default all. The filter sees all in any case.
  std::optional<std::vector<std::string>> features;
  std::optional<Expression> where;
  Limits limits;
  // Every record is a ranking list, and even a sink that takes its bytes gets a SequenceExample.
  bool ranking_lists = false;
};

class Pipeline : public RecordSink {
 public:
  Pipeline(PipelineOptions options, std::unique_ptr<Sink> sink);
  Pipeline(const Pipeline&) = delete;  // The sink points at the parser.
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() override;

  bool BeginFile() override;
  bool Preview(PaddedBytes payload) override;
  bool Filters() const override { return filter_.has_value(); }
  Result<bool> Keeps(const Record& record) override;
  // With a filter, Keeps must have been asked about the same record just before.
  Status Add(const Record& record) override;
  bool Full() const override { return sink_->Full(); }

  Sink& sink() { return *sink_; }
  ExampleParser& parser() { return parser_; }
  // What the current file's records are, if that was looked for and they are not Examples.
  KnownMessage message() const { return detector_ ? detector_->message() : KnownMessage::kNone; }
  const std::optional<Filter>& filter() const { return filter_; }

 private:
  ParseOptions Prepare(PipelineOptions& options);

  std::unique_ptr<Sink> sink_;
  Parsing parsing_ = Parsing::kNone;
  Payload payload_;
  bool is_payload_given_;
  bool ranking_lists_;
  std::optional<PayloadDetector> detector_;
  ExampleParser parser_;
  std::optional<Filter> filter_;
};

// A pipeline that ends in `S(arguments...)`, which `->` reaches.
template <typename S>
class PipelineTo : public Pipeline {
 public:
  template <typename... Arguments>
  explicit PipelineTo(PipelineOptions options = {}, Arguments&&... arguments)
      : Pipeline(std::move(options), std::make_unique<S>(std::forward<Arguments>(arguments)...)) {}

  S* operator->() { return static_cast<S*>(&sink()); }
};

}  // namespace tensorwire
