// From the files that a host has found to the records that are to be read: without companions, by
// TFDS's metadata where there is any, and checked to be a whole data set. It opens nothing:
//
//   for (file : opener.MetadataFiles()) opener.AddMetadata(file, /* its content */);
//   for (file : opener.Choose()) if (/* it is not in the wanted format */) opener.Exclude(file);
//   dataset = opener.Finish("TFRecord");

#pragma once

#include "tensorwire/dataset/found_files.h"
#include "tensorwire/dataset/tfds_splits.h"
#include "tensorwire/example/name_table.h"

namespace tensorwire {

// A file's records from `from` up to `to`, or to its end.
struct DatasetPart {
  uint32_t file = 0;
  uint64_t from = 0;
  std::optional<uint64_t> to;
};

// What TFDS's metadata says of one file.
struct TfdsShard {
  uint32_t info = 0;  // The dataset_info.json that lists it.
  std::string split;
  std::optional<uint64_t> records;
  bool has_odd_size =
      false;  // Its split's files do not add up to the size that the metadata gives.
};

struct Dataset {
  std::vector<DatasetPart> parts;
  std::vector<std::optional<TfdsShard>>
      shards;  // By the found files, whether they are read or not.
  std::vector<Warning> warnings;
  // Test data must not end up among training data unless that is asked for. So a job that converts
  // the data or feeds a model fails with this.
  Status mixed_splits;
};

// The `file` of a failure is one of the found files or, counting on from those, one of the
// searches.
class DatasetOpener {
 public:
  explicit DatasetOpener(FoundFiles found);

  std::vector<uint32_t> MetadataFiles() const;
  // One that could not be read may be left out if it is hidden, as it is beside the matches of a
  // glob.
  Status AddMetadata(uint32_t file, std::string_view content);
  // Returns the files that a search has found and that no metadata vouches for.
  Result<std::vector<uint32_t>> Choose();
  // If all of a search's files are excluded they all stay, so that reading them says what is wrong.
  void Exclude(uint32_t file) { is_excluded_[file] = 1; }
  // `format` is for the note on what was skipped.
  Dataset Finish(std::string_view format);

 private:
  struct Folder {
    uint32_t info;
    std::vector<TfdsSplit> splits;
  };
  // The found files from `begin` up to `end` are those of one search, or are one that was named.
  struct Run {
    uint32_t begin;
    uint32_t end;
    NameTable names;
    std::vector<uint32_t> files;  // By `names`.
    std::vector<Folder> folders;
    std::vector<DatasetPart> parts;
  };

  const FoundFile& file(uint32_t number) const { return found_.files[number]; }
  std::string PathOf(const Folder& folder, std::string_view name) const;
  std::optional<uint32_t> Find(const Run& run, const Folder& folder, std::string_view name) const;
  size_t CountPresent(const Run& run, const Folder& folder, const TfdsSplit& split) const;
  void Annotate(const Run& run, const Folder& folder);
  Status AddParts(const Run& run, const Folder& folder, const TfdsSplit& split,
                  const SplitSlice& slice, std::vector<DatasetPart>& parts);
  Status ChooseSplits(Run& run, std::string_view slices);
  void ChooseAll(Run& run);
  Status CheckOneSplit(const Run& run) const;
  Status AboutSearch(const Run& run, Status status) const;

  FoundFiles found_;
  std::vector<Run> runs_;
  std::vector<uint8_t> is_excluded_;
  std::vector<uint32_t> skipped_;
  Dataset dataset_;
};

// As a user would name the folder that holds this file.
std::string FolderName(std::string_view file);

}  // namespace tensorwire
