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

const NOT_PROTOBUF = /^Error parsing message with type/;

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
});
