#include "tensorwire/dataset/file_names.h"

namespace tensorwire {
namespace {

constexpr std::string_view kOtherFormats =
    " 7z array_record arrow arrows avro bmp br bz2 csv db duckdb feather flac gif h5 hdf5 html ipc"
    " jpeg jpg json jsonl libsvm lz4 lzma lzo mat md mp3 mp4 mtx ndjson npy npz orc parquet pdf"
    " pickle pkl png pq pt pth py rar riegeli safetensors snappy sqlite svm sz tar tgz tif tiff tsv"
    " txt wav webp xls xlsx xml xz yaml yml zarr zip zst zstd ";

constexpr std::string_view kCompanionExtensions =
    " json txt idx index tfindex pb pbtxt metadata md rst csv yaml yml cff py ipynb sh log crc "
    "md5 ";
constexpr std::string_view kCompanionNames =
    " licence license copying notice readme citation md5sums ";

// Such as "sha256", followed by `suffix`.
bool NamesChecksum(std::string_view word, std::string_view suffix) {
  const size_t end = std::min(word.find_first_not_of("0123456789", 3), word.size());
  return word.starts_with("sha") && end > 3 && word.substr(end) == suffix;
}

// Names of splits with + between, each of which may have something in brackets after it.
bool IsSumOfSlices(std::string_view text) {
  for (;;) {
    const size_t end = std::min(text.find_first_of("[+ "), text.size());
    if (!IsSplitName(text.substr(0, end))) return false;
    text.remove_prefix(end);
    if (text.starts_with('[')) {
      const size_t close = text.find_first_of("]/");
      if (close == std::string::npos || text[close] != ']') return false;
      text.remove_prefix(close + 1);
    }
    if (text.empty()) return true;
    const size_t plus = text.find_first_not_of(' ');
    if (plus == std::string::npos || text[plus] != '+') return false;
    text.remove_prefix(std::min(text.find_first_not_of(' ', plus + 1), text.size()));
  }
}

}  // namespace

bool IsAmong(std::string_view word, std::string_view words) {
  return word.find(' ') == std::string::npos &&
         words.find(StrCat(" ", word, " ")) != std::string::npos;
}

std::string ExtensionOf(std::string_view path) {
  const size_t dot = FileOf(path).rfind('.');
  return dot == std::string::npos ? "" : Lowercase(FileOf(path).substr(dot + 1));
}

std::string_view FileOf(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view FolderOf(std::string_view path) {
  return path.substr(0, path.size() - FileOf(path).size());
}

bool IsBeingCopied(std::string_view name) { return name.ends_with("._COPYING_"); }

bool IsHidden(std::string_view name, bool only_dot_files) {
  if (name.starts_with('.') || only_dot_files) return name.starts_with('.');
  return (name.starts_with('_') && name.find('=') == std::string::npos) || IsBeingCopied(name);
}

bool IsCompanionName(std::string_view name) {
  const std::string extension = ExtensionOf(name);
  const std::string file = Lowercase(FileOf(name));
  return IsAmong(extension, kCompanionExtensions) || NamesChecksum(extension, "") ||
         NamesChecksum(extension, "sum") || IsAmong(file, kCompanionNames) ||
         NamesChecksum(file, "sums");
}

bool IsSplitName(std::string_view name) {
  return !name.empty() && Lowercase(name).find_first_not_of(
                              "abcdefghijklmnopqrstuvwxyz0123456789_.-") == std::string::npos;
}

std::optional<std::pair<std::string_view, std::string_view>> ParseFolderSplit(
    std::string_view name) {
  for (size_t colon = 0; (colon = name.find(':', colon + 1)) != std::string::npos;) {
    if (IsSumOfSlices(name.substr(colon + 1)))
      return std::pair(name.substr(0, colon), name.substr(colon + 1));
  }
  return std::nullopt;
}

Compression CompressionOfName(std::string_view name) {
  const std::string extension = ExtensionOf(name);
  if (extension == "gz") return Compression::kGzip;
  const bool is_zlib = extension == "zz" || extension == "zlib" || extension == "deflate";
  return is_zlib ? Compression::kZlib : Compression::kNone;
}

std::string_view WithoutCompression(std::string_view name) {
  return CompressionOfName(name) == Compression::kNone ? name : name.substr(0, name.rfind('.'));
}

bool IsArrayRecordName(std::string_view name) {
  const std::string extension = ExtensionOf(name);
  return IsAmong(extension.substr(0, extension.find('-')), " array_record arrayrecord ");
}

Status CheckTfRecordName(std::string_view name) {
  name = WithoutCompression(name);
  const std::string extension = ExtensionOf(name);
  if (IsAmong(extension, kOtherFormats))
    return InvalidArgument("a .", extension, " file is not TFRecord, which would be written here");
  const std::string_view file = FileOf(name);
  const size_t sign = file.rfind('@');
  if (sign == std::string::npos) return {};
  const std::string_view count = file.substr(sign + 1, file.find('.', sign) - sign - 1);
  if (count.empty() || count.find_first_not_of("0123456789") != std::string::npos) return {};
  return InvalidArgument("@", count,
                         " names a shard set only for reading; leave it out, and ask for ", count,
                         " shards");
}

}  // namespace tensorwire
