// Which format some files have by their names, and what lies around the files of a table.

#pragma once

#include "tensorwire/dataset/found_files.h"

namespace tensorwire {

enum class Format : uint8_t {
  kTfRecord,
  kJson,
  kCsv,
  kArrow,
  kParquet,
  kNpz,
  kNpy,
  kMatrixMarket,
  kLibsvm
};

// As messages give it.
std::string_view FormatName(Format format);

// By its extension, without that of its compression. Any that is not known is TFRecord's.
Format FormatOfName(std::string_view name);

// Whether a search has found it, and it need not be data.
bool MayBeCompanion(const FoundFile& file);

// The distinct formats of some files; at least one. What may be a companion counts only if there is
// nothing else, and a README not even then.
std::vector<Format> FormatsOf(std::span<const FoundFile> files);

// Whether a file that a search has found is skipped among tables. If the user has given a format of
// text, a file of it may have any extension that text has.
bool LiesBesideTables(std::string_view name, Format format, bool is_format_given);

// In a Delta Lake or Hudi table a log, and not the listing, says which files count. This fails if
// there is one in `folder`, which ends in a separator, or above it as far as the search's `root`.
Status CheckHasNoLog(std::string_view folder, std::string_view root,
                     const std::function<bool(const std::string&)>& is_folder);

using FolderValues = std::vector<std::pair<std::string, std::string>>;

// What the folders of a path that are named key=value say, as Hive, Spark, pyarrow and DuckDB write
// them. A null is left out.
FolderValues PartitionValuesIn(std::string_view path);

}  // namespace tensorwire
