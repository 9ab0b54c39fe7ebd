// The rows that are shown, and passes over just those.

import {
  asSource,
  blocksOf,
  countWhere,
  type Input,
  namesInExpression,
  plural,
  reading,
} from "#internal";
import {
  type Damage,
  encodeExample,
  type ReadOptions,
  type RecordPlace,
  type SourceOptions,
} from "tensorwire";
import { inputOf } from "./frames.js";
import { type RowIndex, SKIPPING } from "./row-index.js";

/** The name under which a record that is not an Example is tested and shown. */
export const WHOLE = "record";

export type Watch = Pick<SourceOptions, "signal" | "onProgress" | "onWarning">;

/** What a reader takes to see exactly the rows of a subset. */
export interface Pass {
  inputs: readonly Input[];
  options: ReadOptions;
  rowOf: (place: Partial<RecordPlace>) => number | undefined;
}

/** Positions count the rows of the subset, from 0. */
export class Subset {
  /** Whether a search was cut short, so that more rows may belong. */
  isPartial = false;

  /** Without `rows`, it has all. `where` is given if that expression alone chooses them. */
  constructor(
    readonly index: RowIndex,
    readonly rows?: number[],
    private readonly where?: string,
  ) {}

  get length(): number {
    return this.rows?.length ?? this.index.length;
  }

  slice(begin: number, end: number): number[] {
    const length = Math.min(end, this.length) - begin;
    return this.rows?.slice(begin, end) ?? Array.from({ length }, (_, i) => begin + i);
  }

  /** Of that row, or else of the next that it has. */
  positionOf(row: number): number {
    return this.rows ? countWhere(this.rows, (one) => one < row) : row;
  }

  has(row: number): boolean {
    return !this.rows || this.rows[this.positionOf(row)] === row;
  }

  /** Adds the rows for which the expression holds, as they are found, if `among` has them. */
  async search(where: string, among: Subset, watch: Watch): Promise<void> {
    const { index } = this;
    this.isPartial = true;
    const unknown = index.hasFeatures
      ? undefined
      : namesInExpression({ where }).find((name) => name !== WHOLE);
    if (unknown !== undefined)
      throw new Error(
        `These records are not Examples, so ${JSON.stringify(unknown)} cannot be tested; only their bytes can, as in contains(${WHOLE}, "loss").`,
      );
    const isIndexed = await index.settled;
    let untested = 0;
    const onDamage = ({ code }: Damage): unknown => code === "MALFORMED" && untested++;
    const inputs = index.hasFeatures ? index.inputs : [inputOf(() => this.asExamples())];
    for await (const blocks of reading(
      asSource(inputs),
      { ...SKIPPING, ...watch, onDamage, where },
      (opened, options, context) => blocksOf(opened, options, {}, context),
    )) {
      for (const { file, record, records } of blocks) {
        const first = index.hasFeatures ? index.records.indexOf(file, record) : record;
        if (first === undefined) return;
        for (let i = first; i < Math.min(first + records, index.records.length); i++)
          if (among.has(index.rowOfIndex(i))) this.rows!.push(index.rowOfIndex(i));
      }
    }
    this.isPartial = !isIndexed;
    const message = `Left out, as not being Examples: ${plural(untested, "record")}.`;
    if (untested > 0) watch.onWarning?.({ code: "NOT_EXAMINED", message, files: [] });
  }

  async pass(): Promise<Pass> {
    const { index, where } = this;
    const isWhole = (await index.settled) && !this.isPartial;
    if (isWhole && (!this.rows || (where !== undefined && index.hasFeatures))) {
      const fileOf = (name: unknown): number =>
        index.inputs.findIndex((input) => input.name === name);
      const files = new Map<unknown, number>();
      return {
        inputs: index.inputs,
        options: { ...SKIPPING, where },
        rowOf: ({ file, record }) =>
          index.rowOf(files.get(file) ?? files.set(file, fileOf(file)).get(file)!, record!),
      };
    }
    const damaged = new Set(index.damage.map(({ row }) => row));
    const rows = this.slice(0, this.length).filter((row) => !damaged.has(row));
    async function* records(): AsyncGenerator<Uint8Array> {
      for (const row of rows) yield index.records.get(index.indexOfRow(row));
    }
    return { inputs: [inputOf(records)], options: SKIPPING, rowOf: ({ record }) => rows[record!] };
  }

  private async *asExamples(): AsyncGenerator<Uint8Array> {
    const { records } = this.index;
    for (let i = 0; i < records.length; i++)
      yield encodeExample({ [WHOLE]: [await records.get(i)] });
  }
}
