import * as tensorwire from "tensorwire";
import { fromBase64, testVectors, toSparse, toTensor } from "./vectors.js";

testVectors("serialize_tensor", {
  run: ({ tensor }) => tensorwire.serializeTensor(toTensor(tensor)),
  expect: ({ bytes }) => fromBase64(bytes),
});

testVectors("parse_tensor", {
  run: ({ bytes, out_type }) => tensorwire.parseTensor(fromBase64(bytes), out_type),
  expect: ({ tensor }) => toTensor(tensor),
});

testVectors("serialize_sparse", {
  run: ({ sparse }) => tensorwire.serializeSparse(toSparse(sparse)),
  expect: ({ serialized }) => toTensor(serialized),
});

testVectors("serialize_many_sparse", {
  run: ({ sparse }) => tensorwire.serializeManySparse(toSparse(sparse)),
  expect: ({ serialized }) => toTensor(serialized),
  message: (error) => error.replace("tf.sparse.reorder", "reorderSparse"),
});

for (const [file, deserialize] of [
  ["deserialize_sparse", tensorwire.deserializeSparse],
  ["deserialize_many_sparse", tensorwire.deserializeManySparse],
]) {
  testVectors(file, {
    run: ({ serialized, dtype }) => deserialize(toTensor(serialized), dtype),
    expect: ({ sparse }) => toSparse(sparse),
  });
}

testVectors("sparse_slices", {
  run: ({ sparse }) => [...tensorwire.sparseSlices(toSparse(sparse))],
  expect: ({ slices }) => slices.map(toSparse),
});
