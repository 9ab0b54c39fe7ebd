import { checkObject } from "../../base/check.js";
import { invalid } from "../../base/errors.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { checkBatch } from "../batch/check.js";
import { type CoreArray, isValid, stringsOf } from "../../engine/array.js";
import { elementsOf, type JSValue, type ToJSOptions } from "../tensor/to-js.js";
import type { RaggedTensor, Tensor } from "../../base/types/tensor.js";
import { isBatch, type StructuredSpec, treeOfBatch, treeOfValue } from "./build.js";
import { getItem } from "./get-item.js";
import { type KeyPart, slice } from "./key.js";

export type FieldValue = StructuredTensor | Tensor | RaggedTensor;

const isList = ({ layout }: CoreArray): boolean => layout === "list" || layout === "fixedList";
const beginOf = (list: CoreArray, i: number): number =>
  list.layout === "list" ? list.offsets[i]! : i * list.listSize;
const valuesOf = (leaf: CoreArray): Tensor["values"] =>
  leaf.layout === "binary" ? stringsOf(leaf) : leaf.values;

/** The lists from the outermost, and what they end at. The first is one list, so it is never ragged. */
function dimensions(tree: CoreArray): {
  lists: CoreArray[];
  shape: (number | null)[];
  inner: CoreArray;
} {
  const lists: CoreArray[] = [];
  let inner = tree;
  for (; isList(inner); inner = inner.children[0]!) lists.push(inner);
  return {
    lists,
    inner,
    shape: lists.map((list, d) =>
      d === 0 ? beginOf(list, 1) : list.layout === "list" ? null : list.listSize,
    ),
  };
}

function splitsOf(list: CoreArray): Tensor<"int64"> {
  const values = BigInt64Array.from({ length: list.length + 1 }, (_, i) =>
    BigInt(beginOf(list, i)),
  );
  return { dtype: "int64", shape: [values.length], values };
}

function toTensor(tree: CoreArray): Tensor | RaggedTensor {
  const { lists, shape, inner } = dimensions(tree);
  const dense = (sizes: (number | null)[]): Tensor =>
    ({ dtype: inner.dtype, shape: sizes, values: valuesOf(inner) }) as Tensor;
  const last = shape.lastIndexOf(null);
  if (last < 0) return dense(shape);
  return {
    values: dense([lists[last]!.children[0]!.length, ...shape.slice(last + 1)]),
    rowSplits: lists.slice(1, last + 1).map(splitsOf),
  };
}

function elements(array: CoreArray, options: ToJSOptions): JSValue[] {
  const children = array.children.map((child) => elements(child, options));
  if (array.layout !== "struct" && !isList(array))
    return elementsOf({ dtype: array.dtype, values: valuesOf(array) }, options);
  return Array.from({ length: array.length }, (_, i) => {
    if (array.layout === "struct")
      return Object.fromEntries(array.names.map((name, field) => [name, children[field]![i]!]));
    return isValid(array.validity, i)
      ? children[0]!.slice(beginOf(array, i), beginOf(array, i + 1))
      : null;
  });
}

/** Values that all have the same fields, in any number of dimensions, stored a field at a time. */
export class StructuredTensor {
  /** A ragged dimension is null. */
  readonly shape: (number | null)[];
  readonly fieldNames: string[];
  readonly #tree: CoreArray;

  private constructor(tree: CoreArray) {
    if (!tree?.layout) throw invalid("a StructuredTensor is made with StructuredTensor.from");
    const { shape, inner } = dimensions(tree);
    this.shape = shape;
    this.fieldNames = [...inner.names];
    this.#tree = tree;
  }

  /**
   * From an object, nested arrays of objects, or a batch of `readBatches`, whose memory it shares.
   * Without a spec, every dimension after the first is ragged.
   */
  static from(value: unknown, spec?: StructuredSpec, limits: Limits = {}): StructuredTensor {
    if (spec !== undefined) checkObject(checkObject(spec, "the spec").fields, "the spec's fields");
    return new StructuredTensor(
      spec === undefined && isBatch(value)
        ? treeOfBatch(checkBatch(value))
        : treeOfValue(value, spec, coreLimits(limits).maxDepth),
    );
  }

  get rank(): number {
    return this.shape.length;
  }

  /** For each dimension after the first. */
  get rowSplits(): Tensor<"int64">[] {
    return dimensions(this.#tree).lists.slice(1).map(splitsOf);
  }

  /** One field, with this value's dimensions first. No values are copied. */
  fieldValue(name: string): FieldValue {
    return this.get(...this.shape.map(() => slice()), name);
  }

  /** As `value[key]` in Python. The key may also be given as one array. */
  get(...key: KeyPart[] | [readonly KeyPart[]]): FieldValue {
    const tree = getItem(
      this.#tree,
      (key.length === 1 && Array.isArray(key[0]) ? key[0] : key) as KeyPart[],
    );
    return dimensions(tree).inner.layout === "struct" ? new StructuredTensor(tree) : toTensor(tree);
  }

  /** As objects and arrays. A null row of a batch's column is null. */
  toJS(options: ToJSOptions = {}): JSValue {
    return elements(this.#tree, options)[0]!;
  }
}
