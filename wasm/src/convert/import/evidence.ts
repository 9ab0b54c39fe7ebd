// What a pass over text files has shown of their columns (core/text/evidence.h), and the types that
// follow from it.

import {
  type BlockResult,
  COLUMN_FORMS,
  type CoreTextColumn,
  decodeText,
  KINDS,
  SIGNS,
  stringsOf,
} from "#internal";
import { type Kind, TensorwireError } from "tensorwire";
import { type Context, type File, warnOfLoss } from "./common.js";
import { constantsOf } from "./partitions.js";
import type { TextFile } from "./text-file.js";

/** The first value of some sort in a column. */
export interface Sighting {
  file: TextFile;
  offset: number;
  text: string;
  /** Earlier rows have lower numbers, in any file. */
  order: number;
}

export type Column = { [Sign in (typeof SIGNS)[number] as Exclude<Sign, "name">]?: Sighting } & {
  name: string;
  /** The column of objects that it is a member of. */
  parent: string | undefined;
  /** In CSV, how many more of its cells look like numbers than do not. */
  numberLead: number;
};

export interface ColumnType {
  name: string;
  form: (typeof COLUMN_FORMS)[number];
  kind?: Kind | undefined;
  isFeatureList?: boolean;
}

export const firstOf = (...sightings: (Sighting | undefined)[]): Sighting | undefined =>
  sightings.reduce((a, b) => (a && (!b || a.order < b.order) ? a : b));

export class Evidence {
  readonly columns = new Map<string, Column>();
  private sightings = 0;

  /** It grows whenever something new is found. */
  get amount(): number {
    return this.columns.size + this.sightings;
  }

  column(name: string, parent?: string): Column {
    const column = this.columns.get(name) ?? { name, parent, numberLead: 0 };
    column.parent ??= parent;
    this.columns.set(name, column);
    return column;
  }

  /** Takes the blocks in order. */
  add(
    file: TextFile,
    blockOffset: number,
    [, words, texts, names, parentSizes]: BlockResult["arrays"],
  ): void {
    const values = words.values as Uint32Array;
    const byNumber = new Map<number, Column>();
    for (let i = 0; i < names.length; i++) {
      let column = byNumber.get(values[3 * i]!);
      if (!column) {
        const [name, size] = [stringsOf(names, i, i + 1)[0]!, parentSizes.values[i] as number];
        column = this.column(
          decodeText(name),
          size < 0 ? undefined : decodeText(name.subarray(0, size)),
        );
        byNumber.set(values[3 * i]!, column);
      }
      const sign = SIGNS[values[3 * i + 1]!]!;
      if (sign === "name" || column[sign]) continue;
      const text = decodeText(stringsOf(texts, i, i + 1)[0]!);
      column[sign] = {
        file,
        offset: blockOffset + values[3 * i + 2]!,
        text,
        order: this.sightings++,
      };
    }
  }
}

/** Such as "a.csv: line 3", for each. Every file is read once, and only as far as is needed. */
export async function placesOf(
  sightings: readonly Sighting[],
): Promise<{ file: string; line: string }[]> {
  const lines = new Map<TextFile, Map<number, number>>();
  for (const file of new Set(sightings.map((one) => one.file)))
    lines.set(
      file,
      await file.linesAt(sightings.filter((one) => one.file === file).map(({ offset }) => offset)),
    );
  return sightings.map(({ file, offset }) => ({
    file: file.name,
    line: `line ${lines.get(file)!.get(offset)}`,
  }));
}

/** Warnings that wait for the numbers of their lines. */
export class Remarks {
  private readonly all: [Sighting, (where: string) => void][] = [];

  constructor(private readonly context: Context) {}

  add(sighting: Sighting, message: string): void {
    this.all.push([
      sighting,
      (where) =>
        this.context.job.warn({ code: "VALUES", message: `${where}: ${message}`, files: [] }),
    ]);
  }

  addLoss({ name, lostAsFloat }: Column, kind: Kind | undefined): void {
    if (kind === "float" && lostAsFloat && this.context.casts.get(name) !== "int64")
      this.all.push([
        lostAsFloat,
        (where) => warnOfLoss(this.context, name, where, lostAsFloat.text),
      ]);
  }

  async give(): Promise<void> {
    const places = await placesOf(this.all.map(([sighting]) => sighting));
    places.forEach(({ file, line }, i) => this.all[i]![1](`${file}: ${line}`));
  }
}

/** Fails for a column that is one thing here and another there. */
export async function refuseMix(
  name: string,
  uses: [string, Sighting][],
  advice: string,
): Promise<never> {
  const places = await placesOf(uses.map(([, sighting]) => sighting));
  const [first, second] = uses.map(
    ([what], i) => `${what} at ${places[i]!.line} of ${places[i]!.file}`,
  );
  throw new TensorwireError(
    "MISMATCH",
    `${JSON.stringify(name)} is ${first} but ${second}; ${advice}`,
    { feature: name },
  );
}

/** Undefined if it has had no value. */
export async function kindOfValues(column: Column): Promise<Kind | undefined> {
  const { name, bytes, notFiniteText, integer, tooDeep } = column;
  if (tooDeep) {
    const problem = `${JSON.stringify(name)} has lists in lists in lists, which no feature can hold; leave it out with --drop`;
    throw await tooDeep.file.faultAt(tooDeep.offset, problem);
  }
  const float = firstOf(column.float, column.exponentCode);
  const number = float ?? integer;
  if (!number) return (bytes ?? notFiniteText) && "bytes";
  if (!bytes) return (float ?? notFiniteText) ? "float" : "int64";
  return refuseMix(
    name,
    [
      ["a number", number],
      ["text", bytes],
    ],
    "give its type with --schema",
  );
}

export function toCoreColumn(
  { name, form, kind, isFeatureList = false }: ColumnType,
  { casts }: Context,
): CoreTextColumn {
  const keepsIntegers = kind === "float" && casts.get(name) === "int64";
  return {
    name,
    form: COLUMN_FORMS.indexOf(form),
    kind: KINDS.indexOf(kind ?? null),
    isFeatureList,
    keepsIntegers,
  };
}

export function constantColumns(
  file: File,
  { columns }: Evidence,
  context: Context,
): CoreTextColumn[] {
  return constantsOf(file, columns, context).map(({ name, kind, value }) => ({
    ...toCoreColumn({ name, form: "skipped", kind }, context),
    constant: value,
  }));
}
