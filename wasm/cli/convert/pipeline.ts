// One side of every conversion is TFRecord. Where a step needs two passes over what can be read only
// once, or must know how many records there are, they are first put in a temporary file.

import { createWriteStream, existsSync, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import * as tensorwire from "tensorwire";
import { wrongCall } from "../terminal.js";
import { checkCall, isFile, isRawArrow, nameOf, type Sources } from "./call.js";
import { exportTo } from "./export.js";
import type { ConvertFlags, File } from "./formats.js";
import {
  copyRecords,
  importRecords,
  type Records,
  sampleRecords,
  writeRecords,
} from "./records.js";
import { isTemporary, temporaryPath } from "./scratch.js";

async function toFile(source: tensorwire.SingleSource, isReadOnce: boolean): Promise<File> {
  if (isFile(source)) return { path: source, name: source };
  if (source !== process.stdin)
    throw wrongCall(
      `${nameOf(source)}: only TFRecord can be read from an address or a pipe; use - for standard input`,
    );
  if (isReadOnce) return { path: "", name: nameOf(source), stream: process.stdin };
  const path = temporaryPath();
  await pipeline(source as AsyncIterable<Uint8Array>, createWriteStream(path));
  return { path, name: nameOf(source) };
}

type Converted = { records: number; files: string[] };

export async function convert(
  sources: Sources,
  output: string,
  flags: ConvertFlags,
): Promise<Converted> {
  try {
    return await run(sources, output, flags);
  } catch (error) {
    if (!(error instanceof tensorwire.TensorwireError) || error.code === "IO") throw error;
    if (!isTemporary(error.file)) throw error;
    // A temporary copy has the input's numbers only if it has all its records and no others.
    const isSame = sources.length === 1 && !flags.skip && !flags.sample && !flags.onDamage;
    const file = sources.length === 1 ? nameOf(sources[0]) : "the inputs";
    const among =
      error.record === undefined ? "" : `record ${error.record} of those that were kept: `;
    const { code, reason, record, offset } = error;
    throw new tensorwire.TensorwireError(
      code,
      isSame ? reason : among + reason,
      isSame ? { file, record, offset } : { file },
    );
  }
}

async function run(sources: Sources, output: string, flags: ConvertFlags): Promise<Converted> {
  const [from, to] = checkCall(sources, output, flags);
  if (flags.schema !== undefined && existsSync(flags.schema))
    flags = { ...flags, schema: new TextDecoder().decode(readFileSync(flags.schema)) };
  const limits = { maxRecordBytes: flags.maxRecordBytes, maxFeatureNames: flags.maxFeatureNames };

  let stream: Records = { records: copyRecords(sources, flags) };
  if (from !== "tfrecord") {
    const isReadOnce = from === "arrow" && flags.payload !== undefined;
    stream = await importRecords(
      from,
      await Promise.all(sources.map((source) => toFile(source, isReadOnce))),
      flags,
    );
  }
  const areFiles = sources.map(nameOf).every(isFile);
  // Whether `sources` and `flags` give the stream's records again, with no damage to report twice.
  let repeatable = from === "tfrecord" && areFiles && !flags.onDamage;
  const makeRepeatable = async (): Promise<void> => {
    if (repeatable) return;
    sources = (await writeRecords(stream, temporaryPath(), limits)).files;
    flags = {
      ...flags,
      skip: undefined,
      limit: undefined,
      compression: undefined,
      onDamage: undefined,
    };
    [stream, repeatable] = [{ records: copyRecords(sources, flags) }, true];
  };
  const count = (): Promise<number> =>
    makeRepeatable().then(() => tensorwire.countRecords(sources, flags));

  if (flags.sample !== undefined) {
    const [size, total] = [Number(flags.sample), await count()];
    stream = {
      records: sampleRecords(
        copyRecords(sources, flags),
        size < 1 ? Math.round(size * total) : size,
        total,
        flags.seed ?? 0,
      ),
    };
    repeatable = false;
  }
  if (to !== "tfrecord") {
    const takesOnePass = to === "jsonl" || flags.schema !== undefined || isRawArrow(to, flags);
    if (flags.sample !== undefined || !(takesOnePass || areFiles)) await makeRepeatable();
    return { records: await exportTo(to, sources, output, flags), files: [output] };
  }
  const { shardRecords: records, shardBytes: bytes } = flags;
  const bySize =
    (records ?? bytes) === undefined
      ? undefined
      : { ...(records !== undefined && { records }), ...(bytes !== undefined && { bytes }) };
  const shards =
    flags.shards === undefined ? bySize : { count: flags.shards, expectedRecords: await count() };
  const toStdout = (): WritableStream<Uint8Array> =>
    new WritableStream({
      write: (chunk) => new Promise((done) => process.stdout.write(chunk, () => done())),
    });
  return writeRecords(stream, output === "-" ? toStdout() : output, {
    ...limits,
    shards,
    compression: flags.compress,
  });
}
