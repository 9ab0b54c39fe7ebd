// Streams of records: from any format, through a sample, and into a TFRecord file.

import {
  createWriter,
  type Destination,
  type Kind,
  readRecords,
  decodeRow,
  decodeSequenceExample,
  encodeExample,
  encodeSequenceExample,
  rowFields,
  type SequenceExampleInput,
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

/** Reading a record by the schema checks its nulls, counts and ranges. */
function checkFit(
  { record, file, place }: Imported,
  schema: string,
  kinds: Record<string, Kind>,
): void {
  const lists = (record as SequenceExampleInput).featureLists;
  const encode = lists?.constructor === Object ? encodeSequenceExample : encodeExample;
  try {
    decodeRow(record instanceof Uint8Array ? record : encode(record as never, { kinds }), schema);
  } catch (error) {
    throw badInput(file, place, error);
  }
}

export async function importRecords(
  format: keyof typeof IMPORTERS,
  files: File[],
  flags: ConvertFlags,
): Promise<Records> {
  const { skip = 0, limit = Infinity, schema, features = [] } = flags;
  // With a payload, Arrow rows are encoded by the schema, which leaves nothing to check here.
  const isLoose = schema !== undefined && !(format === "arrow" && flags.payload);
  const given = isLoose ? rowFields(schema) : [];
  const { kinds: found, records } = await (await IMPORTERS[format]())(files, flags, given);
  const kinds = { ...found, ...Object.fromEntries(given.map(({ name, kind }) => [name, kind])) };
  const unseen = new Set([...features, ...given.map(({ name }) => name)]);
  async function* window(): AsyncGenerator<Imported> {
    let index = 0;
    for await (const item of records) {
      if (index >= skip + limit) break;
      if (index++ < skip) continue;
      if (isLoose) checkFit(item, schema, kinds);
      if (unseen.size > 0) {
        const record = (
          item.record instanceof Uint8Array ? decodeSequenceExample(item.record) : item.record
        ) as SequenceExampleInput;
        for (const name of Object.keys({ ...record, ...record.context, ...record.featureLists }))
          unseen.delete(name);
      }
      yield item;
    }
    for (const name of unseen) flags.warn?.(`no record has ${JSON.stringify(name)}`);
  }
  return { kinds, records: window() };
}

/** Input that is nothing but another kind of file is an error even if damage is skipped. */
export class ForeignWatch {
  readonly onDamage: ConvertFlags["onDamage"];
  private foreign: TensorwireError | undefined;

  constructor({ onDamage }: Pick<ConvertFlags, "onDamage">) {
    this.onDamage =
      onDamage &&
      ((damage): void => {
        const { code, reason, file } = damage;
        if (code === "NOT_TFRECORD") this.foreign ??= new TensorwireError(code, reason, { file });
        onDamage(damage);
      });
  }

  check(found: number): void {
    if (this.foreign && found === 0) throw this.foreign;
  }
}

/** Payloads, untouched. */
export async function* copyRecords(
  sources: SingleSource[],
  flags: ConvertFlags,
): AsyncGenerator<Uint8Array> {
  const watch = new ForeignWatch(flags);
  let found = 0;
  for await (const record of readRecords(sources, { ...flags, onDamage: watch.onDamage })) {
    found++;
    yield record;
  }
  watch.check(found);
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
