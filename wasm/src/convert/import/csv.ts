// CSV and its kin. The core finds how a file is written (core/text/csv_header.h), and reads its rows.

import { call, namesIn } from "#internal";
import type { TensorwireError } from "tensorwire";
import type { Settings } from "../types.js";
import type { Importer } from "./common.js";
import { TextFile } from "./text-file.js";
import { importText } from "./text-import.js";
import type { TextSource } from "./text-pass.js";

const LONGEST_HEADER = 2 ** 26;

async function readHeader(file: TextFile, options: Settings): Promise<TextSource> {
  const { headerLine = 1 } = options;
  const said = {
    delimiter: options.delimiter?.replace("\\t", "\t") || undefined,
    quoting: options.quoting ?? true,
    isConfirmed: options.headerLine !== undefined,
    columns: namesIn(options.columns, "columns"),
  };
  let [line, start] = [1, 0];
  if (headerLine > 1) await file.forEachLine((offset) => ((start = offset), ++line >= headerLine));
  const pieces: Uint8Array[] = [];
  let [size, tried] = [0, 0];
  for await (const { text, isLast } of file.blocks(2 ** 16, line < headerLine ? Infinity : start)) {
    pieces.push(text);
    if ((size += text.length) < 2 * tried && !isLast) continue;
    try {
      const csv = call((core) => core.csvHeaderOf(Buffer.concat(pieces), isLast, said));
      if (csv) return { file, csv, begin: start + csv.size };
    } catch (error) {
      throw await file.faultAt(start + ((error as TensorwireError).offset ?? 0), error);
    }
    if ((tried = size) > LONGEST_HEADER) break;
  }
  throw await file.faultAt(start, "the header has over 64 MiB; a closing quote may be missing");
}

export const importCsv: Importer = async (files, context) => {
  const { options } = context;
  const sources: TextSource[] = [];
  for (const file of files)
    sources.push(await readHeader(new TextFile(file, options.encoding), options));
  return importText(sources, context);
};
