#include "tensorwire/matrix/stacking.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/matrix/npy.h"
#include "tensorwire/matrix/sparse_row.h"
#include "tensorwire/query/name_finder.h"
#include "tensorwire/query/values.h"
#include "tensorwire/sparse/ops.h"
#include "tensorwire/tensor/elements.h"

namespace tensorwire {
namespace {

constexpr size_t kBatchBytes = 1 << 20;

// A whole .npy file, in the ZIP file's member of that name.
StackedFile SmallArray(const char* name, const Array& values, Int64Span shape,
                       uint64_t characters = 0) {
  ByteBuffer file(WriteNpyHeader(values.dtype, shape, characters).bytes());
  AppendNpyElements(values, characters, file);
  return {name, file.Finish()};
}

class DenseStacker : public Stacker {
 public:
  DenseStacker(const StackPlan& plan, TensorOptions options)
      : Stacker(plan, std::move(options), plan.columns.size()) {}

  Status Add(const Record& /*record*/, Payload /*payload*/) override {
    TW_ASSIGN(const std::vector<StoredTensor> found, options_.Find(parser()));
    std::vector<const StoredTensor*> row;
    Budget budget(options_.limits);
    for (const TensorColumn& column : plan_.columns) {
      TW_ASSIGN(const StoredTensor* stored, TensorFor(column, found, parser()));
      if (stored == nullptr || !Fits(*stored, column))
        return Fail(Code::kMismatch, "the file has changed since it was first read");
      TW_TRY(budget.Spend("padding the strings", stored->count() * stored->dense[0].size(),
                          column.longest));
      row.push_back(stored);
    }
    for (size_t i = 0; i < row.size(); ++i) {
      for (const Tensor& tensor : row[i]->dense)
        AppendNpyElements(tensor.values, CharactersOf(plan_.columns[i]), bodies_[i]);
    }
    ++rows_;
    return {};
  }

  std::vector<StackedFile> Files() const override {
    std::vector<StackedFile> files;
    for (const TensorColumn& column : plan_.columns) {
      Shape shape = {rows_};
      if (column.is_list) shape.push_back(column.count);
      if (!column.is_plain || column.shape[0] != 1)
        shape.insert(shape.end(), column.shape.begin(), column.shape.end());
      files.push_back({column.name, WriteNpyHeader(column.dtype, shape, CharactersOf(column))});
    }
    return files;
  }

 private:
  static uint64_t CharactersOf(const TensorColumn& column) {
    return std::max<uint64_t>(column.longest, 1);
  }

  static bool Fits(const StoredTensor& stored, const TensorColumn& column) {
    for (const Tensor& tensor : stored.dense) {
      for (size_t i = 0; tensor.dtype == DType::kString && i < tensor.size(); ++i) {
        if (tensor.values.SizeOf(i) > column.longest || !IsUtf8(tensor.values.BytesAt(i)))
          return false;
      }
    }
    return true;
  }
};

// Each vector is a row, and each matrix some rows. A record with neither is an empty row.
class SparseStacker : public Stacker {
 public:
  SparseStacker(const StackPlan& plan, TensorOptions options)
      : Stacker(plan, std::move(options), plan.format == MatrixFormat::kNpz ? 3 : 1),
        beside_(*NameFinder::Of(std::array<std::string, 2>{"label", "qid"})) {}

  Status Add(const Record& /*record*/, Payload /*payload*/) override {
    TW_ASSIGN(const std::vector<StoredTensor> found, options_.Find(parser()));
    TW_ASSIGN(const StoredTensor* stored, TensorFor(plan_.columns[0], found, parser()));
    if (plan_.format == MatrixFormat::kLibsvm) TW_TRY(MakeLineStart());
    std::vector<SparseTensor> tensors;
    Budget budget(options_.limits);
    for (size_t i = 0; stored != nullptr && i < stored->count(); ++i) {
      TW_ASSIGN(const SparseTensor sparse,
                stored->dense.empty() ? stored->sparse[i] : DenseToSparse(stored->dense[i]));
      TW_ASSIGN(tensors.emplace_back(), ReorderSparse(sparse));
      TW_TRY(CheckBounds(sparse));
      if (sparse.rank() == 2)
        TW_TRY(budget.Spend("the empty rows", sparse.dense_shape.int64s()[0]));
    }
    if (stored == nullptr) return WriteRow();
    for (const SparseTensor& sparse : tensors) TW_TRY(AddRows(sparse));
    return {};
  }

  std::vector<StackedFile> Files() const override {
    const TensorColumn& column = plan_.columns[0];
    if (plan_.format == MatrixFormat::kLibsvm) return {{}};
    if (plan_.format == MatrixFormat::kMatrixMarket) {
      const char* field = column.dtype == DType::kUint64                  ? "unsigned-integer"
                          : IsIntegral(column.dtype)                      ? "integer"
                          : Info(column.dtype).family == Family::kComplex ? "complex"
                                                                          : "real";
      return {{"", Buffer::CopyOf(
                       AsBytes(StrCat("%%MatrixMarket matrix coordinate ", field, " general\n",
                                      rows_, " ", column.width, " ", entries_, "\n")))}};
    }
    ByteBuffer pointers(WriteNpyHeader(DType::kInt64, std::array{rows_ + 1}).bytes());
    pointers.Push<int64_t>(0);
    ValuesBuilder format;
    format.AddString(AsBytes(std::string_view("csr")));
    return {{"indices", WriteNpyHeader(DType::kInt64, {&entries_, 1})},
            {"data", WriteNpyHeader(dtype(), {&entries_, 1})},
            {"indptr", pointers.Finish()},
            SmallArray("format", format.Finish(DType::kString), {}, 3),
            SmallArray("shape", Int64Array(std::array{rows_, column.width}),
                       std::array<int64_t, 1>{2})};
  }

 private:
  // SciPy has no matrices of 16-bit floats.
  DType dtype() const {
    return Info(plan_.columns[0].dtype).family == Family::kHalf ? DType::kFloat32
                                                                : plan_.columns[0].dtype;
  }

  Status MakeLineStart() {
    const std::span<const Found> found = beside_.Find(parser().view(), parser().names());
    line_start_.Clear();
    for (const int i : {0, 1}) {
      ValueCursor values(found[i].features);
      const Kind kind = found[i].features.empty() ? Kind::kNone : found[i].features[0].kind;
      if (i == 0 ? kind < Kind::kFloat : values.left() > (kind == Kind::kInt64 ? 1 : 0))
        return Fail(
            Code::kMismatch,
            i == 0
                ? "libsvm needs numbers in a feature called \"label\"; --rename gives one that name"
                : "\"qid\" must be one integer");
      for (const char* joint = i == 0 ? "" : " qid:"; values.left() > 0; joint = ",") {
        const Value value = values.Next();
        line_start_.Append(joint);
        kind == Kind::kFloat ? AppendFloat(value.real, line_start_)
                             : AppendInteger(value.integer, line_start_);
      }
    }
    return {};
  }

  Status AddRows(const SparseTensor& sparse) {
    const bool is_vector = sparse.rank() == 1;
    const Array& values = sparse.values.values;
    const size_t size = Info(values.dtype).size;
    size_t entry = 0;
    for (int64_t row = 0; row < (is_vector ? 1 : sparse.dense_shape.int64s()[0]); ++row) {
      for (; entry < sparse.entries() && (is_vector || sparse.index(entry)[0] == row); ++entry) {
        if (values.dtype == dtype()) {
          row_.Add(sparse.index(entry).back(), values.values.bytes().subspan(entry * size, size));
        } else {
          row_.columns.push_back(sparse.index(entry).back());
          row_.values.Push(static_cast<float>(RealAt(values, entry)));
        }
      }
      TW_TRY(WriteRow());
    }
    return {};
  }

  // A float32 is written as the double that it equals, since that is what the readers make of it.
  static void WriteValue(const Array& values, size_t i, ByteBuffer& out) {
    if (values.dtype == DType::kUint64)
      return AppendInteger(static_cast<uint64_t>(IntegerAt(values, i)), out);
    if (IsIntegral(values.dtype)) return AppendInteger(IntegerAt(values, i), out);
    const size_t parts = Info(values.dtype).family == Family::kComplex ? 2 : 1;
    for (size_t part = 0; part < parts; ++part) {
      if (part > 0) out.Push(' ');
      AppendFloat(RealAt(values, i * parts + part), out);
    }
  }

  Status WriteRow() {
    TW_TRY(row_.Canonicalize(dtype()));
    // Readers skip an empty line, which would move every later row.
    if (plan_.format == MatrixFormat::kLibsvm && line_start_.empty() && row_.columns.empty())
      return Fail(Code::kMismatch, "libsvm cannot hold a row with no label and no entry");
    ++rows_;
    entries_ += static_cast<int64_t>(row_.columns.size());
    if (plan_.format == MatrixFormat::kNpz) {
      bodies_[0].Append(AsBytes(Int64Span(row_.columns)));
      bodies_[1].Append(row_.values.bytes());
      bodies_[2].Push(entries_);
    } else {
      WriteText(bodies_[0]);
    }
    row_.Clear();
    return {};
  }

  void WriteText(ByteBuffer& out) {
    const Array values = Array::Primitive(dtype(), Buffer::CopyOf(row_.values.bytes()));
    const bool is_libsvm = plan_.format == MatrixFormat::kLibsvm;
    out.Append(line_start_.bytes());
    for (size_t i = 0; i < values.length; ++i) {
      if (!is_libsvm) AppendInteger(rows_, out);
      out.Push(' ');
      AppendInteger(row_.columns[i] + (is_libsvm ? 0 : 1), out);
      out.Push(is_libsvm ? ':' : ' ');
      WriteValue(values, i, out);
      if (!is_libsvm) out.Push('\n');
    }
    if (is_libsvm) out.Push('\n');
  }

  NameFinder beside_;
  ByteBuffer line_start_;  // Of libsvm: the labels and the qid.
  SparseRow row_;
  int64_t entries_ = 0;
};

}  // namespace

std::unique_ptr<Stacker> Stacker::For(const StackPlan& plan, TensorOptions options) {
  options.plain_lists = true;
  if (plan.is_sparse) return std::make_unique<SparseStacker>(plan, std::move(options));
  for (const TensorColumn& column : plan.columns) options.arrays.push_back(column.name);
  return std::make_unique<DenseStacker>(plan, std::move(options));
}

bool Stacker::Full() const {
  size_t size = 0;
  for (const ByteBuffer& body : bodies_) size += body.size();
  return size >= kBatchBytes;
}

std::vector<Buffer> Stacker::TakeBodies() {
  std::vector<Buffer> taken;
  for (ByteBuffer& body : bodies_) taken.push_back(body.Finish());
  return taken;
}

}  // namespace tensorwire
