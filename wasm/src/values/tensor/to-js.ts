// Tensors and Examples as nested arrays.

import { checkChoice, isBytes, isObject, typeTag } from "../../base/check.js";
import { invalid, mustBe, TensorwireError } from "../../base/errors.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { recordOf } from "../../base/collections.js";
import { tryDecodeText } from "../../base/text.js";
import { call } from "../../engine/runtime.js";
import type { Example, Feature, SequenceExample } from "../../base/types/batch.js";
import { DTYPES } from "../../base/types/dtype.js";
import type { RaggedTensor, SparseTensor, Tensor } from "../../base/types/tensor.js";
import { partsOf, tensorIn } from "./crossing.js";
import type { Scalar } from "./from-js.js";

export type JSValue = Scalar | null | JSValue[] | { [name: string]: JSValue };

type JSFeature = bigint[] | number[] | (string | Uint8Array)[] | null;

/** Each feature's values as an array, or null if it has no kind. */
export type JSExample = Record<string, JSFeature>;

export interface ToJSOptions extends Limits {
  /** "text", the default, gives a string for valid UTF-8 and a Uint8Array for other bytes. */
  strings?: "text" | "bytes" | undefined;
}

/** The elements as JavaScript values, flat. */
export function elementsOf(
  tensor: Pick<Tensor, "dtype" | "values">,
  options: ToJSOptions,
): JSValue[] {
  const { dtype, values } = tensor as Tensor;
  if (dtype === "variant") return values.map((element) => toJS(element, options));
  if (dtype === "bool") return Array.from(values, Boolean);
  if (dtype === "float16" || dtype === "bfloat16")
    return [...call((core) => core.fromHalves(values, DTYPES[dtype].code))];
  if (dtype === "string") {
    const asText = checkChoice(options.strings ?? "text", "strings", ["text", "bytes"]) === 0;
    return values.map((bytes) => (asText ? tryDecodeText(bytes) : undefined) ?? bytes);
  }
  const numbers: (number | bigint)[] = [...values];
  return partsOf(dtype) === 1 ? numbers : group(numbers, numbers.length / 2, 2);
}

function group(items: JSValue[], count: number, size: number): JSValue[] {
  return Array.from({ length: count }, (_, i) => items.slice(i * size, (i + 1) * size));
}

function denseToJS(tensor: Tensor, options: ToJSOptions): JSValue {
  tensorIn(tensor, "the tensor");
  const { maxImpliedElements } = coreLimits(options);
  let items = elementsOf(tensor, options);
  const counts = [1];
  for (const size of tensor.shape) counts.push(counts.at(-1)! * size);
  // An empty array weighs as much as several numbers.
  if (items.length === 0 && counts.reduce((a, b) => a + b) * 8 > maxImpliedElements) {
    throw new TensorwireError(
      "LIMIT",
      `the empty rows would take more elements than the limit maxImpliedElements of ${maxImpliedElements}`,
    );
  }
  for (let d = tensor.shape.length - 1; d >= 0; d--)
    items = group(items, counts[d]!, tensor.shape[d]!);
  return items[0]!;
}

function raggedToJS({ values, rowSplits }: RaggedTensor, options: ToJSOptions): JSValue {
  if (!Array.isArray(rowSplits)) throw mustBe("rowSplits", "an array of tensors", rowSplits);
  return [...rowSplits].reduceRight(
    (rows, splits) => {
      tensorIn(splits, "each of rowSplits");
      checkChoice(splits.dtype, "the dtype of rowSplits", ["int32", "int64"]);
      const at = Array.from<number | bigint, number>(splits.values, Number);
      if (
        at[0] !== 0 ||
        at.at(-1) !== rows.length ||
        at.some((split, i) => split < (at[i - 1] ?? 0))
      ) {
        throw invalid(`rowSplits must rise from 0 to ${rows.length}`);
      }
      return at.slice(1).map((end, i) => rows.slice(at[i], end));
    },
    denseToJS(values, options) as JSValue[],
  );
}

const isFeature = (value: unknown): value is Feature =>
  value === null ||
  (Array.isArray(value)
    ? value.every(isBytes)
    : ["BigInt64Array", "Float32Array"].includes(typeTag(value)!));

const isRecordOf = (value: unknown, isItem: (item: unknown) => boolean): boolean =>
  isObject(value) && Object.values(value).every(isItem);

/** An empty object is one only if it has no prototype, as decoding gives it. */
const isExample = (value: unknown): value is Example =>
  isRecordOf(value, isFeature) &&
  (Object.keys(value as object).length > 0 || Object.getPrototypeOf(value) === null);

const isSequenceExample = (value: unknown): value is SequenceExample =>
  isObject(value) &&
  isRecordOf(value.context, isFeature) &&
  isRecordOf(value.featureLists, (steps) => Array.isArray(steps) && steps.every(isFeature));

const mapValues = <T>(all: Record<string, T>, convert: (value: T) => JSValue): JSValue =>
  recordOf(Object.entries(all).map(([name, value]) => [name, convert(value)]));

/**
 * An Example's features as arrays; a dense or ragged tensor as nested arrays; and a sparse one as
 * {indices, values, denseShape} of them. 64-bit integers are BigInts, and complex numbers are pairs.
 */
export function toJS(example: Example, options?: ToJSOptions): JSExample;
export function toJS(
  example: SequenceExample,
  options?: ToJSOptions,
): { context: JSExample; featureLists: Record<string, JSFeature[]> };
export function toJS(
  value: Tensor | SparseTensor | RaggedTensor | { toJS(options: ToJSOptions): JSValue },
  options?: ToJSOptions,
): JSValue;
export function toJS(
  given:
    | Example
    | SequenceExample
    | Tensor
    | SparseTensor
    | RaggedTensor
    | { toJS(options: ToJSOptions): JSValue },
  options: ToJSOptions = {},
): JSValue {
  const featureToJS = (values: Feature): JSValue =>
    values &&
    (Array.isArray(values) ? elementsOf({ dtype: "string", values }, options) : [...values]);
  if (isExample(given)) return mapValues(given, featureToJS);
  if (isSequenceExample(given))
    return {
      context: mapValues(given.context, featureToJS),
      featureLists: mapValues(given.featureLists, (steps) => steps.map(featureToJS)),
    };
  const value = given;
  if (isObject(value) && "toJS" in value) return value.toJS(options);
  if (isObject(value) && "rowSplits" in value)
    return raggedToJS(value as unknown as RaggedTensor, options);
  if (!isObject(value) || !("denseShape" in value)) return denseToJS(value as Tensor, options);
  const { indices, values, denseShape } = value as unknown as SparseTensor;
  return {
    indices: denseToJS(indices, options),
    values: denseToJS(values, options),
    denseShape: denseToJS(denseShape, options),
  };
}
