// Matrices and arrays to records.

#include "boundary.h"
#include "tensorwire/matrix/dense_rows.h"
#include "tensorwire/matrix/libsvm.h"
#include "tensorwire/matrix/matrix_market.h"
#include "tensorwire/matrix/scipy_npz.h"

namespace tensorwire::js {
namespace {

MatrixOptions OptionsFrom(const val& options) {
  return {FlagAt(options, "asFeatures"), FlagAt(options, "isExact"),
          NamesFrom(options["castToFloat"]), LimitsFrom(options["limits"])};
}

val Frames(Result<Array> frames, const std::string& note) {
  return ToJs(std::move(frames), [&](const Array& records) {
    return Object({{"records", ToJs(records)}, {"note", Text(note)}});
  });
}

class Matrix {
 public:
  explicit Matrix(const val& options) : options_(OptionsFrom(options)), text_(options_.limits) {}

  val ReadText(const val& piece, bool is_last) {
    const Status status = text_.Read(AsText(BufferFrom(piece).bytes()), is_last);
    if (status.ok() && is_last) matrix_.emplace(text_.Finish(), options_);
    return ToJs(status);
  }

  val ReadNpz(const val& files) {
    const auto member = [&](std::string_view name) {
      const val file = files.call<val>("get", Text(name));
      return file.isUndefined() ? std::nullopt : std::optional(BufferFrom(file));
    };
    Result<MatrixEntries> entries = ReadSparseNpz(member, options_.limits);
    if (entries.ok()) matrix_.emplace(std::move(*entries), options_);
    return ToJs(std::move(entries).status());
  }

  val TypeName() { return Text(Info(matrix_->dtype()).name); }
  val Next() { return Frames(matrix_->Next(), matrix_->note()); }

 private:
  MatrixOptions options_;
  MatrixMarketReader text_;
  std::optional<SparseMatrix> matrix_;
};

class Libsvm {
 public:
  Libsvm(const val& options, const val& layout, bool only_surveys)
      : reader_({layout["width"].as<int64_t>(), FlagAt(layout, "isWidthGiven"),
                 FlagAt(layout, "hasFloatLabels"), FlagAt(layout, "hasQid")},
                only_surveys, OptionsFrom(options)) {}

  val Read(const val& piece, bool is_last) {
    return Frames(reader_.Read(AsText(BufferFrom(piece).bytes()), is_last), reader_.note());
  }

  val Layout() {
    const LibsvmLayout& layout = reader_.layout();
    return Object({{"width", val(layout.width)},
                   {"isWidthGiven", val(layout.is_width_given)},
                   {"hasFloatLabels", val(layout.has_float_labels)},
                   {"hasQid", val(layout.has_qid)}});
  }

 private:
  LibsvmReader reader_;
};

Result<std::vector<NamedArray>> ArraysFrom(const val& list) {
  std::vector<NamedArray> arrays;
  for (size_t i = 0; i < LengthOf(list); ++i) {
    const val one = list[i];
    Result<NpyHeader> header =
        ParseNpyHeader(BufferFrom(one["head"]).bytes(), CountAt(one, "size"));
    if (!header.ok())
      return Fail(header.error().code, TextAt(one, "prefix"), header.error().message);
    arrays.push_back(
        {TextAt(one, "name"), std::move(*header), EnumAt<Kind>(one, "cast").value_or(Kind::kNone)});
  }
  return arrays;
}

val DescribeArrays(const val& list, const val& limits) {
  Result<std::vector<NamedArray>> arrays = ArraysFrom(list);
  if (arrays.ok()) {
    if (const Status status = DenseRowEncoder::Check(*arrays, LimitsFrom(limits)); !status.ok())
      return ToJs(status);
  }
  const auto layout = [](const NamedArray& array) {
    const NpyHeader& header = array.header;
    return Object({{"dtype", Text(Info(header.dtype).name)},
                   {"begin", Number(header.size)},
                   {"itemSize", Number(header.item_size)},
                   {"rowItems", Number(header.row_items)},
                   {"isFortran", val(header.is_fortran)}});
  };
  return ToJs(std::move(arrays), [&](const std::vector<NamedArray>& all) {
    return Object({{"rows", Number(all[0].header.rows())},
                   {"names", List(DenseRowEncoder::NamesOf(all), Text)},
                   {"layouts", List(all, layout)}});
  });
}

// DescribeArrays has accepted the list.
val EncodeArrays(const val& list, const val& limits, size_t rows, const val& pieces) {
  DenseRowEncoder encoder(std::move(*ArraysFrom(list)), LimitsFrom(limits));
  return Frames(encoder.Encode(rows, VectorFrom(pieces, BufferFrom)), "");
}

bool IsSparse(const val& names) { return IsSparseNpz(NamesFrom(names)); }

}  // namespace

EMSCRIPTEN_BINDINGS(matrix) {
  emscripten::class_<Matrix>("SparseMatrix")
      .constructor<const val&>()
      .function("readText", &Matrix::ReadText)
      .function("readNpz", &Matrix::ReadNpz)
      .function("dtype", &Matrix::TypeName)
      .function("next", &Matrix::Next);
  emscripten::class_<Libsvm>("LibsvmReader")
      .constructor<const val&, const val&, bool>()
      .function("read", &Libsvm::Read)
      .function("layout", &Libsvm::Layout);
  emscripten::function("isSparseNpz", &IsSparse);
  emscripten::function("describeArrays", &DescribeArrays);
  emscripten::function("encodeArrays", &EncodeArrays);
}

}  // namespace tensorwire::js
