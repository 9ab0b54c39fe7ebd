import { ELLIPSIS, slice, StructuredTensor } from "tensorwire";
import { testVectors, toTensor } from "./vectors.js";

const toKeyPart = (part) =>
  Array.isArray(part?.slice) ? slice(...part.slice) : part?.ellipsis ? ELLIPSIS : part;
const byName = (names, valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));

function describe(value) {
  if (!(value instanceof StructuredTensor)) return value;
  return {
    shape: value.shape,
    rowSplits: value.rowSplits,
    fields: byName(value.fieldNames, (name) => describe(value.fieldValue(name))),
  };
}

function expected(value) {
  if (value.dtype) return toTensor(value);
  const rowSplits = value.row_splits.map(toTensor);
  if (!value.fields) return { values: toTensor(value.values), rowSplits };
  return {
    shape: value.shape,
    rowSplits,
    fields: byName(Object.keys(value.fields), (name) => expected(value.fields[name])),
  };
}

const struct = (shape, fields = {}) => ({ output: { value: { shape, row_splits: [], fields } } });
const ONE = { dtype: "int32", shape: [], values: [1] };

testVectors("structured_getitem", {
  run: ({ pyval, key }) => describe(StructuredTensor.from(pyval).get(key.map(toKeyPart))),
  expect: ({ value }) => expected(value),
  // Which of several faults TensorFlow meets first depends on how it happens to order the fields.
  message: (error, { name }) =>
    name.startsWith("random/") ? /./ : /out of bounds/.test(error) ? /out of bounds/ : error,
  departures: {
    "no_fields/2": { error: "slice index 7 of dimension 0 out of bounds." },
    "no_fields/4": struct([1]),
    "from_pyval/empty_list": struct([0]),
    "from_pyval/name_with_dot": struct([], { "a.b": ONE }),
    "from_pyval/name_with_underscore_first": struct([], { ["__proto__"]: ONE }),
  },
});
