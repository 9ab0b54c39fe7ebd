// The sink for records that are to be written again. It edits and frames each, and works out the
// keys by which it is later deduplicated, grouped or compared. Those steps need all the records in
// order and perhaps a disk, so they are the caller's, who only has to move bytes by their keys.

#pragma once

#include "tensorwire/example/sink.h"
#include "tensorwire/query/content_hash.h"
#include "tensorwire/query/editor.h"

namespace tensorwire {

struct FrameOptions {
  bool frames = true;  // Without, only the keys are made.
  std::optional<Edits> edits;
  // Hashes the values under these names or, if there are none, the whole content. Before any edit.
  std::optional<std::vector<std::string>> identity;
  std::vector<std::string> group;
  uint64_t group_seed = 0;
};

struct RecordKeys {
  Hash128 identity;  // For the whole content, its lowest bit says whether the record has features.
  uint64_t group = 0;
};

struct Frames {
  Array frames;  // Binary, with a whole frame for each record; together they are a TFRecord file.
  Buffer keys;   // RecordKeys.
  // Two uint32 for each of the edits' settings: its Kind so far, and how many of these records it
  // had no value for.
  Buffer settings;
};

class FrameCollector : public Sink {
 public:
  explicit FrameCollector(const FrameOptions& options = {}, BatchSize size = {});

  Parsing Prepare(ParseOptions& options) const override;
  bool NeedsFeatures() const override;
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return sizes_.length() >= size_.rows || bytes_ >= size_.bytes; }
  Frames Finish();

 private:
  RecordKeys KeysOf(const Record& record, Payload payload);
  Status AddFrame(const Record& record);

  bool wants_frames_;
  bool wants_identity_;
  uint64_t group_seed_;
  BatchSize size_;
  std::optional<Editor> editor_;
  std::optional<NameFinder> identity_;
  std::optional<NameFinder> group_;
  ContentHasher hasher_;
  ByteBuffer frames_;
  ListBuilder sizes_;
  ByteBuffer keys_;
  std::vector<uint64_t> absent_before_;
  size_t bytes_ = 0;
};

}  // namespace tensorwire
