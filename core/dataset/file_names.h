// What the names of files mean, on a disk and in a bucket alike.

#pragma once

#include "tensorwire/record/record.h"

namespace tensorwire {

inline constexpr std::string_view kTfdsInfo = "dataset_info.json";

// The last part of a path or a URL, and all before it.
std::string_view FileOf(std::string_view path);
std::string_view FolderOf(std::string_view path);
// In small letters, and without its dot.
std::string ExtensionOf(std::string_view path);
// `words` has a space before and after each.
bool IsAmong(std::string_view word, std::string_view words);

// Whether a search skips this part of a path. As in Hadoop and Spark, those are dot files, markers
// such as _SUCCESS and uploads in progress, but not a partition such as _id=1. Among media and
// logs, which have names such as _DSC0001.jpg, only dot files are.
bool IsHidden(std::string_view name, bool only_dot_files = false);
bool IsBeingCopied(std::string_view name);
// Whether files of such a name often lie beside data: notes, indexes, scripts and checksums.
bool IsCompanionName(std::string_view name);

// The folder and the rest of "FOLDER:train", or of "FOLDER:train[:80%]+test".
std::optional<std::pair<std::string_view, std::string_view>> ParseFolderSplit(
    std::string_view name);
bool IsSplitName(std::string_view name);

// gzip for .gz, zlib for .zz, .zlib and .deflate, and otherwise none.
Compression CompressionOfName(std::string_view name);
// Without such an extension.
std::string_view WithoutCompression(std::string_view name);

// As in train.array_record or train.array_record-00000-of-00004.
bool IsArrayRecordName(std::string_view name);

// Fails if a TFRecord file of this name would be taken for something else: another format, or a
// shard set. Any extension that is not known may be a TFRecord file's.
Status CheckTfRecordName(std::string_view name);

}  // namespace tensorwire
