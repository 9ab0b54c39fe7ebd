import { execFileSync } from "node:child_process";
import { closeSync, openSync, readSync } from "node:fs";
import { readBatches, readExamples, readJsonLines, verify } from "tensorwire";
import { convert } from "tensorwire/convert";
import {
  againstTensorflow,
  best,
  type Comparison,
  drain,
  withOutput,
  workload,
} from "./measure.js";
import { protobufjsReader, readWithTfrecord } from "./peers.js";

const SHAPES = ["clicks", "tokens", "images"];
const clicks = workload("clicks");
const startNode = (...args: string[]): Promise<number> =>
  best(() => execFileSync(process.execPath, args), 4);

const parse = (name: string, reuseBuffers: boolean) => () =>
  drain(readBatches(workload(name), { reuseBuffers }));

/** Reads a file into new memory, with no check and no decoding. */
function bareRead(path: string): void {
  const descriptor = openSync(path, "r");
  while (readSync(descriptor, Buffer.allocUnsafeSlow(3 * 2 ** 20)) > 0);
  closeSync(descriptor);
}

function arrayRecordScan(name: string): Comparison {
  let base = "";
  return {
    job: `scan/${name}, ArrayRecord`,
    peer: "our scan of gzip",
    target: 1,
    turns: 3,
    around: (turns) =>
      withOutput(async (path) => {
        base = path;
        for (const extension of ["gz", "array_record"])
          await convert(workload(name), `${base}.${extension}`);
        await turns();
      }),
    theirs: () => best(() => verify(`${base}.gz`)),
    ours: () => best(() => verify(`${base}.array_record`)),
  };
}

export const READING: Comparison[] = [
  againstTensorflow("parse/clicks", 5, () => parse("clicks", false)),
  againstTensorflow("parse/tokens", 5, () => parse("tokens", false)),
  againstTensorflow("parse/tokens, reusing", 7, () => parse("tokens", true), "parse/tokens"),
  againstTensorflow("parse/images", undefined, () => parse("images", false)),
  {
    job: "parse/images, reusing",
    peer: "only reading",
    target: 0.6,
    turns: 10,
    theirs: () => best(() => bareRead(workload("images"))),
    ours: () => best(parse("images", true)),
  },
  ...SHAPES.map((name) => againstTensorflow(`scan/${name}`, 3, () => () => verify(workload(name)))),
  againstTensorflow("scan/clicks-gzip", 2, () => () => verify(workload("clicks-gzip"))),
  ...["clicks", "tokens"].map(arrayRecordScan),
  {
    job: "readExamples/clicks",
    peer: "protobufjs",
    target: 5,
    turns: 3,
    theirs: () => best(protobufjsReader(clicks), 1),
    ours: () => best(() => drain(readExamples(clicks))),
  },
  {
    job: "readExamples/clicks",
    peer: "tfrecord",
    turns: 1,
    theirs: () => best(() => readWithTfrecord(clicks), 1),
    ours: () => best(() => drain(readExamples(clicks))),
  },
  {
    job: "cat/clicks",
    peer: "protobufjs",
    turns: 1,
    theirs: () => best(protobufjsReader(clicks, JSON.stringify), 1),
    ours: () => best(() => drain(readJsonLines(clicks))),
  },
  {
    job: "start to first record",
    peer: "node -e 0",
    target: 0.5,
    theirs: () => startNode("-e", "0"),
    ours: () => startNode("dist/cli/main.cjs", "cat", "--limit", "1", clicks),
  },
];
