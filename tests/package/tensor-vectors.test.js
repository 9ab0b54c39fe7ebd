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
    // TensorFlow moves the entry into the next tensor of the batch.
    departures: {
      nested_out_of_range: {
        error: "indices[1] = [0,0,2,0] is out of bounds: need 0 <= index < [1,2,2,2]",
      },
    },
  });
}

testVectors("sparse_slices", {
  run: ({ sparse }) => [...tensorwire.sparseSlices(toSparse(sparse))],
  expect: ({ slices }) => slices.map(toSparse),
  // TensorFlow drops these entries.
  departures: {
    no_rows_but_values: { error: "indices[0] = [0,0] is out of bounds: need 0 <= index < [0,3]" },
    row_minus_1: { error: "indices[0] = [-1,0] is out of bounds: need 0 <= index < [3,2]" },
    row_out_of_range: { error: "indices[1] = [2,0] is out of bounds: need 0 <= index < [2,2]" },
  },
});
