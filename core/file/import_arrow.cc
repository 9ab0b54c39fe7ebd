// Streams of Arrow's batches. The types of all of them decide most columns; one of doubles is
// looked at until it shows a fraction; then the rows are encoded in order.

#include "tensorwire/file/importing.h"
#include "tensorwire/table/arrow_encoder.h"

namespace tensorwire {
namespace {

using EncoderMode = ArrowEncoding::Mode;

template <typename Struct>
struct Released : Struct {
  Released() : Struct() {}
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    if (this->release != nullptr) this->release(this);
  }
};

// The batches of a source, any number of times. Of one that is opened only once, the first batch
// can be had twice.
class SourceBatches {
 public:
  explicit SourceBatches(const ArrowSource& source) : source_(source) {
    Open();
    CheckCall(stream_->get_schema(stream_.get(), &schema_));
    if (source_.rows) stream_.reset();
  }

  ArrowTable Table(const Limits& limits) const {
    return Checked(ArrowTable::Of(schema_, source_.rows, limits), source_.name);
  }

  // `take` returns whether it wants more. With `is_preview` it may be given only the first rows.
  void Encode(const ArrowEncoding& encoding, bool is_preview,
              const std::function<bool(Array frames, const TableEvidence&)>& take) {
    if (source_.rows) Open();
    ArrowEncoder encoder(Table(encoding.limits), encoding);
    bool goes_on = true;
    for (uint64_t row = 0; goes_on && HasBatch(); batch_.reset()) {
      encoder.Begin(*batch_, std::exchange(row, row + batch_->length));
      while (goes_on && !encoder.done()) {
        Result<Array> frames = encoder.Next();
        if (!frames.ok()) throw Placed(frames.error());
        goes_on = take(std::move(*frames), encoder.TakeEvidence());
      }
      if (is_preview && !source_.rows && row > 0) return;
    }
    if (source_.rows) stream_.reset();
  }

 private:
  void Open() {
    stream_ = std::make_unique<Released<ArrowArrayStream>>();
    source_.open(stream_.get());
  }

  bool HasBatch() {
    if (!batch_) {
      batch_ = std::make_unique<Released<ArrowArray>>();
      CheckCall(stream_->get_next(stream_.get(), batch_.get()));
    }
    if (batch_->release == nullptr && source_.rows) batch_.reset();
    return batch_ && batch_->release != nullptr;
  }

  void CheckCall(int result) const {
    if (result == 0) return;
    const char* const cause = stream_->get_last_error(stream_.get());
    if (cause == nullptr) throw FileError(source_.name, result);
    const std::string_view text = cause;
    Require(Fail(Code::kMalformed, text.substr(0, text.find('\n'))), source_.name);
  }

  FileError Placed(const Error& error) const {
    return BadInput(source_.name, error.record ? StrCat("row ", *error.record) : "", error);
  }

  const ArrowSource& source_;
  std::unique_ptr<Released<ArrowArrayStream>> stream_;
  Released<ArrowSchema> schema_;
  std::unique_ptr<Released<ArrowArray>> batch_;
};

class ArrowImport {
 public:
  ArrowImport(std::span<const ArrowSource> sources, const ImportOptions& options)
      : sources_(sources), options_(options), planner_(RulesOf(options)) {
    for (const ArrowSource& source : sources)
      batches_.push_back(std::make_unique<SourceBatches>(source));
  }

  TablePlan Plan() {
    for (size_t file = 0; file < sources_.size(); ++file) {
      Checked(planner_.Add(batches_[file]->Table(options_.limits).Evidence(), file, 0));
      Checked(planner_.Add(EvidenceOfFolders(sources_[file].folder_values), file, 0));
    }
    decision_ = Checked(planner_.Decide());
    const TablePlan undecided = decision_.undecided;
    for (size_t file = 0; file < sources_.size() && !decision_.undecided.columns.empty(); ++file) {
      batches_[file]->Encode(EncodingFor(file, EncoderMode::kObserve, undecided), true,
                             [&](const Array& /*frames*/, const TableEvidence& evidence) {
                               if (options_.poll) options_.poll();
                               Take(file, evidence);
                               return !decision_.undecided.columns.empty();
                             });
    }
    Remark(nullptr);
    CheckNamedColumns(options_, planner_.names());
    return decision_.plan;
  }

  void Encode(EncoderMode mode, const TablePlan& plan) {
    for (size_t file = 0; file < sources_.size(); ++file) {
      batches_[file]->Encode(EncodingFor(file, mode, plan), false,
                             [&](Array frames, const TableEvidence& evidence) {
                               if (Take(file, evidence)) CheckPlan(file, mode, plan);
                               GiveRecords(options_, file, sources_[file].name, std::move(frames));
                               return true;
                             });
    }
    Remark(options_.on_warning);  // Only now is it known which columns were rounded.
  }

 private:
  ArrowEncoding EncodingFor(size_t file, EncoderMode mode, const TablePlan& plan) const {
    return {
        mode,           plan, options_.schema, sources_[file].folder_values, options_.fills_nulls,
        options_.limits};
  }

  // Returns whether any of it is new.
  bool Take(size_t file, const TableEvidence& evidence) {
    const bool is_new = Checked(planner_.Add(evidence, file, 0), sources_[file].name);
    if (is_new) decision_ = Checked(planner_.Decide(), sources_[file].name);
    return is_new;
  }

  void CheckPlan(size_t file, EncoderMode mode, const TablePlan& plan) const {
    Remark(nullptr);
    for (size_t i = 0; mode == EncoderMode::kFeatures && i < plan.columns.size(); ++i) {
      const ColumnPlan& now = decision_.plan.columns[i];
      if (now.kind == plan.columns[i].kind) continue;
      Require(Fail(Code::kMismatch, "the first rows made ", Quoted(now.name), " ",
                   KindName(plan.columns[i].kind), ", but later ones need ", KindName(now.kind),
                   "; say which with --cast ", now.name, "=", KindName(now.kind))
                  .WithFeature(now.name),
              sources_[file].name);
    }
  }

  void Remark(const std::function<void(const std::string&)>& on_warning) const {
    const auto locate = [&](const Sighting& seen) {
      const bool has_row = seen.position != Sighting::kWholeFile;
      return std::pair(sources_[seen.file].name, has_row ? StrCat("row ", seen.position) : "");
    };
    GiveRemarks(decision_, locate, on_warning);
  }

  std::span<const ArrowSource> sources_;
  const ImportOptions& options_;
  TablePlanner planner_;
  std::vector<std::unique_ptr<SourceBatches>> batches_;
  Decision decision_;
};

}  // namespace

void ImportArrow(std::span<const ArrowSource> sources, const ImportOptions& options,
                 const std::function<void(const TablePlan&)>& on_plan) {
  ArrowImport import(sources, options);
  const TablePlan plan = import.Plan();
  if (on_plan) on_plan(plan);
  import.Encode(EncoderMode::kFeatures, plan);
}

void ImportArrowRows(const ArrowSource& source, std::optional<Message> message,
                     const ImportOptions& options) {
  ArrowImport({&source, 1}, options)
      .Encode(message ? EncoderMode::kRows : EncoderMode::kPayloads,
              {.message = message.value_or(Message::kExample)});
}

}  // namespace tensorwire
