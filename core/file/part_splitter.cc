#include "tensorwire/file/part_splitter.h"

#include <algorithm>

#include "tensorwire/file/file_pump.h"

namespace tensorwire {
namespace {

bool MayBePlain(const FileOptions& options) {
  return options.compression.value_or(Compression::kNone) == Compression::kNone;
}

// Whether the first records of a part are plain Examples, or else SequenceExamples. Nothing for any
// other.
std::optional<Payload> PayloadOfPart(FilePart part, const Limits& limits) {
  part.records.reset();
  FilePump pump({part}, {.limit = 1, .limits = limits},
                std::make_unique<OneRecord>(Parsing::kDetected), nullptr);
  try {
    if (!pump.Fill() || pump.pipeline().message() != KnownMessage::kNone) return std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;  // The read itself will report it.
  }
  const Payload payload = static_cast<OneRecord&>(pump.sink()).payload;
  return HasFeatures(payload) ? std::optional(payload) : std::nullopt;
}

}  // namespace

bool HeadersCountRecords(std::span<const FilePart> parts, const FileOptions& options) {
  return options.where.empty() && !options.on_damage && MayBePlain(options) &&
         std::ranges::all_of(parts, [](const FilePart& part) {
           FrameWalker walker(part);
           return walker.IsAtEnd() || walker.HasFrame();
         });
}

std::optional<PartSplitter::Cut> PartSplitter::Next() {
  if (file_ == parts_.size()) return std::nullopt;
  Cut cut = {.first_file = file_};
  uint64_t bytes = 0;
  uint64_t records = 0;
  const auto is_enough = [&] {
    return records > 0 && bytes >= options_.split_bytes && records % batch_rows_.value_or(1) == 0;
  };
  for (bool goes_on = true; goes_on;) {
    FilePart& part = cut.parts.emplace_back(parts_[file_]);
    if (!walker_) walker_.emplace(part, options_.poll);
    for (uint64_t offset = part.start.offset; !is_enough() && walker_->Step(); ++records)
      bytes += walker_->place().offset - std::exchange(offset, uint64_t{walker_->place().offset});
    if (is_enough() && walker_->HasFrame() && MayCut(part, walker_->place())) {
      parts_[file_].start = walker_->place();
      part.end = walker_->place().offset;
      part.records.reset();
      break;
    }
    goes_on = ++file_ < parts_.size() && batch_rows_ && !is_enough() && walker_->IsAtEnd();
    walker_.reset();
  }
  return cut;
}

bool PartSplitter::MayCut(const FilePart& part, const Place& at) const {
  if (!MayBePlain(options_) || !keeps_payload_) return MayBePlain(options_);
  FilePart rest = part;
  rest.start = at;
  const std::optional<Payload> payload = PayloadOfPart(part, options_.limits);
  return payload && payload == PayloadOfPart(rest, options_.limits);
}

}  // namespace tensorwire
