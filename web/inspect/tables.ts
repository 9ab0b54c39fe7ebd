// Tables, matrices and arrays as TFRecord files in memory, by the same import as the command's.

import {
  asSource,
  blobInput,
  bytesInput,
  type Input,
  platform,
  readFrames,
  TABLE_OPTIONS,
  type TableFormat,
} from "#internal";
import type { TableOptions, Warning } from "tensorwire";

const FLAGS: readonly string[] = [...TABLE_OPTIONS, "schema"];

/** From flags as the import's messages name them, such as "--cast at=float --header-line 2". */
export function tableOptionsIn(flags: string): TableOptions {
  const options: Record<string, unknown> = {};
  for (const part of flags.split(/(?:^|\s)--/).filter((one) => one.trim() !== "")) {
    const [, negation, flag = "", , value = ""] = /^(no-)?([\w-]*)[\s=]*(['"]?)(.*)\3\s*$/s.exec(
      part.trimEnd(),
    )!;
    const name = flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    if (!FLAGS.includes(name)) throw new Error(`--${part.trim()} is not an option for tables.`);
    const earlier = options[name];
    options[name] =
      value === ""
        ? !negation
        : name === "headerLine" || name === "width"
          ? Number(value)
          : typeof earlier === "string"
            ? `${earlier},${value}`
            : value;
  }
  return options;
}

/** Its decoder is five times the size of all else, so it is fetched only when it is needed. */
async function loadParquet(): Promise<void> {
  if (platform.readWasm) return;
  if (location.protocol === "blob:")
    throw new Error(
      "This single file of the inspector reads no Parquet; `tensorwire inspect` does.",
    );
  const response = await fetch(new URL("parquet.wasm", location.href));
  if (!response.ok)
    throw new Error(
      `Parquet needs parquet.wasm beside the page, and the server answered ${response.status}.`,
    );
  const module = new Uint8Array(await response.arrayBuffer());
  platform.readWasm = () => module;
}

/** A file for each table. `warnings` gets what the import has to say. */
async function imported(
  tables: readonly Input[],
  format: TableFormat,
  given: TableOptions,
  warnings: string[],
): Promise<[name: string | undefined, file: Blob][]> {
  const { openTables } = await import("../../wasm/src/convert/tables.js");
  if (format === "parquet") await loadParquet();
  const onWarning = ({ message }: Warning): void => void warnings.push(message);
  const collect = { frames: true, group: [], seed: 0 };
  const files: [string | undefined, Blob][] = [];
  for (const input of await openTables(tables, format, { ...given, onWarning }, false)) {
    // As Blobs, the parts need not stay in the tab's memory.
    const parts: Blob[] = [];
    for await (const [{ values }] of readFrames(asSource([input]), { collect, onWarning }))
      parts.push(new Blob([values as Uint8Array<ArrayBuffer>]));
    files.push([input.name, new Blob(parts)]);
  }
  return files;
}

export async function tablesAsRecords(...call: Parameters<typeof imported>): Promise<Input[]> {
  return (await imported(...call)).map(([name, file]) => blobInput(file, name));
}

/** The name that messages give to text which is no file. */
export const TYPED = "the JSON";

/** The bytes of a TFRecord file with a record for each object. */
export async function recordsOfJson(
  text: string,
): Promise<{ data: Uint8Array<ArrayBuffer>; warnings: string[] }> {
  const warnings: string[] = [];
  const input = bytesInput(new TextEncoder().encode(text), TYPED);
  const [[, file]] = (await imported([input], "jsonl", {}, warnings)) as [[string, Blob]];
  return { data: new Uint8Array(await file.arrayBuffer()), warnings };
}
