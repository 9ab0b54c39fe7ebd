#include "tensorwire/file/importing.h"

#include <algorithm>

#include "tensorwire/base/nearest.h"
#include "tensorwire/pipeline/frame_collector.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

std::string WithPlace(const std::string& place, const std::string& text) {
  return place.empty() || text.empty() ? place + text : StrCat(place, ": ", text);
}

}  // namespace

ImportRules RulesOf(const ImportOptions& options) {
  return {.selection = {options.features, {}, {}},
          .schema = options.schema,
          .casts = options.casts,
          .has_decimal_comma = options.has_decimal_comma,
          .is_quoting_given = options.is_quoting_given,
          .limits = options.limits};
}

void GiveRecords(const ImportOptions& options, size_t file, const std::string& name, Array frames) {
  if (options.poll) options.poll();
  if (frames.length == 0) return;
  if (!options.casts.empty()) {
    PipelineTo<FrameCollector> casting(
        {.payload = Payload::kSequenceExample, .limits = options.limits},
        FrameOptions{.edits = Edits{.cast = options.casts}});
    for (size_t i = 0; i < frames.length; ++i) {
      const PaddedBytes frame = frames.BytesAt(i);
      Require(casting.Add({frame.Part(kHeaderSize, frame.size() - kFrameOverhead), {}}), name);
    }
    frames = casting->Finish().frames;
  }
  options.on_records(file, frames);
}

void GiveRemarks(const Decision& decision, const Locate& locate,
                 const std::function<void(const std::string&)>& on_warning) {
  const bool has_error = std::ranges::count(decision.remarks, Remark::kError, &Remark::level) > 0;
  for (const Remark& remark : decision.remarks) {
    if (has_error ? remark.level != Remark::kError : !on_warning) continue;
    const auto [file, place] =
        remark.place ? locate(*remark.place) : std::pair<std::string, std::string>();
    std::string elsewhere;
    if (remark.other) {
      const auto [other_file, other_place] = locate(*remark.other);
      elsewhere = WithPlace(other_file == file ? "" : other_file, other_place);
      if (elsewhere.empty()) elsewhere = "the same file";
    }
    const std::string reason = WithPlace(place, StrCat(remark.text, elsewhere, remark.advice));
    if (has_error) Require(Fail(Code::kMismatch, reason).WithFeature(remark.feature), file);
    on_warning(WithPlace(file, reason));
  }
}

void CheckNamedColumns(const ImportOptions& options, const NameTable& columns) {
  const auto check = [&](const std::string& name) {
    if (columns.size() == 0 || columns.Find(name)) return;
    std::vector<std::string> all;
    for (NameId id = 0; id < columns.size(); ++id) all.push_back(columns[id]);
    const std::optional<std::string> meant = NearestName(name, all);
    Require(Fail(Code::kMismatch, "there is no column ", Quoted(name),
                 meant ? StrCat("; did you mean ", Quoted(*meant), "?") : "")
                .WithFeature(name));
  };
  for (const RowField& field : options.schema) check(field.name);
  for (const auto& [name, kind] : options.casts) check(name);
}

FileError BadInput(const std::string& file, const std::string& place, const Error& cause) {
  return {file,
          {.code = cause.code == Code::kLimit ? Code::kLimit : Code::kMalformed,
           .message = WithPlace(place, cause.message),
           .feature = cause.feature}};
}

}  // namespace tensorwire
