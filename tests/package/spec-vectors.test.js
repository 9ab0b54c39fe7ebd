import { parseExample, parseSequenceExample } from "tensorwire";
import { mapValues, testVectors, toSparse, toTensor } from "./vectors.js";

function toSpec(spec) {
  const camelCase = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(
    Object.entries(spec).map(([key, value]) => [
      camelCase(key),
      key === "default_value" && value ? toTensor(value) : value,
    ]),
  );
}

function toResult(value) {
  if (value.row_splits)
    return { values: toTensor(value.values), rowSplits: value.row_splits.map(toTensor) };
  return value.indices ? toSparse(value) : toTensor(value);
}

const vector = (values, dtype = "int64") => ({ dtype, shape: [values.length], values });
const varLen = (values, dtype) => ({
  indices: { dtype: "int64", shape: [values.length, 2], values: values.flatMap((_, i) => [0, i]) },
  values: vector(values, dtype),
  dense_shape: vector([1, values.length]),
});
const a = (values, dtype) => ({ output: { features: { a: varLen(values, dtype) } } });
const NOT_PROTOBUF = /^Error parsing message with type/;
const NOT_RAGGED = { error: "Arguments to _from_row_partition do not form a valid RaggedTensor" };

/** Where the cause is the same and our words are more to the point. */
function message(error, { name }) {
  if (/wire\/(int_11_byte_varint|int_cut_varint|truncated|trailing_zero_byte)/.test(name))
    return NOT_PROTOBUF;
  if (name.startsWith("random/")) return error;
  return error.replace(/^(Unsupported \w+Feature) .*/, "$1").split("\n")[0];
}

testVectors("parse_example", {
  run: ({ serialized, features }) =>
    parseExample(toTensor(serialized), mapValues(features, toSpec)),
  expect: ({ features }) => mapValues(features, toResult),
  message,
  departures: {
    // The standard protobuf reading, as example_decode.jsonl has it for the same bytes.
    "wire/int_packed_then_unpacked": a([1, 2, 3]),
    "wire/int_unpacked_then_packed": a([1, 2, 3]),
    "wire/int_two_packed_runs": a([1, 2, 3]),
    "wire/int_as_fixed64": a([]),
    "wire/two_kinds": a([2]),
    "wire/same_kind_twice": a([1, 2]),
    "wire/entry_without_value": a([]),
    "wire/entry_without_key": a([]),
    "wire/entry_value_twice": a([1, 2]),
    "wire/unknown_group_in_example": a([1]),
    "wire/unknown_in_features": a([1]),
    "wire/unknown_in_entry": a([1]),
    "wire/unknown_before_kind": a([1]),
    "wire/unknown_before_values": a([1]),
    "wire/float_packed_then_unpacked": a([1.5, 2.5], "float32"),
    "wire/float_unpacked_then_packed": a([1.5, 2.5], "float32"),
    "wire/float_two_packed_runs": a([1.5, 2.5], "float32"),
    "wire/bytes_unknown_in_list": a(["eA=="], "string"),
    "wire/key_not_utf8": { error: NOT_PROTOBUF },
    "wire/other_feature_corrupt": { error: NOT_PROTOBUF },
    "wire/float_run_of_5_bytes": { error: NOT_PROTOBUF },
    "fixed/duplicate_key_last_no_kind": { output: { features: { a: vector([7]) } } },
    // TensorFlow moves values into another record, or out of all of them.
    "sparse/counts_cancel_out": { error: "Dimensions 2 and 1 are not compatible" },
    "ragged/bad_lengths": NOT_RAGGED,
  },
});

const oneStep = (values) => ({
  output: {
    context: {},
    lengths: {},
    feature_lists: {
      s: {
        values: vector(values),
        row_splits: [vector([0, 1], "int32"), vector([0, values.length], "int32")],
      },
    },
  },
});
const context = (values) => ({
  output: { context: { a: varLen(values) }, feature_lists: {}, lengths: {} },
});

testVectors("parse_sequence_example", {
  run: ({ serialized, context_features, sequence_features }) =>
    parseSequenceExample(
      toTensor(serialized),
      mapValues(context_features, toSpec),
      mapValues(sequence_features, toSpec),
    ),
  expect: (output) => ({
    context: mapValues(output.context, toResult),
    featureLists: mapValues(output.feature_lists, toResult),
    lengths: mapValues(output.lengths, toTensor),
  }),
  message,
  departures: {
    // The standard protobuf reading again.
    "wire/step_mixed_packing": oneStep([1, 2]),
    "wire/value_before_key": oneStep([1]),
    "wire/unknown_in_feature_list": oneStep([1]),
    "context_wire/int_two_packed_runs": context([1, 2, 3]),
    "context_wire/value_before_key": context([1]),
    "context_wire/key_not_utf8": { error: NOT_PROTOBUF },
  },
});
