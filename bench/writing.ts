import { devNull } from "node:os";
import { createWriter, type ExampleInput, type Kind, readExamples } from "tensorwire";
import { againstTensorflow, type Comparison, type Reading, type Run, workload } from "./measure.js";
import { inFreshProcess } from "./memory.js";

/** From plain arrays of numbers and strings to framed bytes, as TensorFlow's side does from lists. */
async function write(name: string, limit: number): Promise<Run> {
  const rows: ExampleInput[] = [];
  const kinds: Record<string, Kind> = {};
  for await (const example of readExamples(workload(name), { limit })) {
    const entries = Object.entries(example).map(([key, values]): [string, (string | number)[]] => {
      if (values instanceof Float32Array) kinds[key] = "float";
      return [
        key,
        Array.isArray(values)
          ? values.map((bytes) => Buffer.from(bytes).toString())
          : [...values!].map(Number),
      ];
    });
    rows.push(Object.fromEntries(entries));
  }
  return async () => {
    const writer = createWriter(devNull, { kinds });
    for (const row of rows) await writer.write(row);
    await writer.close();
  };
}

export const WRITING: Comparison[] = [
  againstTensorflow("write/clicks", 10, () => write("clicks", 20_000)),
  againstTensorflow("write/tokens", 4, () => write("tokens", 10_000)),
];

const writeRows = (count: number): string =>
  inFreshProcess(
    `const writer = tensorwire.createWriter(path), text = "x".repeat(1000);
     for (let id = 0; id < ${count}; id++) await writer.write({ id, text });
     await writer.close();`,
    devNull,
  );

export const WRITING_MEMORY: Reading[] = [
  { job: "memory/createWriter", take: () => `100 MB: ${writeRows(1e5)}; 1 GB: ${writeRows(1e6)}` },
];
