// Sparse matrices and dense arrays, a record for each row.

#include <algorithm>
#include <set>

#include "tensorwire/file/importing.h"
#include "tensorwire/file/text_file.h"
#include "tensorwire/matrix/dense_rows.h"
#include "tensorwire/matrix/libsvm.h"
#include "tensorwire/matrix/matrix_market.h"
#include "tensorwire/matrix/scipy_npz.h"

namespace tensorwire {
namespace {

Buffer BytesOf(InputFile& file, uint64_t offset, size_t size, const std::string& name) {
  ByteBuffer bytes;
  if (file.Read(offset, bytes.Extend(size), size) < size)
    Require(Fail(Code::kTruncated, "it has become shorter since it was opened"), name);
  return bytes.Finish();
}

// The elements of `count` rows, as an array of only those rows would store them.
Buffer RowsOf(InputFile& file, const NpyHeader& header, uint64_t first, uint64_t count,
              const std::string& name) {
  const auto read = [&](uint64_t item, uint64_t items) {
    return BytesOf(file, header.size + item * header.item_size, items * header.item_size, name);
  };
  if (!header.is_fortran || count == header.rows())
    return read(first * header.row_items, count * header.row_items);
  ByteBuffer rows;
  for (uint64_t column = 0; column < header.row_items; ++column)
    rows.Append(read(column * header.rows() + first, count).bytes());
  return rows.Finish();
}

class MatrixImport {
 public:
  explicit MatrixImport(const ImportOptions& options)
      : options_(options), matrix_options_{options.sparse_as_features, false, {}, options.limits} {
    if (!options.schema.empty())
      Require(InvalidArgument("a matrix has its own types, and takes no --schema"));
    for (const auto& [name, kind] : options.casts) {
      if (kind == Kind::kFloat) matrix_options_.cast_to_float.push_back(name);
    }
    if (!IsWanted("label")) matrix_options_.cast_to_float.emplace_back("label");
  }

  void AddMatrixMarket(size_t file, const FilePart& part) {
    MatrixMarketReader reader(options_.limits);
    ForEachBlock(part, [&](std::string_view text, bool is_last) {
      Require(reader.Read(text, is_last), part.path);
    });
    AddSparse(file, part.path, reader.Finish());
  }

  void AddLibsvm(std::span<const FilePart> parts) {
    LibsvmLayout layout = {options_.width.value_or(0), options_.width.has_value()};
    for (const bool only_surveys : {true, false}) {
      for (size_t file = 0; file < parts.size(); ++file) {
        const std::string& name = parts[file].path;
        LibsvmReader reader(layout, only_surveys, matrix_options_);
        ForEachBlock(parts[file], [&](std::string_view text, bool is_last) {
          GiveRecords(options_, file, name, Checked(reader.Read(text, is_last), name));
        });
        layout = reader.layout();
        if (!only_surveys) Tell(name, reader.note());
      }
    }
  }

  void AddNpz(size_t file, const NpzFile& npz) {
    std::vector<std::string> names;
    for (const auto& [name, part] : npz.arrays) names.push_back(name);
    if (!IsSparseNpz(names)) return AddDense(file, npz, true);
    const auto member = [&](std::string_view name) -> std::optional<Buffer> {
      const size_t at = std::ranges::find(names, name) - names.begin();
      if (at == names.size()) return std::nullopt;
      const FilePart& part = npz.arrays[at].second;
      return BytesOf(*part.Open(), 0, part.Find().size.value_or(0), npz.name);
    };
    AddSparse(file, npz.name, Checked(ReadSparseNpz(member, options_.limits), npz.name));
  }

  void AddDense(size_t file, const NpzFile& npz, bool names_arrays) {
    if (options_.sparse_as_features)
      Require(InvalidArgument("--sparse-as is for sparse matrices, and this is dense"), npz.name);
    const bool has_wanted =
        std::ranges::any_of(npz.arrays, [&](const auto& one) { return IsWanted(one.first); });
    std::vector<NamedArray> arrays;
    std::vector<std::unique_ptr<InputFile>> inputs;
    std::set<std::string> types;
    uint64_t row_bytes = 1;
    for (const auto& [name, part] : npz.arrays) {
      if (has_wanted && !IsWanted(name)) continue;
      const uint64_t size = part.Find().size.value_or(0);
      const Buffer head = BytesOf(*inputs.emplace_back(part.Open()), 0,
                                  std::min<uint64_t>(size, kMostNpyHeaderBytes), npz.name);
      const Result<NpyHeader> header = ParseNpyHeader(head.bytes(), size);
      if (!header.ok()) throw BadInput(npz.name, names_arrays ? name + ".npy" : "", header.error());
      NamedArray& array = arrays.emplace_back(NamedArray{name, *header});
      for (const auto& cast : options_.casts)
        array.cast = cast.first == name ? cast.second : array.cast;
      types.insert(StrCat(name, " of ", Info(header->dtype).name));
      row_bytes += header->row_items * header->item_size;
    }
    Require(DenseRowEncoder::Check(arrays, options_.limits), npz.name);
    CheckSameType(npz.name, JoinedNames(std::vector(types.begin(), types.end()), " and "));
    DenseRowEncoder encoder(arrays, options_.limits);
    const uint64_t rows = arrays[0].header.rows();
    // In Fortran order a block is gathered from all over the file, so there are to be few.
    const uint64_t step = std::clamp<uint64_t>((16 << 20) / row_bytes, 1, 1 << 16);
    for (uint64_t first = 0; first < rows; first += step) {
      const uint64_t count = std::min(step, rows - first);
      std::vector<Buffer> pieces;
      for (size_t i = 0; i < arrays.size(); ++i)
        pieces.push_back(RowsOf(*inputs[i], arrays[i].header, first, count, npz.name));
      GiveRecords(options_, file, npz.name, Checked(encoder.Encode(count, pieces), npz.name));
    }
  }

 private:
  bool IsWanted(const std::string& name) const {
    return !options_.features || std::ranges::count(*options_.features, name) > 0 ||
           std::ranges::count(*options_.features, name + "/shape") > 0;
  }

  void ForEachBlock(const FilePart& part,
                    const std::function<void(std::string_view, bool)>& visit) const {
    TextFile text(part, options_);
    ByteBuffer block;
    for (bool is_last = false; !is_last; block.Clear()) {
      is_last = text.Read(1, block);
      visit(AsText(block.bytes()), is_last);
    }
  }

  void AddSparse(size_t file, const std::string& name, MatrixEntries entries) {
    SparseMatrix matrix(std::move(entries), matrix_options_);
    CheckSameType(name, StrCat("a sparse matrix of ", Info(matrix.dtype()).name));
    for (Array frames; (frames = Checked(matrix.Next(), name)).length > 0;)
      GiveRecords(options_, file, name, frames);
    Tell(name, matrix.note());
  }

  // Refuses a file whose rows could not be batched with those of the files before it.
  void CheckSameType(const std::string& name, const std::string& type) {
    if (!first_) first_.emplace(name, type);
    if (type != first_->second)
      Require(Fail(Code::kMismatch, "it holds ", type, ", but ", first_->first, " holds ",
                   first_->second),
              name);
  }

  void Tell(const std::string& name, const std::string& note) const {
    if (!note.empty() && options_.on_warning) options_.on_warning(StrCat(name, ": ", note));
  }

  const ImportOptions& options_;
  MatrixOptions matrix_options_;
  std::optional<std::pair<std::string, std::string>> first_;  // Its name and its type.
};

}  // namespace

void ImportFiles(const Paths& paths, const ImportOptions& options) {
  const Format format = paths.format();
  if (format == Format::kCsv || format == Format::kJson) return ImportText(paths, options);
  MatrixImport import(options);
  if (format == Format::kLibsvm) return import.AddLibsvm(paths.parts());
  if (format != Format::kMatrixMarket && format != Format::kNpy)
    Require(InvalidArgument(FormatName(format), " is not imported by this function"));
  for (size_t file = 0; file < paths.parts().size(); ++file) {
    const FilePart& part = paths.parts()[file];
    format == Format::kNpy ? import.AddDense(file, {part.path, {{"x", part}}}, false)
                           : import.AddMatrixMarket(file, part);
  }
}

void ImportNpz(std::span<const NpzFile> files, const ImportOptions& options) {
  MatrixImport import(options);
  for (size_t file = 0; file < files.size(); ++file) import.AddNpz(file, files[file]);
}

}  // namespace tensorwire
