// FILE.idx, as NVIDIA's DALI and the `tfrecord` package read it: a line for each record, with the
// offset and the size of its whole frame, in uncompressed bytes.

import { createReadStream } from "node:fs";
import { asSource, type Input, ioError, plural, readFrames } from "#internal";
import type { SourceOptions } from "tensorwire";

export const indexNameOf = (path: string): string => `${path}.idx`;

/** Some lines at a time, without their ends. */
export async function* indexLines(input: Input, options: SourceOptions): AsyncGenerator<string[]> {
  const collect = { frames: true, group: [], seed: 0 };
  let start = 0;
  for await (const [{ length, offsets }] of readFrames(asSource([input]), {
    ...options,
    collect,
  })) {
    yield Array.from(
      { length },
      (_, i) => `${start + offsets[i]!} ${offsets[i + 1]! - offsets[i]!}`,
    );
    start += offsets[length]!;
  }
}

/** What is wrong with the index beside an intact file, if anything. */
export async function faultOfIndex(
  input: Input,
  options: SourceOptions,
): Promise<string | undefined> {
  const name = indexNameOf(input.name!);
  const { createInterface } = await import("node:readline");
  const stream = createReadStream(name);
  const lines = createInterface({ input: stream, crlfDelay: Infinity })[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string | undefined> => {
    for (let line; !(line = await lines.next()).done;)
      if (line.value.trim() !== "") return line.value.trim().replace(/\s+/g, " ");
    return undefined;
  };
  let records = 0;
  try {
    for await (const some of indexLines(input, options)) {
      for (const expected of some) {
        const line = await nextLine();
        if (line === undefined)
          return `it ends after ${plural(records, "record")}, and the file has more`;
        if (line !== expected) return `its line for record ${records} should be "${expected}"`;
        records++;
      }
    }
    if ((await nextLine()) !== undefined)
      return `it goes on after the file's ${plural(records, "record")}`;
    return undefined;
  } catch (cause) {
    throw ioError(cause, name);
  } finally {
    stream.destroy();
  }
}
