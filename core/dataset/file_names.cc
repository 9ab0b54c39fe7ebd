#include "tensorwire/dataset/file_names.h"

namespace tensorwire {
namespace {

constexpr std::string_view kOtherFormats =
    " 7z array_record arrow arrows avro bmp br bz2 csv db duckdb feather flac gif h5 hdf5 html ipc"
    " jpeg jpg json jsonl libsvm lz4 lzma lzo mat md mp3 mp4 mtx ndjson npy npz orc parquet pdf"
    " pickle pkl png pq pt pth py rar riegeli safetensors snappy sqlite svm sz tar tgz tif tiff tsv"
    " txt wav webp xls xlsx xml xz yaml yml zarr zip zst zstd ";

std::string_view FileOf(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string ExtensionOf(std::string_view path) {
  const size_t dot = FileOf(path).rfind('.');
  return dot == std::string::npos ? "" : Lowercase(FileOf(path).substr(dot + 1));
}

}  // namespace

Compression CompressionOfName(std::string_view name) {
  const std::string extension = ExtensionOf(name);
  if (extension == "gz") return Compression::kGzip;
  const bool is_zlib = extension == "zz" || extension == "zlib" || extension == "deflate";
  return is_zlib ? Compression::kZlib : Compression::kNone;
}

Status CheckTfRecordName(std::string_view name) {
  if (CompressionOfName(name) != Compression::kNone) name = name.substr(0, name.rfind('.'));
  const std::string extension = ExtensionOf(name);
  if (kOtherFormats.find(StrCat(" ", extension, " ")) != std::string::npos)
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
