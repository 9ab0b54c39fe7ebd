// The open files as numbered rows: the intact records, with each damaged stretch in its place.

import { ALLOWANCES, asSource, countWhere, IndexedFiles, type Input } from "#internal";
import {
  type Damage,
  inferSchema,
  type KnownMessage,
  type Payload,
  type SourceOptions,
} from "tensorwire";

export type RowDamage = Damage & { row: number };

/** For a pass over files whose faults have been reported already. The page opens whatever it can. */
export const SKIPPING: SourceOptions = { onDamage: () => undefined, allow: ALLOWANCES };

export class RowIndex {
  readonly damage: RowDamage[] = [];
  readonly records: IndexedFiles;
  /** Resolves, however indexing ends, to whether all the files were indexed. */
  readonly settled: Promise<boolean>;
  /** For each stretch of damage, the intact records before it. */
  private readonly intactBefore: number[] = [];

  private constructor(
    readonly inputs: Input[],
    readonly payload: Payload,
    readonly message: KnownMessage | undefined,
    watch: SourceOptions,
  ) {
    const onDamage = (found: Damage): void => {
      this.damage.push({ ...found, row: this.length });
      this.intactBefore.push(this.records.length);
    };
    this.records = new IndexedFiles(inputs, { ...SKIPPING, ...watch, background: true, onDamage });
    this.settled = this.records.indexed.then(
      () => true,
      () => false,
    );
  }

  /** It grows until `settled`. */
  static async open(inputs: Input[], watch: SourceOptions): Promise<RowIndex> {
    const { payload, message } = await inferSchema(asSource(inputs), { ...SKIPPING, limit: 1 });
    return new RowIndex(inputs, payload ?? "Example", message, watch);
  }

  get length(): number {
    return this.records.length + this.damage.length;
  }

  /** Whether expressions and statistics find features in the records, as they do in a ranking list too. */
  get hasFeatures(): boolean {
    return this.payload.endsWith("Example") || this.message === "ExampleListWithContext";
  }

  async at(row: number): Promise<Uint8Array | Damage> {
    const before = countWhere(this.damage, (found) => found.row < row);
    return this.damage[before]?.row === row ? this.damage[before] : this.records.get(row - before);
  }

  /** Among the intact records; for damage, that of the next one. */
  indexOfRow(row: number): number {
    return row - countWhere(this.damage, (found) => found.row < row);
  }

  rowOfIndex(index: number): number {
    return index + countWhere(this.intactBefore, (before) => before <= index);
  }

  /** Undefined if that record of that file has not been indexed. */
  rowOf(file: number, record: number): number | undefined {
    const index = this.records.indexOf(file, record);
    return index === undefined ? undefined : this.rowOfIndex(index);
  }
}
