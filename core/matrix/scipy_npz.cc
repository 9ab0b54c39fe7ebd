#include "tensorwire/matrix/scipy_npz.h"

#include <algorithm>

#include "tensorwire/matrix/npy.h"
#include "tensorwire/tensor/elements.h"

namespace tensorwire {
namespace {

class NpzReader {
 public:
  NpzReader(const NpzMember& member, const Limits& limits) : member_(member), limits_(limits) {}

  Result<MatrixEntries> Read() && {
    TW_ASSIGN(const Array format, Get("format"));
    const std::string_view name =
        format.dtype == DType::kString && format.length == 1 ? AsText(format.BytesAt(0)) : "";
    if (name != "csr" && name != "csc" && name != "coo")
      return Fail(Code::kMismatch, "its format is ",
                  IsUtf8(AsBytes(name)) ? Quoted(name) : "unknown",
                  ", and only CSR, CSC and COO are read; save matrix.tocsr()");
    TW_TRY(ReadShapeAndValues());
    TW_TRY(name == "coo" ? ReadCoordinates() : ReadCompressed(name == "csr"));
    return std::move(entries_);
  }

 private:
  Result<Array> Get(std::string_view name) const {
    const std::optional<Buffer> file = member_(name);
    if (!file) return Fail(Code::kMalformed, "it has no array ", Quoted(name));
    Result<Tensor> tensor = ParseNpy(file->bytes());
    if (!tensor.ok()) return Fail(tensor.error().code, name, ".npy: ", tensor.error().message);
    return std::move(tensor->values);
  }

  Result<Array> Integers(std::string_view name, std::optional<uint64_t> count) const {
    TW_ASSIGN(Array integers, Get(name));
    if (!IsIntegral(integers.dtype) || integers.length != count.value_or(integers.length))
      return Fail(Code::kMalformed, "its array ", Quoted(name), " is not ",
                  count ? Plural(*count, "integer") : "integers");
    return integers;
  }

  Status ReadShapeAndValues() {
    TW_ASSIGN(const Array shape, Integers("shape", std::nullopt));
    if (shape.length != 2)
      return Fail(Code::kMismatch, "it has ", Plural(shape.length, "dimension"),
                  ", and is no matrix; reshape it");
    const int64_t height = IntegerAt(shape, 0);
    const int64_t width = IntegerAt(shape, 1);
    TW_ASSIGN(values_, Get("data"));
    if (height < 0 || width < 0 || values_.dtype == DType::kString)
      return Fail(Code::kMalformed, "its shape is negative, or its values are not numbers");
    TW_TRY(CheckMatrixHeight(height, values_.length, limits_));
    entries_ = MatrixEntries(values_.dtype, height, width, values_.length);
    return {};
  }

  Status Add(int64_t row, int64_t column, size_t entry) {
    const bool has_bad_row = row < 0 || row >= entries_.height();
    if (has_bad_row || column < 0 || column >= entries_.width())
      return Fail(Code::kMalformed, "it has an entry in ", has_bad_row ? "row " : "column ",
                  has_bad_row ? row : column, ", outside its shape [", entries_.height(), ",",
                  entries_.width(), "]");
    entries_.Add(row, column, values_.values.data() + entry * Info(values_.dtype).size);
    return {};
  }

  Status ReadCoordinates() {
    TW_ASSIGN(const Array rows, Integers("row", values_.length));
    TW_ASSIGN(const Array columns, Integers("col", values_.length));
    for (size_t i = 0; i < rows.length; ++i)
      TW_TRY(Add(IntegerAt(rows, i), IntegerAt(columns, i), i));
    return {};
  }

  Status ReadCompressed(bool by_row) {
    const uint64_t lines = by_row ? entries_.height() : entries_.width();
    const size_t count = values_.length;
    TW_ASSIGN(const Array pointers, Integers("indptr", lines + 1));
    TW_ASSIGN(const Array indices, Integers("indices", count));
    uint64_t entry = 0;
    for (size_t line = 0; line <= lines; ++line) {
      const uint64_t end = IntegerAt(pointers, line);
      if (end < entry || end > (line == 0 ? 0 : count) || (line == lines && end != count))
        return Fail(Code::kMalformed, "its array \"indptr\" does not rise from 0 to ", count);
      for (const auto own = static_cast<int64_t>(line) - 1; entry < end; ++entry) {
        const int64_t other = IntegerAt(indices, entry);
        TW_TRY(Add(by_row ? own : other, by_row ? other : own, entry));
      }
    }
    return {};
  }

  const NpzMember& member_;
  Limits limits_;
  MatrixEntries entries_;
  Array values_;
};

}  // namespace

bool IsSparseNpz(std::span<const std::string> names) {
  return std::ranges::all_of(std::array{"format", "shape", "data"},
                             [&](const char* name) { return std::ranges::count(names, name) > 0; });
}

Result<MatrixEntries> ReadSparseNpz(const NpzMember& member, const Limits& limits) {
  return NpzReader(member, limits).Read();
}

}  // namespace tensorwire
