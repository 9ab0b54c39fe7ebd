// One leaf of some rows of an Arrow batch, as a column of a Batch. Where Arrow stores values as a
// feature does, they are not copied.

import { type Data, DataType, type RecordBatch } from "apache-arrow";
import type { Column, FeatureListColumn, Kind } from "tensorwire";
import {
  evenOffsets,
  offsetsOf,
  plainly,
  type Presence,
  presenceOf,
  type Range,
  toBitmap,
} from "./buffers.js";
import { isList, kindOf, type Leaf, misfit } from "./leaves.js";
import { numbersOf, toFloats, toInt64s } from "./numbers.js";

/** About so many bytes of a batch are converted at a time, which keeps them in the CPU's cache. */
const SLICE_BYTES = 2 ** 20;
const FEWEST_CELLS = 64;

type Values = Column extends infer One
  ? One extends Column
    ? Omit<One, "offsets" | "validity">
    : never
  : never;

interface Level {
  offsets: Int32Array;
  present: Presence;
}

export interface Rules {
  /** Of a value that 32 bits change by more than the rounding of a fraction. */
  onLoss?: (value: number | bigint, row: number) => void;
  /** Otherwise a null among a list's values is an error. */
  fillNull?: boolean | undefined;
}

/** Of the lists, the one that has item `i`. */
function holderOf(offsets: Int32Array, i: number): number {
  let [low, high] = [0, offsets.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (offsets[middle]! <= i) low = middle;
    else high = middle;
  }
  return low;
}

/** Rows count from the first of the range, in errors too. */
export class LeafValues {
  /** The rows, and for a list of lists the steps. A single value counts as a list of one. */
  private readonly levels: Level[] = [];
  private readonly range: Range;
  private readonly present: Presence = null;

  constructor(
    private readonly leaf: Leaf,
    batch: RecordBatch,
    begin: number,
    end: number,
  ) {
    const [column, ...fields] = leaf.route;
    let range: Range = { data: batch.data.children[column!]!, begin, end };
    for (;;) {
      range = plainly(range);
      this.present = presenceOf(range, this.present);
      const { type, children } = range.data;
      if (DataType.isStruct(type)) {
        range = { ...range, data: children[fields.shift()!]! };
      } else if (isList(type)) {
        const { offsets, ...items } = offsetsOf(range, children[0]!.length);
        this.levels.push({ offsets, present: this.present });
        this.present = null;
        range = { data: children[0]!, ...items };
      } else {
        break;
      }
    }
    const length = range.end - range.begin;
    this.range = leaf.decode
      ? { data: leaf.decode(range.data.slice(range.begin, length)), begin: 0, end: length }
      : range;
    if (leaf.depth === 0)
      this.levels.push({ offsets: evenOffsets(length, 1), present: this.present });
  }

  toColumn(kind: Kind, rules: Rules): Column | FeatureListColumn {
    return this.around(this.filled(this.valuesAs(kind, rules), rules));
  }

  /**
   * For floats that are to be cast to int64: the rows of whole numbers, exactly, and as a second column
   * any other rows, which the cast will refuse unless a filter drops them first.
   */
  toWholeAndOther(rules: Rules): (Column | FeatureListColumn)[] {
    const length = this.levels[0]!.offsets.length - 1;
    const isOther = new Uint8Array(length);
    const values = toInt64s(numbersOf(this.range), (i, value) => {
      const row = this.rowOfValue(i);
      if (row === undefined) return;
      // As a float of 32 bits it would pass for a whole number.
      if (Number.isInteger(Math.fround(Number(value))))
        throw misfit(this.leaf.name, `has ${value}, which is not a whole number of 64 bits`, row);
      isOther[row] = 1;
    });
    const whole = this.around(this.filled({ kind: "int64", values }, rules));
    if (!isOther.includes(1)) return [whole];
    const isWhole = isOther.map((is, row) => (1 - is) & (this.levels[0]!.present?.[row] ?? 1));
    const other = this.toColumn("float", { fillNull: rules.fillNull });
    return [
      { ...whole, validity: toBitmap(isWhole) },
      { ...other, validity: toBitmap(isOther) },
    ];
  }

  /** For numbers that are to be cast to bytes, with all the digits that 32 bits would lose. */
  toText(rules: Rules): Column | FeatureListColumn {
    const { values, textAt = (i: number): string => String(values[i]) } = numbersOf(this.range);
    const texts = Array.from({ length: values.length }, (_, i) => textAt(i));
    const valueOffsets = new Int32Array(texts.length + 1);
    texts.forEach(({ length }, i) => (valueOffsets[i + 1] = valueOffsets[i]! + length));
    return this.around(
      this.filled(
        { kind: "bytes", values: new TextEncoder().encode(texts.join("")), valueOffsets },
        rules,
      ),
    );
  }

  /** Undefined if a list around it is null. */
  private rowOf(i: number): number | undefined {
    for (const { offsets, present } of this.levels.toReversed()) {
      i = holderOf(offsets, i);
      if (present?.[i] === 0) return undefined;
    }
    return i;
  }

  /** Undefined if it is null, too. */
  private rowOfValue(i: number): number | undefined {
    return this.present?.[i] === 0 ? undefined : this.rowOf(i);
  }

  private valuesAs(kind: Kind, { onLoss }: Rules): Values {
    const { leaf, range } = this;
    const own = kindOf(leaf);
    const length = range.end - range.begin;
    if (own && (own === "bytes") !== (kind === "bytes"))
      throw misfit(leaf.name, `is ${own} here, but must be ${kind}`);
    if (kind === "bytes") {
      if (!own)
        return { kind, values: new Uint8Array(0), valueOffsets: new Int32Array(length + 1) };
      const bytes = range.data.values as Uint8Array;
      const { offsets, begin, end } = offsetsOf(range, bytes.length);
      return { kind, values: bytes.subarray(begin, end), valueOffsets: offsets };
    }
    const numbers = own ? numbersOf(range) : { values: new Uint8Array(length) };
    let isReported = false;
    const onMisfit = (i: number, value: number | bigint): void => {
      const row = isReported ? undefined : this.rowOfValue(i);
      if (row === undefined) return;
      if (kind === "int64")
        throw misfit(
          leaf.name,
          `has ${value}, which is not a whole number in the range of int64`,
          row,
        );
      isReported = true;
      onLoss?.(value, row);
    };
    return kind === "int64"
      ? { kind, values: toInt64s(numbers, onMisfit) }
      : { kind, values: toFloats(numbers, onMisfit) };
  }

  private filled(all: Values, { fillNull }: Rules): Values {
    const { present } = this;
    if (this.leaf.depth === 0 || !present?.includes(0) || all.kind === null) return all;
    if (!fillNull) {
      const i = present.findIndex((is, at) => !is && this.rowOf(at) !== undefined);
      if (i < 0) return all;
      const problem =
        'has a null inside a list, which a feature cannot hold; --fill-null writes 0, NaN or "" in its place';
      throw misfit(this.leaf.name, problem, this.rowOf(i));
    }
    if (all.kind === "int64")
      return { ...all, values: all.values.map((value, i) => (present[i] ? value : 0n)) };
    if (all.kind === "float")
      return { ...all, values: all.values.map((value, i) => (present[i] ? value : NaN)) };
    // A null may have bytes behind it.
    const [values, valueOffsets] = [
      new Uint8Array(all.values.length),
      new Int32Array(present.length + 1),
    ];
    present.forEach((is, i) => {
      const bytes = all.values.subarray(all.valueOffsets[i], all.valueOffsets[i + is]);
      values.set(bytes, valueOffsets[i]);
      valueOffsets[i + 1] = valueOffsets[i]! + bytes.length;
    });
    return { ...all, values, valueOffsets };
  }

  private around(values: Values): Column | FeatureListColumn {
    const [rows, steps] = this.levels.map(({ offsets, present }) => ({
      offsets,
      validity: toBitmap(present),
    }));
    return steps ? { ...rows!, steps: { ...steps, ...values } } : { ...rows!, ...values };
  }
}

/** What its values take once they are out of their dictionaries. */
function weightOf(data: Data): number {
  const { dictionary, children, length, byteLength } = data;
  if (dictionary) return length * (8 + dictionary.byteLength / Math.max(dictionary.length, 1));
  return children.reduce((sum, child) => sum + weightOf(child) - child.byteLength, byteLength);
}

/** The rows from `begin` to `end`, in ranges of a good size to convert. */
export function* slicesOf(
  batch: RecordBatch,
  begin = 0,
  end = batch.numRows,
): Generator<[number, number]> {
  const rowBytes = Math.max(weightOf(batch.data) / batch.numRows, 64);
  // Each column of a slice has a fixed cost, so a wide table's slices are larger.
  const rows = Math.ceil(Math.max(SLICE_BYTES, 8 * FEWEST_CELLS * batch.numCols) / rowBytes);
  for (let at = begin; at < end; at += rows) yield [at, Math.min(at + rows, end)];
}
