// Filtering, editing, comparing and shuffling.

import { rmSync } from "node:fs";
import { createWriter, readBatches } from "tensorwire";
import {
  asCommand,
  type Comparison,
  converting,
  type Reading,
  tensorflow,
  withOutput,
  workload,
} from "./measure.js";
import { inFreshProcess } from "./memory.js";

/** The clicks, with `id` added and their names in another order than TensorFlow's. */
async function writeClicks(path: string, times: number, withIds: boolean): Promise<void> {
  const writer = createWriter(path);
  let id = 0n;
  for (let i = 0; i < times; i++) {
    for await (const batch of readBatches(workload("clicks"))) {
      const offsets = Int32Array.from({ length: batch.length + 1 }, (_, row) => row);
      const values = BigInt64Array.from({ length: batch.length }, () => id++);
      if (withIds) batch.columns.id = { kind: "int64", validity: null, offsets, values };
      await writer.write(batch);
    }
  }
  await writer.close();
}

const copy =
  (...flags: string[]) =>
  (): Promise<number> =>
    converting(workload("clicks"), "tfrecord", ...flags);

const againstParsing = {
  peer: "TensorFlow, only parsing",
  target: 1,
  theirs: () => tensorflow("parse/clicks"),
};

export const EDITING: Comparison[] = [
  {
    job: "edit/where and drop",
    ...againstParsing,
    ours: copy("--where=count_0 > 1 and category_1 != '00000000'", "--drop=count_3,category_7"),
  },
  {
    job: "edit/set",
    ...againstParsing,
    target: undefined,
    ours: copy("--set=ratio = case when count_1 = 0 then 0 else count_0 / count_1 end"),
  },
  {
    job: "edit/diff",
    ...againstParsing,
    ours: () =>
      withOutput(async (other) => {
        await writeClicks(other, 1, false);
        return asCommand("diff", workload("clicks"), other);
      }),
  },
  {
    job: "edit/shuffle",
    peer: "our plain copy",
    target: 0.33,
    theirs: copy(),
    ours: copy("--shuffle"),
  },
  { job: "edit/unique", peer: "our plain copy", theirs: copy(), ours: copy("--unique") },
];

/** Every record is distinct, which is the most that `unique` can have to remember. */
export const EDITING_MEMORY: Reading[] = [
  ["1 GB", 11],
  ["10 GB", 106],
].map(([size, times]) => ({
  job: `memory/edit/${size}`,
  async take() {
    const path = workload("clicks-distinct");
    const run = (...flags: string[]): string =>
      inFreshProcess(
        `process.argv = [process.execPath, "convert", path, "/dev/null", ...${JSON.stringify(flags)}];
         await import("./dist/cli/main.cjs");`,
        path,
      );
    try {
      await writeClicks(path, times as number, true);
      return `shuffle ${run("--shuffle")}; unique ${run("--unique")}; both ${run("--unique", "--shuffle")}`;
    } finally {
      rmSync(path, { force: true });
    }
  },
}));
