// Streams of records: from any format, through a sample, and into a TFRecord file.

import {
  createWriter,
  type Destination,
  type Kind,
  readRecords,
  type RowField,
  type SingleSource,
  TensorwireError,
  type WriteReport,
  type WriterOptions,
} from "tensorwire";
import {
  badInput,
  type ConvertFlags,
  type File,
  type Format,
  type Imported,
  type Importer,
} from "./formats.js";

export interface Records {
  kinds?: Record<string, Kind>;
  records: AsyncIterable<Uint8Array | Imported>;
}

const IMPORTERS: Record<Exclude<Format, "tfrecord">, () => Promise<Importer>> = {
  jsonl: async () => (await import("./jsonl.js")).importJson,
  csv: async () => (await import("./csv.js")).importCsv,
  arrow: async () => (await import("./arrow.js")).importArrow,
  parquet: async () => (await import("./parquet.js")).importParquet,
};

export async function importRecords(
  format: keyof typeof IMPORTERS,
  files: File[],
  flags: ConvertFlags,
  given: RowField[],
): Promise<Records> {
  const { kinds, records } = await (await IMPORTERS[format]())(files, flags, given);
  const { skip = 0, limit = Infinity } = flags;
  async function* window(): AsyncGenerator<Imported> {
    let index = 0;
    for await (const record of records) {
      if (index >= skip + limit) return;
      if (index++ >= skip) yield record;
    }
  }
  return { kinds, records: window() };
}

/** Payloads, untouched. Input that is nothing but another kind of file is an error even if damage is skipped. */
export async function* copyRecords(
  sources: SingleSource[],
  flags: ConvertFlags,
): AsyncGenerator<Uint8Array> {
  let foreign: TensorwireError | undefined;
  let found = false;
  const onDamage: ConvertFlags["onDamage"] = (damage) => {
    if (damage.code === "NOT_TFRECORD")
      foreign ??= new TensorwireError(damage.code, damage.reason, { file: damage.file });
    flags.onDamage?.(damage);
  };
  for await (const record of readRecords(sources, {
    ...flags,
    onDamage: flags.onDamage && onDamage,
  })) {
    found = true;
    yield record;
  }
  if (foreign && !found) throw foreign;
}

/** Exactly `wanted` of `total` records, each choice as likely as any other, in their order. */
export async function* sampleRecords(
  records: AsyncIterable<Uint8Array>,
  wanted: number,
  total: number,
  seed: number,
): AsyncGenerator<Uint8Array> {
  let state = BigInt(seed);
  const random = (): number => {
    state = BigInt.asUintN(64, (state + 1n) * 6364136223846793005n);
    return (
      Number(BigInt.asUintN(64, (state ^ (state >> 32n)) * 0xd6e8feb86659fd93n) >> 11n) / 2 ** 53
    );
  };
  for await (const record of records) {
    if (random() * total-- >= wanted) continue;
    wanted--;
    yield record;
  }
}

export async function writeRecords(
  { kinds, records }: Records,
  destination: Destination,
  options: WriterOptions,
): Promise<WriteReport> {
  const writer = createWriter(destination, { ...options, kinds });
  try {
    for await (const item of records) {
      if (item instanceof Uint8Array) {
        await writer.write(item);
        continue;
      }
      await writer.write(item.record).catch((error: unknown) => {
        throw error instanceof TensorwireError && error.code !== "IO"
          ? badInput(item.file, item.place, error)
          : error;
      });
    }
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
  return writer.close();
}
