import { KINDS, type KnownKind } from "../engine/bindings.js";
import type { Batch, Column, Kind } from "../base/types/batch.js";

const NO_VALUES = {
  int64: () => ({ values: new BigInt64Array(0) }),
  float: () => ({ values: new Float32Array(0) }),
  bytes: () => ({ values: new Uint8Array(0), valueOffsets: new Int32Array(1) }),
};

/** The kinds of the columns so far, which a worker that begins in the middle of the data does not know. */
export class KnownKinds {
  private readonly features = new Map<string, Kind | null>();
  private readonly lists = new Map<string, Kind | null>();

  constructor(private readonly mostNames: number) {}

  /** For a sink that is to go on from here. */
  list(): KnownKind[] {
    return [this.features, this.lists].flatMap((kinds) =>
      [...kinds].map(([name, kind]) => ({
        name,
        isList: kinds === this.lists,
        kind: KINDS.indexOf(kind),
      })),
    );
  }

  /** Gives columns of nulls their kinds. If a kind changes or the names are too many, it only returns false. */
  admit({ columns, featureLists }: Batch): boolean {
    const all = [
      ...Object.entries(columns).map(([name, column]) => ({ name, column, known: this.features })),
      ...Object.entries(featureLists).map(([name, { steps }]) => ({
        name,
        column: steps,
        known: this.lists,
      })),
    ];
    const added = all.filter(({ name }) => !this.features.has(name) && !this.lists.has(name));
    if (Math.max(this.features.size, this.lists.size) + added.length > this.mostNames) return false;
    if (all.some(({ name, column: { kind }, known }) => kind && kind !== (known.get(name) ?? kind)))
      return false;
    for (const { name, column, known } of all) {
      const kind = known.get(name) ?? column.kind;
      known.set(name, kind);
      if (kind && !column.kind) Object.assign(column, { kind }, NO_VALUES[kind]());
      // A selected name is among the features until it has been seen as a list.
      const listKind = !kind && !featureLists[name] && this.lists.get(name);
      if (!listKind) continue;
      const steps = {
        kind: listKind,
        offsets: new Int32Array(1),
        validity: null,
        ...NO_VALUES[listKind](),
      };
      featureLists[name] = {
        offsets: column.offsets,
        validity: column.validity,
        steps: steps as Column,
      };
      delete columns[name];
    }
    return true;
  }
}
