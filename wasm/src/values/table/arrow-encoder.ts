// Batches in Arrow's C data interface, to records (core/table/arrow_encoder.h).

import { arrayIn, type CoreArray } from "../../engine/array.js";
import { call, callOn, currentCore } from "../../engine/runtime.js";
import type {
  ArrowEncoding,
  ArrowLeaf,
  ArrowTable,
  ArrowValues,
  Encoded,
  Evidence,
  ImportRules,
} from "../../engine/table-bindings.js";

/** What its types show of its columns, and the features that they map to. */
export function describeTable(
  table: ArrowTable,
  rules: ImportRules,
): { evidence: Evidence; leaves: ArrowLeaf[] } {
  return call((core) => core.describeTable(table, rules));
}

export class ArrowEncoder {
  private readonly core = currentCore();
  private readonly handle;

  /** `describeTable` must have accepted the table. */
  constructor(table: ArrowTable, encoding: ArrowEncoding) {
    this.handle = callOn(this.core, (core) => new core.ArrowEncoder(table, encoding));
  }

  /** About a megabyte at a time. A bad row is thrown after those before it, with its number as `record`. */
  *encode(batch: ArrowValues, firstRow: number): Generator<Encoded> {
    callOn(this.core, () => this.handle.begin(batch, firstRow));
    for (let next; (next = callOn(this.core, () => this.handle.next()));) yield next;
  }

  delete(): void {
    this.handle.delete();
  }
}

/** Lists of one value as the values, with a slot for each null. */
export const asScalars = (lists: CoreArray, name: string): CoreArray =>
  call((core) => core.asScalars(arrayIn(lists), name));
