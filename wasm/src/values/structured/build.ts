// Nested values and batches as a tree of arrays (core/structured/get_item.h).

import { checkObject, isBytes, isNumbers, isObject, typeTag } from "../../base/check.js";
import { invalid, TensorwireError } from "../../base/errors.js";
import { checkText } from "../../base/text.js";
import { type CoreArray, leafArray, makeArray, offsetsOf } from "../../engine/array.js";
import { checkShape, dtypeCode } from "../tensor/crossing.js";
import { dtypeOfArray, inferDType, toValues } from "../tensor/from-js.js";
import type { Batch, Column } from "../../base/types/batch.js";
import type { DType, TypedArray } from "../../base/types/dtype.js";

/** As in TensorFlow, a field's shape begins with that of its struct. A null size is ragged. */
export interface TensorSpec {
  shape: readonly (number | null)[];
  dtype: DType;
}

export interface StructuredSpec {
  shape: readonly (number | null)[];
  fields: Readonly<Record<string, TensorSpec | StructuredSpec>>;
}

/** Its own level only. */
function checkSpec(spec: TensorSpec | StructuredSpec, what: string): void {
  const { shape } = checkObject(spec, what);
  checkShape(
    Array.isArray(shape) ? shape.map((size: unknown) => (size === null ? 0 : size)) : shape,
    `the shape of ${what}`,
  );
  if ("fields" in spec) checkObject(spec.fields, `the fields of ${what}`);
}

/** The spec of `size` such values in a list. */
export function batchSpec<Spec extends TensorSpec | StructuredSpec>(
  spec: Spec,
  size: number | null,
): Spec {
  checkSpec(spec, "the spec");
  const batched = { ...spec, shape: [size, ...spec.shape] };
  if (!("fields" in spec)) return batched;
  return {
    ...batched,
    fields: Object.fromEntries(
      Object.entries(spec.fields).map(([name, field]) => [name, batchSpec(field, size)]),
    ),
  };
}

interface Position {
  path: string[];
  /** How many dimensions are above. */
  rank: number;
  depth: number;
  maxDepth: number;
  spec: TensorSpec | StructuredSpec | undefined;
  /** That of the typed array that the items came from. */
  dtype?: DType | undefined;
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (isNumbers(value) && !isBytes(value));
const hasStruct = (value: unknown, depth = 1000): boolean =>
  isObject(value) ||
  (Array.isArray(value) && depth > 0 && value.some((item) => hasStruct(item, depth - 1)));

function misfit({ path }: Position, cause: string): TensorwireError {
  return invalid(
    `Error parsing path (${path.map((name) => `'${name}'`).join(", ")}${path.length === 1 ? "," : ""}): ${cause}`,
    { feature: path.at(-1) },
  );
}

function buildLists(lists: ArrayLike<unknown>[], at: Position): CoreArray {
  const size = at.spec?.shape[at.rank] ?? (at.rank === 0 ? lists[0]!.length : null);
  if (size !== null && lists.some((list) => list.length !== size))
    throw misfit(at, `dimension ${at.rank} should have size ${size}`);
  const dtype = lists.every((list) => typeTag(list) === typeTag(lists[0]))
    ? dtypeOfArray(lists[0])
    : undefined;
  const children = [
    build(
      lists.flatMap((list) => Array.from(list)),
      { ...at, rank: at.rank + 1, depth: at.depth + 1, dtype },
    ),
  ];
  return size === null
    ? makeArray("list", lists.length, { offsets: offsetsOf(lists), children })
    : makeArray("fixedList", lists.length, { listSize: size, children });
}

function buildStruct(items: Record<string, unknown>[], at: Position): CoreArray {
  const fields = (at.spec as StructuredSpec | undefined)?.fields;
  const names = [...new Set([...Object.keys(fields ?? {}), ...items.flatMap(Object.keys)])];
  const children = names.map((name) => {
    if (fields && !Object.hasOwn(fields, name)) throw misfit(at, `the spec has no field '${name}'`);
    if (!items.every((item) => Object.hasOwn(item, name)))
      throw invalid(`'${name}' is missing from some of the values`, { feature: name });
    const path = [...at.path, checkText(name, "a field's name")];
    return build(
      items.map((item) => item[name]),
      { ...at, path, depth: at.depth + 1, spec: fields?.[name], dtype: undefined },
    );
  });
  return makeArray("struct", items.length, { names, children });
}

function buildLeaf(items: unknown[], at: Position): CoreArray {
  const dtype = (at.spec as TensorSpec | undefined)?.dtype ?? at.dtype ?? inferDType(items);
  dtypeCode(dtype);
  if (dtype === "variant" || dtype.startsWith("complex"))
    throw misfit(at, `a field cannot be ${dtype}`);
  try {
    return leafArray(dtype, toValues(items, dtype, "each value") as TypedArray | Uint8Array[]);
  } catch (error) {
    throw error instanceof TensorwireError ? misfit(at, error.reason) : error;
  }
}

/** An array with an element for each item. */
function build(items: unknown[], at: Position): CoreArray {
  if (at.depth > at.maxDepth)
    throw new TensorwireError(
      "LIMIT",
      `the value nests more deeply than the limit maxDepth of ${at.maxDepth}`,
    );
  const { spec } = at;
  if (spec !== undefined) checkSpec(spec, ["the spec", ...at.path].join("."));
  const wantsList = spec ? at.rank < spec.shape.length : items.some(isList);
  const wantsStruct = spec
    ? "fields" in spec
    : at.path.length === 0 || items.some((item) => hasStruct(item));
  if (wantsList ? items.every(isList) : !wantsStruct || items.every(isObject)) {
    return wantsList
      ? buildLists(items as ArrayLike<unknown>[], at)
      : wantsStruct
        ? buildStruct(items as Record<string, unknown>[], at)
        : buildLeaf(items, at);
  }
  if (spec || !wantsStruct)
    throw misfit(at, spec ? "it does not have the rank of its spec" : "its lists nest unevenly");
  const hasScalar = items.some((item) => !isObject(item) && !isList(item));
  throw invalid(
    hasScalar ? "Expected dict or nested list/tuple of dict" : "Inconsistent depth of dictionaries",
    { feature: at.path.at(-1) },
  );
}

export function treeOfValue(
  value: unknown,
  spec: StructuredSpec | undefined,
  maxDepth: number,
): CoreArray {
  return build([value], { path: [], rank: 0, depth: 0, maxDepth, spec });
}

export function isBatch(value: unknown): value is Batch {
  const isColumns = (group: unknown): boolean =>
    isObject(group) &&
    Object.values(group).every(
      (column) =>
        isObject(column) && typeTag(column.offsets) === "Int32Array" && "validity" in column,
    );
  return (
    isObject(value) &&
    typeof value.length === "number" &&
    isColumns(value.columns) &&
    isColumns(value.featureLists)
  );
}

/** It shares the batch's memory. */
export function treeOfBatch({ length, columns, featureLists }: Batch): CoreArray {
  const list = (
    { validity, offsets }: Pick<Column, "validity" | "offsets">,
    child: CoreArray,
  ): CoreArray => makeArray("list", offsets.length - 1, { validity, offsets, children: [child] });
  const lists = (column: Column): CoreArray =>
    list(
      column,
      column.kind === "bytes"
        ? makeArray("binary", column.valueOffsets.length - 1, {
            offsets: column.valueOffsets,
            values: column.values,
          })
        : leafArray(
            column.kind === "int64" ? "int64" : "float32",
            column.values ?? new Float32Array(0),
          ),
    );
  const names = [...Object.keys(columns), ...Object.keys(featureLists)];
  const both = Object.keys(featureLists).find((name) => Object.hasOwn(columns, name));
  if (both !== undefined)
    throw invalid(`'${both}' is both a feature and a feature list`, { feature: both });
  const children = [
    ...Object.values(columns).map(lists),
    ...Object.values(featureLists).map((column) => list(column, lists(column.steps))),
  ];
  return makeArray("fixedList", 1, {
    listSize: length,
    children: [makeArray("struct", length, { names, children })],
  });
}
