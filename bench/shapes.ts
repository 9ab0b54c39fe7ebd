// Other shapes of data than the three main files. None may be slower than TensorFlow.

import { existsSync, writeFileSync } from "node:fs";
import { createWriter, inferSchema, parsingSnippet, readBatches, readRecords } from "tensorwire";
import {
  againstTensorflow,
  best,
  type Comparison,
  drain,
  tensorflow,
  workload,
} from "./measure.js";

/** Files of other projects, which are not ours to distribute. Without them, their jobs are left out. */
const REAL_FILES = process.env.TENSORWIRE_REAL_FILES ?? "../shared/real-files";
const REAL = {
  "real-tiny": "hadoop-part-m-00000.gz",
  "real-sequences": "tfx-sequence.gz",
  "real-embeddings": "audioset-embeddings.tfrecord",
  "real-unsorted": "scio-taxi.tfrecords.gz",
  "real-text": "lingvo-wmt14-tokens.tfrecord",
};

async function repeatTo100MB(source: string, path: string): Promise<void> {
  const records: Uint8Array[] = [];
  for await (const record of readRecords(source)) records.push(record);
  const writer = createWriter(path);
  for (let i = 0, size = 0; size < 1e8; i = (i + 1) % records.length) {
    await writer.write(records[i]!);
    size += records[i]!.length + 16;
  }
  await writer.close();
}

function withInferredSpecs(name: string, source?: string): Comparison {
  const path = workload(name);
  return {
    job: `parse/${name}`,
    peer: "TensorFlow",
    target: 1,
    turns: 2,
    async around(turns) {
      if (source && !existsSync(path)) await repeatTo100MB(source, path);
      writeFileSync(
        path.replace(/tfrecord$/, "py"),
        parsingSnippet(await inferSchema(path), "python"),
      );
      await turns();
    },
    theirs: () => tensorflow(`parse/${name}`),
    ours: () => best(() => drain(readBatches(path))),
  };
}

export const SHAPES: Comparison[] = [
  ...Object.entries(existsSync(REAL_FILES) ? REAL : {}).map(([name, file]) =>
    withInferredSpecs(name, `${REAL_FILES}/${file}`),
  ),
  withInferredSpecs("wide"),
  againstTensorflow(
    "parse/two-of-clicks",
    1,
    () => () => drain(readBatches(workload("clicks"), { features: ["label", "category_7"] })),
  ),
];
