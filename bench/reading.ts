import { execFileSync } from "node:child_process";
import { readBatches, readExamples, readJsonLines, verify } from "tensorwire";
import { againstTensorflow, best, type Comparison, drain, workload } from "./measure.js";
import { protobufjsReader, readWithTfrecord } from "./peers.js";

const SHAPES = ["clicks", "tokens", "images"];
const clicks = workload("clicks");
const startNode = (...args: string[]): Promise<number> =>
  best(() => execFileSync(process.execPath, args), 20);

export const READING: Comparison[] = [
  ...SHAPES.map((name) =>
    againstTensorflow(`parse/${name}`, 5, () => () => drain(readBatches(workload(name)))),
  ),
  ...SHAPES.map((name) => againstTensorflow(`scan/${name}`, 3, () => () => verify(workload(name)))),
  againstTensorflow("scan/clicks-gzip", 1.5, () => () => verify(workload("clicks-gzip"))),
  {
    job: "readExamples/clicks",
    peer: "protobufjs",
    target: 5,
    theirs: () => best(protobufjsReader(clicks), 3),
    ours: () => best(() => drain(readExamples(clicks))),
  },
  {
    job: "readExamples/clicks",
    peer: "tfrecord",
    theirs: () => best(() => readWithTfrecord(clicks), 1),
    ours: () => best(() => drain(readExamples(clicks))),
  },
  {
    job: "cat/clicks",
    peer: "protobufjs",
    theirs: () => best(protobufjsReader(clicks, JSON.stringify), 1),
    ours: () => best(() => drain(readJsonLines(clicks)), 3),
  },
  {
    job: "start to first record",
    peer: "node -e 0",
    target: 0.5,
    theirs: () => startNode("-e", "0"),
    ours: () => startNode("dist/cli/main.cjs", "cat", "--limit", "1", clicks),
  },
];
