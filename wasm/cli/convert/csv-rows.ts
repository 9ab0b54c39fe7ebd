// Records as lines of CSV. It is a module of its own so that worker threads can load it.

import { stringify } from "csv-stringify/sync";
import { type ReadOptions, readRows, rowFields, type RowSchema, type Source } from "tensorwire";
import { type Cell, cellText, CsvColumn, type Looks } from "./csv-cells.js";

export type CsvOptions = ReadOptions & { schema: RowSchema; delimiter: string };

export interface CsvChunk {
  text: string;
  /** For each field, what an importer would make of its cells so far. */
  looks: Looks[];
}

/** A spreadsheet's own word for a missing value. It keeps a record with none from being an empty row. */
export const NO_VALUES = "#N/A";
const CHUNK_LENGTH = 2 ** 18;

/** A spreadsheet may split at a semicolon or a tab too, and find a formula after it. */
export const csvText = (rows: Cell[][], delimiter: string): string =>
  stringify(rows, { delimiter, quoted_match: /^$|[;\t]/ });

export default async function* csvChunks(
  source: Source,
  options: CsvOptions,
): AsyncGenerator<CsvChunk> {
  const fields = rowFields(options.schema);
  const asImported = fields.map(({ name }) => new CsvColumn(name, undefined, false));
  const rows: Cell[][] = [];
  let length = 0;
  const take = (): CsvChunk => {
    length = 0;
    return {
      text: csvText(rows.splice(0), options.delimiter),
      looks: asImported.map((column) => column.looks()),
    };
  };
  for await (const row of readRows(source, options.schema, options)) {
    const cells: Cell[] = fields.map(({ name, kind }) =>
      row[name] === null ? null : cellText(row[name]!, kind),
    );
    fields.forEach(
      ({ type, depth }, i) =>
        type === "string" && depth === 0 && asImported[i]!.observe(cells[i]!, ""),
    );
    if (!cells.some((cell) => cell !== null)) cells[0] = NO_VALUES;
    rows.push(cells);
    length += cells.reduce((sum, cell) => sum + 1 + (cell?.length ?? 0), 0);
    if (length >= CHUNK_LENGTH) yield take();
  }
  yield take();
}
