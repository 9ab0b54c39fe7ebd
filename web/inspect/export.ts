// The rows that are shown, as a file to download.

import { asSource, folderAndFile, parseShard } from "#internal";
import { makeZip } from "client-zip";
import { type Damage, readRecords, TensorwireError } from "tensorwire";
import { inferColumns } from "../../wasm/src/convert/export/columns.js";
import type { ExportOptions } from "../../wasm/src/convert/export/common.js";
import { exportCsv } from "../../wasm/src/convert/export/csv.js";
import { filesOf, findMedia, METADATA } from "../../wasm/src/convert/export/files.js";
import { framedPieces } from "./frames.js";
import type { MessageReader } from "./messages.js";
import type { Pass, Subset, Watch } from "./subset.js";

/** With the ending of each. */
export const EXPORT_FORMATS = {
  TFRecord: "tfrecord",
  "JSON Lines": "jsonl",
  CSV: "csv",
  Images: "zip",
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

export type Exported =
  | { file: Blob; skipped: number; damaged: number; isPartial: boolean; warnings: string[] }
  /** It stopped at a record that this format cannot hold. */
  | { row: number; reason: string };

/** The files' common name. That of several says how many they were. */
export function exportName(names: string[]): string {
  const stems = names.map((name) => {
    const [, file] = folderAndFile(name);
    const stem = (names.length > 1 && parseShard(file)?.stem) || file;
    return stem.replace(
      /(\.(tfrecords?|tfr|array_record|gz|zz|zlib|zst|snappy|[ct]sv|jsonl?|parquet|arrow|feather|np[yz]|mtx|libsvm))+$/i,
      "",
    );
  });
  if (names.length === 1) return stems[0]!;
  return `${stems.every((stem) => stem === stems[0]) ? stems[0] : "data"}.${names.length}-files`;
}

async function* zipped({ inputs }: Pass, options: ExportOptions): AsyncGenerator<Uint8Array> {
  const schema = await inferColumns(asSource(inputs), options);
  const media = await findMedia(inputs, schema, options);
  async function* entries(): AsyncGenerator<{ name: string; input: Uint8Array | Blob }> {
    const metadata: Blob[] = [];
    for await (const part of filesOf(
      asSource(inputs),
      schema,
      media,
      { ...options, name: "{#}" },
      "the folder",
    )) {
      if ("path" in part) yield { name: part.path.join("/"), input: part.bytes };
      else metadata.push(new Blob([part.metadata]));
    }
    yield { name: METADATA, input: new Blob(metadata) };
  }
  const reader = makeZip(entries()).getReader();
  for (let next; !(next = await reader.read()).done;) yield next.value;
}

async function* bytesOf(
  pass: Pass,
  format: ExportFormat,
  options: ExportOptions,
  messages: MessageReader,
): AsyncGenerator<Uint8Array> {
  const source = asSource(pass.inputs);
  if (format === "TFRecord") yield* framedPieces(readRecords(source, options));
  else if (format === "JSON Lines") yield* messages.jsonLines(source, options);
  else if (format === "CSV")
    yield* exportCsv(source, await inferColumns(source, options), options, "");
  else yield* zipped(pass, options);
}

const BLOB_BYTES = 2 ** 22;

/** With `skips`, records that the format cannot hold are left out, and counted. */
export async function exportRows(
  subset: Subset,
  format: ExportFormat,
  { skips, messages, ...watch }: Watch & { skips: boolean; messages: MessageReader },
): Promise<Exported> {
  const pass = await subset.pass();
  const damaged = subset.index.damage.filter(({ row }) => subset.has(row)).length;
  if (subset.length === damaged)
    throw new Error(damaged > 0 ? "Only damage is selected." : "There are no records to export.");
  const isPartial = subset.isPartial || (!subset.rows && !(await subset.index.settled));
  const [skipped, warnings] = [new Set<number>(), [] as string[]];
  let refusal: { row: number; reason: string } | undefined;
  const onDamage = ({ code, reason, file, record }: Damage): void => {
    const row = code === "MALFORMED" ? pass.rowOf({ file: file ?? null, record })! : undefined;
    if (row === undefined || !subset.has(row)) return;
    skipped.add(row);
    if (!skips) throw new Error((refusal = { row, reason }).reason);
  };
  const options: ExportOptions = {
    ...pass.options,
    ...watch,
    onDamage,
    features: undefined,
    onWarning: ({ code, message }) => void (code === "VALUES" && warnings.push(message)),
  };
  // As Blobs, the parts need not stay in the tab's memory.
  const [parts, pending]: [Blob[], Uint8Array<ArrayBuffer>[]] = [[], []];
  let size = 0;
  try {
    for await (const bytes of bytesOf(pass, format, options, messages)) {
      pending.push(bytes as Uint8Array<ArrayBuffer>);
      if ((size += bytes.length) < BLOB_BYTES) continue;
      parts.push(new Blob(pending.splice(0)));
      size = 0;
    }
  } catch (error) {
    if (refusal) return refusal;
    const row =
      error instanceof TensorwireError &&
      error.code !== "IO" &&
      error.record !== undefined &&
      pass.rowOf({ file: error.file ?? null, record: error.record });
    throw typeof row === "number"
      ? new Error(`Record ${row}: ${(error as TensorwireError).reason}`)
      : error;
  }
  return {
    file: new Blob([...parts, ...pending]),
    skipped: skipped.size,
    damaged,
    isPartial,
    warnings,
  };
}
