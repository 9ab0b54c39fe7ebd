// Sparse tensors, and finding tensors in records.

#include "sink.h"
#include "tensor.h"
#include "tensorwire/detect/record_tensors.h"
#include "tensorwire/example/example_parser.h"
#include "tensorwire/sparse/checkpoint.h"
#include "tensorwire/sparse/ops.h"
#include "tensorwire/sparse/serialize.h"
#include "tensorwire/sparse/slices.h"

namespace tensorwire::js {
namespace {

val Serialize(const val& input, bool many, int out_type, const val& limits) {
  const SparseTensor sparse = SparseFrom(input);
  const DType dtype = *DTypeFrom(out_type);
  return ToJs(many ? SerializeManySparse(sparse, dtype, LimitsFrom(limits))
                   : SerializeSparse(sparse, dtype),
              TensorToJs);
}

val Deserialize(const val& serialized, bool many, int dtype, const val& limits) {
  const auto deserialize = many ? DeserializeManySparse : DeserializeSparse;
  Result<SparseTensor> sparse =
      deserialize(TensorFrom(serialized), DTypeFrom(dtype), LimitsFrom(limits));
  return ToJs(std::move(sparse), SparseToJs);
}

val Validate(const val& sparse) { return ToJs(ValidateSparse(SparseFrom(sparse))); }

val Faults(const val& sparse) {
  return ToJs(FindFaults(SparseFrom(sparse)), [](const std::vector<EntryFault>& faults) {
    return ToJs(Buffer::CopyOf(AsBytes(faults)));
  });
}

val Reorder(const val& sparse) { return ToJs(ReorderSparse(SparseFrom(sparse)), SparseToJs); }

val SliceBox(const val& sparse, const val& start, const val& size) {
  return ToJs(SliceSparse(SparseFrom(sparse), ShapeFrom(start), ShapeFrom(size)), SparseToJs);
}

val ToDense(const val& sparse, const val& fill, const val& limits) {
  const Tensor scalar = fill.isUndefined() ? Tensor() : TensorFrom(fill);
  return ToJs(
      SparseToDense(SparseFrom(sparse), fill.isUndefined() ? nullptr : &scalar, LimitsFrom(limits)),
      TensorToJs);
}

val FromDense(const val& dense) { return ToJs(DenseToSparse(TensorFrom(dense)), SparseToJs); }

val ToCsr(const val& sparse, const val& limits) {
  return ToJs(SparseToCsr(SparseFrom(sparse), LimitsFrom(limits)), [](const CsrMatrix& matrix) {
    return List(
        std::vector{matrix.row_pointers, matrix.column_indices, matrix.values, matrix.dense_shape},
        TensorToJs);
  });
}

val FromCsr(const val& parts) {
  const std::vector<Tensor> part = VectorFrom(parts, TensorFrom);
  return ToJs(CsrToSparse({part[0], part[1], part[2], part[3]}), SparseToJs);
}

// All the slices cross at once, so that JavaScript's iterators hold nothing in the module.
val Slices(const val& sparse) {
  return ToJs(SparseSlices::Create(SparseFrom(sparse)), [](const SparseSlices& slices) {
    return Object(
        {{"entries", SparseToJs(slices.entries())},
         {"groups", Arrays({slices.rows(), slices.splits()})},
         {"cardinality", val(slices.cardinality())},
         {"fingerprint", val(slices.fingerprint())},
         {"shapes", List(slices.output_shapes(),
                         [](const Shape& shape) { return List(shape, Number<int64_t>); })},
         {"typeString", Text(SparseSlices::kTypeString)},
         {"nodeName", Text(slices.node_name())},
         {"prefixEnding", Text(SparseSlices::IteratorPrefix(""))}});
  });
}

val Save(uint64_t fingerprint, int64_t row) { return ToJs(SaveCheckpoint(fingerprint, row)); }

val Restore(const val& checkpoint, uint64_t fingerprint, int64_t cardinality) {
  return ToJs(RestoreCheckpoint(BufferFrom(checkpoint).bytes(), fingerprint, cardinality),
              Number<int64_t>);
}

// In a list of bytes values; failing that, in its one value as a record.
Result<std::vector<StoredTensor>> Find(const Array& strings, bool is_record,
                                       std::span<const DeclaredTensor> declared,
                                       const Limits& limits, ExampleParser& parser) {
  std::vector<Bytes> values;
  for (size_t i = 0; i < strings.length; ++i) values.push_back(strings.BytesAt(i));
  TW_ASSIGN(std::optional<StoredTensor> stored, FindTensorsInValues(values, limits));
  if (stored) return std::vector{std::move(*stored)};
  if (!is_record || !parser.Parse(strings.BytesAt(0)).ok()) return std::vector<StoredTensor>();
  return TensorsOf(parser, declared, limits);
}

val FindTensors(const val& list, bool is_record, const val& options) {
  const val limits = options["limits"];
  const std::vector<DeclaredTensor> declared = DeclaredAt(options);
  ExampleParser parser({.limits = LimitsFrom(limits)});
  const auto convert = [&](const StoredTensor& stored) {
    return Object({{"name", Text(stored.name)},
                   {"form", Number(stored.form)},
                   {"features",
                    List(stored.features, [&](NameId name) { return Text(parser.names()[name]); })},
                   {"inFeatureLists", val(stored.in_feature_lists)},
                   {"shapeInferred", val(stored.shape_inferred)},
                   {"dtypeGuessed", val(stored.dtype_guessed)},
                   {"invalid", Text(stored.invalid)},
                   {"dense", List(stored.dense, TensorToJs)},
                   {"sparse", List(stored.sparse, SparseToJs)}});
  };
  return ToJs(Find(StringsFrom(list), is_record, declared, LimitsFrom(limits), parser),
              [&](const std::vector<StoredTensor>& all) { return List(all, convert); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(sparse) {
  emscripten::function("serializeSparse", &Serialize);
  emscripten::function("deserializeSparse", &Deserialize);
  emscripten::function("validateSparse", &Validate);
  emscripten::function("findSparseFaults", &Faults);
  emscripten::function("reorderSparse", &Reorder);
  emscripten::function("sliceSparse", &SliceBox);
  emscripten::function("sparseToDense", &ToDense);
  emscripten::function("denseToSparse", &FromDense);
  emscripten::function("sparseToCsr", &ToCsr);
  emscripten::function("csrToSparse", &FromCsr);
  emscripten::function("sparseSlices", &Slices);
  emscripten::function("saveCheckpoint", &Save);
  emscripten::function("restoreCheckpoint", &Restore);
  emscripten::function("findTensors", &FindTensors);
}

}  // namespace tensorwire::js
