#include "tensorwire/dataset/formats.h"

#include <algorithm>

#include "tensorwire/dataset/file_names.h"

namespace tensorwire {
namespace {

struct FormatInfo {
  std::string_view name;
  std::string_view extensions;
};

constexpr FormatInfo kFormats[] = {{"TFRecord", ""},
                                   {"JSON", " jsonl ndjson json "},
                                   {"CSV", " csv tsv "},
                                   {"Arrow", " arrow arrows ipc feather "},
                                   {"Parquet", " parquet "},
                                   {".npz", " npz "},
                                   {".npy", " npy "},
                                   {"Matrix Market", " mtx "},
                                   {"libsvm", " libsvm svm svmlight "}};

// What TFDS, Hugging Face and others write beside a data set's files: metadata, and cached results.
bool IsMetadataName(std::string_view path) {
  const std::string name = Lowercase(FileOf(path));
  constexpr size_t kHashEnd = 22;
  if (name.starts_with("cache-") && name.ends_with(".arrow"))
    return name.find_first_not_of("0123456789abcdef", 6) == kHashEnd;
  return IsAmong(name,
                 " dataset_info.json dataset_infos.json dataset_dict.json features.json state.json"
                 " datapackage.json croissant.json dataset-metadata.json ");
}

std::string WithoutPercentEscapes(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto digit = [&](size_t at) {
      return at < text.size() ? std::string_view("0123456789abcdef0123456789ABCDEF").find(text[at])
                              : std::string::npos;
    };
    if (text[i] != '%' || digit(i + 1) == std::string::npos || digit(i + 2) == std::string::npos) {
      plain += text[i];
    } else {
      plain += static_cast<char>(digit(i + 1) % 16 * 16 + digit(i + 2) % 16);
      i += 2;
    }
  }
  return IsUtf8(AsBytes(plain)) ? plain : std::string(text);
}

}  // namespace

std::string_view FormatName(Format format) { return kFormats[static_cast<int>(format)].name; }

Format FormatOfName(std::string_view name) {
  if (IsAmong(ExtensionOf(name), " gz zst zstd ")) name = name.substr(0, name.rfind('.'));
  for (const FormatInfo& format : kFormats) {
    if (IsAmong(ExtensionOf(name), format.extensions))
      return static_cast<Format>(&format - kFormats);
  }
  return Format::kTfRecord;
}

// Of hidden files, TFDS's metadata can list only its shards.
bool MayBeCompanion(const FoundFile& file) {
  return file.search && (IsCompanionName(file.name) ||
                         (file.is_hidden && file.name.find(".tfrecord") == std::string::npos));
}

std::vector<Format> FormatsOf(std::span<const FoundFile> files) {
  std::vector<Format> formats;
  for (const bool takes_companions : {false, true}) {
    for (const FoundFile& file : files) {
      const Format format = FormatOfName(file.name);
      const bool counts = takes_companions ? format != Format::kTfRecord : !MayBeCompanion(file);
      if (counts && !(file.search && IsMetadataName(file.name)) &&
          std::ranges::count(formats, format) == 0)
        formats.push_back(format);
    }
    if (!formats.empty()) return formats;
  }
  return {Format::kTfRecord};
}

bool LiesBesideTables(std::string_view name, Format format, bool is_format_given) {
  const bool is_text = format <= Format::kCsv || format >= Format::kMatrixMarket;
  return IsMetadataName(name) ||
         (IsCompanionName(name) && FormatOfName(name) != format &&
          !(is_format_given && is_text && IsAmong(ExtensionOf(name), " txt csv json ")));
}

Status CheckHasNoLog(std::string_view folder, std::string_view root,
                     const std::function<bool(const std::string&)>& is_folder) {
  for (;;) {
    const bool is_delta = is_folder(StrCat(folder, "_delta_log"));
    if (is_delta || is_folder(StrCat(folder, ".hoodie")))
      return Fail(Code::kMismatch, "it is ", is_delta ? "a Delta Lake" : "an Apache Hudi",
                  " table, whose log is not read, and its files may hold rows that were deleted or "
                  "replaced; export the table to plain Parquet first");
    const std::string_view name = folder.substr(0, folder.size() - 1);
    // A partition may have been named, so the log may be above that too.
    if (name.size() <= root.size() && FileOf(name).find('=') == std::string::npos) return {};
    folder = FolderOf(name);
  }
}

FolderValues PartitionValuesIn(std::string_view path) {
  FolderValues values;
  for (size_t end = 0; (end = path.find_first_of("/\\")) != std::string::npos;
       path.remove_prefix(end + 1)) {
    const size_t equals = path.find('=');
    if (equals == 0 || equals > end) continue;
    const std::string key = WithoutPercentEscapes(path.substr(0, equals));
    const std::string_view value = path.substr(equals + 1, end - equals - 1);
    if (value == "__HIVE_DEFAULT_PARTITION__") continue;
    std::erase_if(values, [&](const auto& earlier) { return earlier.first == key; });
    values.emplace_back(key, WithoutPercentEscapes(value));
  }
  return values;
}

}  // namespace tensorwire
