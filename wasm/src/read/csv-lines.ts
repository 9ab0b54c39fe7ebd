// Records as lines of CSV (core/text/csv_printer.h).

import type { CsvLines } from "../engine/bindings.js";
import { call } from "../engine/runtime.js";
import { namesBuiltIn, type ReadOptions } from "./pipeline/options.js";
import { pumpBatches } from "./pipeline/pump.js";
import { parseSchema } from "../values/row/schema.js";
import type { RowSchema } from "../base/types/row.js";
import type { Reader } from "./threads/protocol.js";
import { spread, type ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";

type Options = ReadOptions &
  ThreadOptions & { schema: RowSchema; delimiter: string; message?: string | undefined };

export const CSV_LINES: Reader<CsvLines, Options> = {
  name: "csv",
  cost: 32,
  joins: true,
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        eager: true,
        sink: (core, settings) =>
          core.csvSink(parseSchema(options.schema).ddl, {
            ...settings,
            rankingLists: namesBuiltIn(options, "ExampleListWithContext"),
            delimiter: options.delimiter,
            declared: context.declared ?? [],
          }),
      },
      context,
    ),
};

/** One line whose cells are all text, as a header's are. */
export function csvLine(texts: readonly string[], delimiter: string): Uint8Array {
  return call((core) => core.csvLine(texts, delimiter));
}

export async function* readCsvLines(source: Source, options: Options): AsyncGenerator<CsvLines> {
  for await (const { value } of spread(CSV_LINES, source, options)) yield value;
}
