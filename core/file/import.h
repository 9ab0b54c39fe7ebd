// Tables and matrices to records. The types of the columns are settled over all the files, before
// any record. docs/tables.md and docs/sparse-data.md have the rules.
//
// Parquet, Arrow IPC, ZIP and other encodings than UTF-8 are left to the host's libraries.

#pragma once

#include "tensorwire/file/error.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/table/arrow_abi.h"
#include "tensorwire/table/plan.h"
#include "tensorwire/text/csv_header.h"

namespace tensorwire {

// Gives the UTF-8 of the next bytes of one file.
using Transcoder = std::function<std::string(Bytes bytes, bool is_last)>;

struct ImportOptions {
  // By default, all. A name such as `a` stands for `a/b` too.
  std::optional<std::vector<std::string>> features;
  RowSchema schema;  // The types of the columns that it names.
  std::vector<std::pair<std::string, Kind>> casts;
  bool fills_nulls = false;
  Limits limits;
  // Of text.
  std::function<Transcoder()> make_transcoder;
  CsvHeaderOptions csv;
  bool is_quoting_given = false;
  bool has_decimal_comma = false;
  uint64_t header_line = 1;
  // Of sparse matrices.
  bool sparse_as_features = false;
  std::optional<int64_t> width;

  // Takes the next frames of one of the files, in a binary array.
  std::function<void(size_t file, const Array& frames)> on_records;
  std::function<void(const std::string& message)> on_warning;
  std::function<void()> poll;  // Is called often, and may throw.
};

// CSV, JSON, Matrix Market, libsvm or .npy.
void ImportFiles(const Paths& paths, const ImportOptions& options);

// One .npz file, which the host has unpacked. The names are without ".npy".
struct NpzFile {
  std::string name;
  std::vector<std::pair<std::string, FilePart>> arrays;
};
void ImportNpz(std::span<const NpzFile> files, const ImportOptions& options);

struct ArrowSource {
  std::string name;
  FolderValues folder_values;
  std::function<void(ArrowArrayStream*)> open;
  std::optional<uint64_t> rows;  // If that is known. Without it, it is opened only once.
};
// Every column, by the rule on values. `on_plan` is shown the columns before any record is made.
void ImportArrow(std::span<const ArrowSource> sources, const ImportOptions& options,
                 const std::function<void(const TablePlan&)>& on_plan = nullptr);
// Just the fields of the schema, as Spark's connector writes them. Without a message, the one
// binary column holds whole records.
void ImportArrowRows(const ArrowSource& source, std::optional<Message> message,
                     const ImportOptions& options);

}  // namespace tensorwire
