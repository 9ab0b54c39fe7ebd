#include "tensorwire/file/reading.h"

#include <algorithm>
#include "tensorwire/dataset/class_names.h"

namespace tensorwire {
namespace {

// Holds the records of some whole batches, for another thread to decode.
class HeldRecords : public Sink {
 public:
  struct Taken {
    Array payloads;
    std::vector<Place> places;
  };

  HeldRecords(size_t batch_rows, Parsing parsing) : batch_rows_(batch_rows), parsing_(parsing) {}

  Parsing Prepare(ParseOptions& /*options*/) const override { return parsing_; }
  Status Add(const Record& record, Payload /*payload*/) override {
    if (payloads_.byte_size() + record.payload.size() > kMaxOffset)
      return Fail(Code::kLimit, "a batch cannot hold more than 2 GiB");
    payloads_.AddString(record.payload);
    places_.push_back(record.place);
    return {};
  }
  bool Full() const override {
    constexpr size_t kWorthATask = 512 << 10;
    return payloads_.byte_size() >= kWorthATask && places_.size() % batch_rows_ == 0;
  }
  Taken Take() { return {payloads_.Finish(DType::kString), std::exchange(places_, {})}; }

 private:
  size_t batch_rows_;
  Parsing parsing_;
  ValuesBuilder payloads_;
  std::vector<Place> places_;
};

}  // namespace

Reading::Reading(const Paths& paths, FileOptions options, ReadJob job)
    : parts_(paths.parts()), options_(std::move(options)), job_(std::move(job)) {
  if (!job_.on_warning) job_.on_warning = WarningListener(options_);
  if (options_.where.find_first_of("'\"") != std::string::npos) {
    options_.where = Checked(
        WithClassNumbers(options_.where, DeclaredFor(paths, Quiet(options_)), options_.limits));
  }
  if (!options_.where.empty())
    job_.required.push_back(ExpressionOf(options_.where, options_.limits));
  const bool is_fed = options_.shuffle || options_.shard.count != 1 || options_.shard.index != 0;
  if (is_fed) paths.RequireOneSplit();
  for (const Warning& warning : paths.warnings()) job_.on_warning(warning);

  const bool has_threads =
      options_.threads > 1 &&
      std::ranges::all_of(parts_, [](const FilePart& part) { return part.storage->IsLocal(); });
  const bool takes_all = !is_fed && options_.skip == 0 && options_.limit == UINT64_MAX;
  if (has_threads && takes_all && (!job_.batch_rows || HeadersCountRecords(parts_, options_))) {
    files_.resize(parts_.size());
    FileOptions own = options_;
    own.poll = [this] { workers_.Poll(); };
    splitter_.emplace(parts_, std::move(own), job_.batch_rows, job_.detects_payload);
    // A part that could not be cut may be of any size, so its outputs must not pile up.
    workers_.Start(options_.threads, job_.batch_rows ? SIZE_MAX : 16,
                   [this] { return NextParts(); });
  } else if (has_threads && job_.batch_rows) {
    // A malformed record that is skipped must not count toward a batch.
    const Parsing parsing = options_.on_damage ? Parsing::kExamples : Parsing::kNone;
    auto held = std::make_unique<HeldRecords>(*job_.batch_rows, parsing);
    pump_ = PumpForWorker(parts_, PipelineFor(options_, std::move(held)),
                          [this](Workers::Message said) { unsent_.push_back(std::move(said)); });
    workers_.Start(options_.threads, SIZE_MAX, [this] { return NextBatches(); });
  } else {
    pump_ = std::make_unique<FilePump>(parts_, options_, job_.make_sink(), job_.on_warning,
                                       job_.restart_spacing);
  }
}

bool Reading::Fill() {
  if (pump_->Fill()) return true;
  End();
  return false;
}

std::optional<ReadOutput> Reading::Next() {
  if (is_done_) return std::nullopt;
  if (workers_.has_started()) {
    while (!output_ && workers_.RunNextMessage(options_.poll)) {
    }
    if (!output_) End();
    return std::exchange(output_, std::nullopt);
  }
  while (Fill()) {
    if (job_.take) return ReadOutput{job_.take(pump_->sink())};
  }
  return job_.finish ? std::optional(ReadOutput{job_.finish(pump_->sink())}) : std::nullopt;
}

void Reading::End() {
  if (std::exchange(is_done_, true)) return;
  if (pump_) {
    seen_.Add(SeenNames(pump_->pipeline()));
    files_ = pump_->files();
  }
  seen_.Check(options_, job_.required, job_.keys);
}

const std::string& Reading::path(const ReadOutput& output, size_t file) const {
  return pump_ ? pump_->path(file) : parts_[output.first_file + file].path;
}

std::unique_ptr<FilePump> Reading::PumpForWorker(const std::vector<FilePart>& parts,
                                                 std::shared_ptr<Pipeline> pipeline,
                                                 const Workers::Send& send) {
  FileOptions options = options_;
  options.poll = [this] { workers_.Poll(); };
  if (options.on_damage) {
    options.on_damage = [this, send](const std::string& path, const Damage& damage) {
      send([this, path, damage] { options_.on_damage(path, damage); });
    };
  }
  return std::make_unique<FilePump>(parts, std::move(options), std::move(pipeline),
                                    [this, send](const Warning& warning) {
                                      send([this, warning] { job_.on_warning(warning); });
                                    });
}

// For batches each thread keeps its sink, whose buffers then begin at the size that they will need.
std::shared_ptr<Pipeline> Reading::DecodingPipeline(const FileOptions& options) {
  if (!job_.batch_rows) return PipelineFor(options, job_.make_sink());
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Pipeline>& own = pipelines_[std::this_thread::get_id()];
  if (!own) own = PipelineFor(options, job_.make_sink());
  return own;
}

Workers::Message Reading::Giving(std::shared_ptr<void> value, uint32_t first_file) {
  return [this, value = std::move(value), first_file] { output_ = {value, first_file}; };
}

std::optional<Workers::Task> Reading::NextParts() {
  std::optional<PartSplitter::Cut> cut = splitter_->Next();
  if (!cut) return std::nullopt;
  return [this, cut = std::move(*cut)](const Workers::Send& send) { ReadParts(cut, send); };
}

void Reading::ReadParts(const PartSplitter::Cut& cut, const Workers::Send& send) {
  const std::unique_ptr<FilePump> pump = PumpForWorker(cut.parts, DecodingPipeline(options_), send);
  while (pump->Fill()) {
    if (job_.take) send(Giving(job_.take(pump->sink()), cut.first_file));
  }
  if (job_.finish) send(Giving(job_.finish(pump->sink()), cut.first_file));
  send([this, first = cut.first_file, seen = SeenNames(pump->pipeline()), reports = pump->files()] {
    seen_.Add(seen);
    for (size_t i = 0; i < reports.size(); ++i) {
      const uint64_t earlier = std::exchange(files_[first + i], reports[i]).records;
      files_[first + i].records += earlier;
    }
  });
}

std::optional<Workers::Task> Reading::NextBatches() {
  if (!pump_->Fill() && unsent_.empty()) return std::nullopt;
  return [this, said = std::exchange(unsent_, {}),
          held = static_cast<HeldRecords&>(pump_->sink()).Take()](const Workers::Send& send) {
    for (const Workers::Message& message : said) send(message);
    // The filter has been applied.
    Pipeline& pipeline =
        *DecodingPipeline({.features = options_.features, .limits = options_.limits});
    for (size_t i = 0; i < held.places.size(); ++i) {
      const Place& place = held.places[i];
      Status status = pipeline.Add({held.payloads.BytesAt(i), place});
      const bool ends_batch =
          status.ok() ? pipeline.Full() || i + 1 == held.places.size() : i % *job_.batch_rows != 0;
      if (ends_batch) send(Giving(job_.take(pipeline.sink()), 0));
      if (!status.ok()) Require(std::move(status).WithPlace(place), pump_->path(place.file));
    }
    send([this, seen = SeenNames(pipeline)] { seen_.Add(seen); });
  };
}

}  // namespace tensorwire
