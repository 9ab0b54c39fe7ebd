// The start of a CSV file: how it is written, and the names of its columns.

import { call, type CsvDialect, type CsvRow, decodeText, stringsOf } from "#internal";
import type { ConvertOptions } from "../types.js";
import type { TextFile } from "./text-file.js";

const DELIMITERS = [",", ";", "\t", "|"];
const ROWS_TO_COMPARE = 10;
/** Once the header is whole, no more than this is read for the rows after it. */
const ENOUGH_BYTES = 2 ** 22;
const LONGEST_HEADER = 2 ** 26;
/** An export puts an apostrophe before what a spreadsheet would run. */
const GUARDED = /^'+([=+\-@\t\r]|#N\/A$)/;

const cellsOf = (row: CsvRow): string[] => stringsOf(row.cells).map(decodeText);

/** How badly the rows fit the delimiter; the first number that differs decides. */
function misfitOf(rows: CsvRow[]): number[] {
  const widths = rows.map(({ cells }) => cells.length);
  const width = widths.reduce((a, b) => a + b, 0) / rows.length;
  const changes = widths.reduce((sum, one, i) => sum + Math.abs(one - (widths[i - 1] ?? one)), 0);
  const hasStrayQuotes = rows.some(
    (row) => row.fault || cellsOf(row).some((cell, i) => !row.quoted[i] && cell.includes('"')),
  );
  return width >= 2 ? [changes, Number(hasStrayQuotes), -width] : [Infinity];
}

function namesOf(header: CsvRow): string[] {
  const names = cellsOf(header).map((cell, i) => {
    const name = header.quoted[i] ? cell : cell.trim();
    return GUARDED.test(name) ? name.slice(1) : name;
  });
  if (header.fault)
    throw new Error(
      `${header.fault}; if quotes are ordinary characters in this file, give --no-quoting`,
    );
  while (names.at(-1) === "") names.pop();
  if (names[0] === "") names[0] = "index"; // As pandas and R leave it.
  if (names.includes(""))
    throw new Error(
      `column ${names.indexOf("") + 1} has no name; if a title is above the header, give the --header-line`,
    );
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated !== undefined) throw new Error(`two columns are named ${JSON.stringify(repeated)}`);
  return names;
}

/** The dialect and the header, or undefined if more text is needed. */
function examine(
  text: Uint8Array,
  isLast: boolean,
  options: ConvertOptions,
): { dialect: CsvDialect; header?: CsvRow | undefined } | undefined {
  const quoting = options.quoting ?? true;
  const given = options.delimiter?.replace("\\t", "\t");
  const rowsIn = (dialect: CsvDialect, count: number): CsvRow[] =>
    call((core) => core.firstCsvRows(text, isLast, dialect, count));
  const candidates = (given ? [given] : DELIMITERS).map((delimiter) => {
    const dialect = { delimiter, quoting, skipsSpaces: false };
    const rows = rowsIn(dialect, ROWS_TO_COMPARE);
    return { dialect, rows, misfit: misfitOf(rows) };
  });
  const enough = isLast ? 0 : text.length < ENOUGH_BYTES ? ROWS_TO_COMPARE : 1;
  const { dialect, rows } = candidates.reduce((best, one) => {
    const i = one.misfit.findIndex((number, at) => number !== best.misfit[at]);
    return one.misfit[i]! < best.misfit[i]! ? one : best;
  });
  if (rows.length < enough) return undefined;
  // A space after each delimiter of the header is a matter of style.
  const later = rows[0] ? cellsOf(rows[0]).slice(1) : [];
  const isSpaced =
    later.length > 0 && later.every((name, i) => name.startsWith(" ") && !rows[0]!.quoted[i + 1]);
  dialect.skipsSpaces = isSpaced && dialect.delimiter !== "\t";
  return { dialect, header: rowsIn(dialect, 1)[0] };
}

/** `begin` is the offset of the first row after the header. An empty file has no names. */
export async function readHeader(
  file: TextFile,
  options: ConvertOptions,
): Promise<{ dialect: CsvDialect; names: string[]; begin: number }> {
  let [line, start] = [1, 0];
  const { headerLine = 1 } = options;
  if (headerLine > 1) await file.forEachLine((offset) => ((start = offset), ++line >= headerLine));
  const pieces: Uint8Array[] = [];
  let [size, tried] = [0, 0];
  for await (const { text, isLast } of file.blocks(2 ** 16, line < headerLine ? Infinity : start)) {
    pieces.push(text);
    if ((size += text.length) < 2 * tried && !isLast) continue;
    const { dialect, header } = examine(Buffer.concat(pieces), isLast, options) ?? {};
    if (!dialect && (tried = size) > LONGEST_HEADER) break;
    if (!dialect) continue;
    try {
      return {
        dialect,
        names: header ? namesOf(header) : [],
        begin: start + (header?.end ?? size),
      };
    } catch (error) {
      throw await file.faultAt(start + header!.begin, error);
    }
  }
  throw await file.faultAt(start, "the header has over 64 MiB; a closing quote may be missing");
}
