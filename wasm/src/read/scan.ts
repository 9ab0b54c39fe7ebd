// Passes that go through every record and give one result.

import { type ExampleOptions, MESSAGES, type ReadOptions } from "./pipeline/options.js";
import { type FileReport, type Job, pumpAll } from "./pipeline/pump.js";
import type { Reader } from "./threads/protocol.js";
import { type Piece, spread, type ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";

export interface Pass<T> {
  output: T;
  files: FileReport[];
}

/** Checks the CRCs, and with a `payload` that each record is one. */
export const SCAN: Reader<Pass<undefined>, ExampleOptions> = {
  name: "scan",
  cost: 1,
  reduces: true,
  async *read(inputs, options, context) {
    const job: Job<undefined> = {
      payloads: MESSAGES,
      sink: (core, settings) => core.discardSink(settings),
    };
    yield await pumpAll(inputs, { ...options, ...{ features: undefined } }, job, context);
  },
};

/** Gives the output of each part to `add`, in order, and returns a report on each file. */
export async function gather<T, Options extends ReadOptions & ThreadOptions>(
  reader: Reader<Pass<T>, Options>,
  source: Source,
  options: Options,
  add?: (piece: Piece<Pass<T>>) => void,
): Promise<FileReport[]> {
  const files: FileReport[] = [];
  for await (const piece of spread(reader, source, options)) {
    add?.(piece);
    piece.value.files.forEach((report, i) => {
      const earlier = files[piece.file + i]?.records ?? 0;
      files[piece.file + i] = { ...report, records: earlier + report.records };
    });
  }
  return files;
}

export const recordsIn = (files: FileReport[]): number =>
  files.reduce((sum, file) => sum + file.records, 0);
