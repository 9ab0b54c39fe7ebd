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
    entries_.height = IntegerAt(shape, 0);
    entries_.width = IntegerAt(shape, 1);
    TW_ASSIGN(const Array values, Get("data"));
    if (entries_.height < 0 || entries_.width < 0 || values.dtype == DType::kString)
      return Fail(Code::kMalformed, "its shape is negative, or its values are not numbers");
    entries_.dtype = values.dtype;
    entries_.values.Append(values.values.bytes());
    count_ = values.length;
    return CheckMatrixHeight(entries_.height, count_, limits_);
  }

  Status AddIndex(int64_t index, bool is_row) {
    if (index < 0 || index >= (is_row ? entries_.height : entries_.width))
      return Fail(Code::kMalformed, "it has an entry in ", is_row ? "row " : "column ", index,
                  ", outside its shape [", entries_.height, ",", entries_.width, "]");
    is_row ? entries_.rows.Push(static_cast<uint32_t>(index)) : entries_.columns.Push(index);
    return {};
  }

  Status AddIndices(std::string_view name, bool are_rows) {
    TW_ASSIGN(const Array indices, Integers(name, count_));
    for (size_t i = 0; i < count_; ++i) TW_TRY(AddIndex(IntegerAt(indices, i), are_rows));
    return {};
  }

  Status ReadCoordinates() {
    TW_TRY(AddIndices("row", true));
    return AddIndices("col", false);
  }

  Status ReadCompressed(bool by_row) {
    const uint64_t lines = by_row ? entries_.height : entries_.width;
    TW_ASSIGN(const Array pointers, Integers("indptr", lines + 1));
    uint64_t entry = 0;
    for (size_t line = 0; line <= lines; ++line) {
      const uint64_t end = IntegerAt(pointers, line);
      if (end < entry || end > (line == 0 ? 0 : count_) || (line == lines && end != count_))
        return Fail(Code::kMalformed, "its array \"indptr\" does not rise from 0 to ", count_);
      for (; entry < end; ++entry) TW_TRY(AddIndex(static_cast<int64_t>(line) - 1, by_row));
    }
    return AddIndices("indices", !by_row);
  }

  const NpzMember& member_;
  Limits limits_;
  MatrixEntries entries_;
  size_t count_ = 0;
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
