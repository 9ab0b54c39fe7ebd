// The fields of a TensorProto or an Example, each with its offset, its bytes and its meaning.

import { floatText } from "#internal";
import { parseTensor, type ProtobufField, protobufFields, toJS } from "tensorwire";
import { asText, clipped, count, hex, listText, size } from "../shared/format.js";
import type { Proto, ProtoNode } from "../shared/model.js";
import { LIMITS } from "./record.js";
import { PARTS } from "./tensors.js";

const MOST_FIELDS = 5000;
const SHOWN_BYTES = 16;
const SHOWN_VALUES = 8;

/** The names of a message's fields, by number, with the type of those that are messages. */
type MessageType = (string | [name: string, type: MessageType])[];

const DIM: MessageType = ["", "size", "name"];
const TENSOR_PROTO: MessageType = [
  "",
  "dtype",
  ["tensor_shape", ["", "", ["dim", DIM], "unknown_rank"]],
  "version_number",
  "tensor_content",
  ..."float double int string scomplex int64 bool dcomplex half resource_handle variant uint32 uint64"
    .split(" ")
    .map((type) => `${type}_val`),
];

const FEATURE: MessageType = [
  "",
  ["bytes_list", ["", "value"]],
  ["float_list", ["", "floats"]],
  ["int64_list", ["", "integers"]],
];
const FEATURES: MessageType = ["", ["feature", ["", "key", ["value", FEATURE]]]];
const LISTS: MessageType = [
  "",
  ["feature_list", ["", "key", ["value", ["", ["feature", FEATURE]]]]],
];

function plainText(field: ProtobufField): string {
  if (field.wireType !== "delimited") return String(BigInt.asIntN(64, field.value));
  const text = field.content === "text" ? asText(field.value) : undefined;
  return text === undefined ? size(field.value.length) : JSON.stringify(clipped(text, 400));
}

function fieldsOf(
  message: Uint8Array,
  base: number,
  type: MessageType,
  explain: (name: string, field: ProtobufField) => string | undefined,
): ProtoNode[] {
  const fields = protobufFields(message) ?? [];
  const nodes = fields.slice(0, MOST_FIELDS).map((field): ProtoNode => {
    const bytes = message.subarray(field.begin, field.end);
    const known = type[field.number] || String(field.number);
    const [name, inner] = Array.isArray(known) ? known : [known];
    const tagSize = bytes.findIndex((byte) => byte < 0x80) + 1;
    const headSize = field.wireType === "delimited" ? bytes.length - field.value.length : tagSize;
    const node = { name, offset: base + field.begin, head: hex(bytes.subarray(0, headSize)) };
    if (inner && field.wireType === "delimited")
      return {
        ...node,
        body: "",
        text: `{ ${size(field.value.length)} }`,
        children: fieldsOf(field.value, node.offset + headSize, inner, explain),
      };
    const more = bytes.length > headSize + SHOWN_BYTES ? " …" : "";
    return {
      ...node,
      body: hex(bytes.subarray(headSize, headSize + SHOWN_BYTES)) + more,
      text: explain(name, field) ?? plainText(field),
    };
  });
  const rest = fields[MOST_FIELDS];
  return rest
    ? [
        ...nodes,
        {
          name: "…",
          offset: base + rest.begin,
          head: "",
          body: "",
          text: `${count(fields.length - MOST_FIELDS)} more fields`,
        },
      ]
    : nodes;
}

/** The first values of a packed list. */
function packedText(name: string, { value }: ProtobufField): string | undefined {
  if (!(value instanceof Uint8Array)) return undefined;
  if (name === "floats")
    return listText(
      new Float32Array(value.slice(0, 4 * SHOWN_VALUES).buffer),
      floatText,
      value.length / 4,
    );
  if (name !== "integers") return undefined;
  const numbers: bigint[] = [];
  for (
    let [at, number, shift] = [0, 0n, 0n];
    at < value.length && numbers.length < SHOWN_VALUES;
    at++
  ) {
    number |= BigInt(value[at]! & 0x7f) << shift;
    shift += 7n;
    if (value[at]! >= 0x80) continue;
    numbers.push(BigInt.asIntN(64, number));
    number = shift = 0n;
  }
  return listText(numbers, String, value.filter((byte) => byte < 0x80).length);
}

export function annotatedExample(bytes: Uint8Array): Proto {
  const isSequence = protobufFields(bytes)!.some(({ number }) => number === 2);
  const type: MessageType = [
    "",
    [isSequence ? "context" : "features", FEATURES],
    ["feature_lists", LISTS],
  ];
  return {
    title: isSequence ? "SequenceExample" : "Example",
    bytes,
    fields: fieldsOf(bytes, 0, type, packedText),
  };
}

/** One dense tensor, or the parts of a sparse one. */
export const annotatedTensors = (protos: Uint8Array[]): Proto[] =>
  protos.map((bytes, i) => ({
    title: protos.length > 1 ? PARTS[i]! : "TensorProto",
    bytes,
    fields: annotated(bytes),
  }));

function annotated(proto: Uint8Array): ProtoNode[] {
  const { dtype, shape, values } = parseTensor(proto, undefined, LIMITS);
  const total = shape.reduce((a, b) => a * b, 1);
  const shown = Math.min(total, SHOWN_VALUES);
  const first = {
    dtype,
    shape: [shown],
    values: values.slice(0, (shown * values.length) / (total || 1)),
  };
  const text = (value: unknown): string =>
    typeof value === "number" && dtype !== "float64" && !dtype.includes("int")
      ? floatText(value)
      : clipped(String(value), 40);
  const explain = (name: string): string | undefined => {
    if (name === "dtype") return dtype;
    if (!/_content|_val/.test(name) || /string|variant/.test(name)) return undefined;
    return listText(toJS(first as Parameters<typeof toJS>[0]) as unknown[], text, total);
  };
  return fieldsOf(proto, 0, TENSOR_PROTO, explain);
}
