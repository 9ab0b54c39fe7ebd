// Sparse batches: whatever deserializes goes through every operation, and no entry is lost.

#include "fuzz.h"
#include "tensorwire/array/builder.h"
#include "tensorwire/sparse/checkpoint.h"
#include "tensorwire/sparse/ops.h"
#include "tensorwire/sparse/serialize.h"
#include "tensorwire/sparse/slices.h"

namespace tensorwire::fuzz {
namespace {

void Exercise(const SparseTensor& sparse) {
  const size_t entries = sparse.entries();
  const bool valid = ValidateSparse(sparse).ok();
  const Result<SparseTensor> reordered = ReorderSparse(sparse);
  REQUIRE(!valid || Fingerprint(*reordered) == Fingerprint(sparse));
  const Result<SparseTensor> whole =
      SliceSparse(sparse, Shape(sparse.rank(), 0), sparse.dense_shape.int64s());
  REQUIRE(!whole.ok() || whole->entries() == entries);
  if (const auto dense = SparseToDense(sparse, nullptr, kLimits); dense.ok())
    REQUIRE(DenseToSparse(*dense)->entries() <= entries);
  if (const auto matrix = SparseToCsr(sparse, kLimits); matrix.ok())
    REQUIRE(Fingerprint(*CsrToSparse(*matrix)) == Fingerprint(sparse));
  if (const auto slices = SparseSlices::Create(sparse); slices.ok() && slices->cardinality() < 99) {
    size_t seen = 0;
    for (auto rows = slices->MakeIterator(); const auto row = rows.Next();) seen += row->entries();
    REQUIRE(seen == entries);
  }
  if (const auto rows = SerializeManySparse(sparse, DType::kString, kLimits); rows.ok()) {
    const Result<SparseTensor> again = DeserializeManySparse(*rows);
    REQUIRE(!again.ok() || again->entries() == entries);
    REQUIRE(again.ok() || entries == 0);
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::vector<Buffer> protos = Pieces(input);
  const auto rows = static_cast<int64_t>(protos.size() / 3);
  ValuesBuilder strings;
  for (int64_t i = 0; i < 3 * rows; ++i) strings.AddString(protos[i].bytes());
  const Array triples = strings.Finish(DType::kString);
  if (const auto batch = DeserializeManySparse({{rows, 3}, triples}, {}, kLimits); batch.ok())
    Exercise(*batch);
  if (rows != 1) return;
  if (const auto one = DeserializeSparse({{3}, triples}, {}, kLimits); one.ok()) Exercise(*one);
}

}  // namespace tensorwire::fuzz
