// The scalars of event logs as a table. They keep 64 bits, so they do not pass through Examples as other rows do.

import { asSource, csvLine, type Input, scalarBatches } from "#internal";
import type * as Arrow from "apache-arrow";
import { type ScalarPoint, TensorwireError } from "tensorwire";
import type { Job } from "../job.js";
import { delimiterFor } from "../formats.js";
import { writeFile } from "../pieces.js";
import type { Plan } from "../plan.js";
import type { Target } from "../targets.js";

type Points = AsyncIterable<ScalarPoint[]>;

async function* asCsv(batches: Points, output: string): AsyncGenerator<Uint8Array> {
  const delimiter = delimiterFor(output);
  yield csvLine(["run", "tag", "step", "wall_time", "value"], delimiter);
  const cells = new Map<string, string>();
  const cell = (text: string): string =>
    cells.get(text) ??
    cells
      .set(
        text,
        Buffer.from(csvLine([text], delimiter))
          .toString()
          .replace(/\r?\n$/, ""),
      )
      .get(text)!;
  for await (const points of batches)
    yield Buffer.from(
      points
        .map(
          ({ run, tag, step, wall_time, value }) =>
            `${[cell(run), cell(tag), step, wall_time, value].join(delimiter)}\n`,
        )
        .join(""),
    );
}

async function* asJsonLines(batches: Points): AsyncGenerator<Uint8Array> {
  const number = (value: number): string => (Number.isFinite(value) ? String(value) : `"${value}"`);
  const line = ({ run, tag, step, wall_time, value }: ScalarPoint): string =>
    `{"run":${JSON.stringify(run)},"tag":${JSON.stringify(tag)},"step":${step},"wall_time":${number(wall_time)},"value":${number(value)}}\n`;
  for await (const points of batches) yield Buffer.from(points.map(line).join(""));
}

async function* asColumns(
  batches: Points,
  format: "arrow" | "parquet",
  output: string,
): AsyncGenerator<Uint8Array> {
  const arrow = await import("apache-arrow");
  const toBatch = (points: ScalarPoint[]): Arrow.RecordBatch => {
    const column = (name: keyof ScalarPoint, type: Arrow.DataType): Arrow.Data =>
      arrow.vectorFromArray(
        points.map((point) => point[name]),
        type,
      ).data[0] ?? arrow.makeData({ type });
    const types = {
      run: new arrow.Utf8(),
      tag: new arrow.Utf8(),
      step: new arrow.Int64(),
      wall_time: new arrow.Float64(),
      value: new arrow.Float64(),
    };
    return new arrow.RecordBatch(
      Object.fromEntries(
        Object.entries(types).map(([name, type]) => [
          name,
          column(name as keyof ScalarPoint, type),
        ]),
      ),
    );
  };
  async function* all(): AsyncGenerator<Arrow.RecordBatch> {
    let isEmpty = true;
    for await (const points of batches) {
      isEmpty = false;
      yield toBatch(points);
    }
    if (isEmpty) yield toBatch([]);
  }
  if (format === "arrow") yield* (await import("./arrow.js")).arrowFile(all(), output);
  else yield* (await import("./parquet.js")).parquetFile(all(), 1, undefined);
}

/** Returns how many points there are. */
export async function exportScalars(
  inputs: readonly Input[],
  target: Target,
  plan: Plan,
  job: Job,
): Promise<number> {
  const { to, options } = plan;
  let count = 0;
  async function* points(): Points {
    for await (const batch of scalarBatches(asSource(inputs), {
      ...options,
      onWarning: job.warn,
    })) {
      count += batch.length;
      yield batch;
    }
    if (count === 0 && options.where === undefined && options.limit !== 0 && !options.skip)
      throw new TensorwireError(
        "MISMATCH",
        "the logs have no scalars; cat --message Event shows what they hold",
      );
  }
  const { name } = target;
  await writeFile(
    to === "csv"
      ? asCsv(points(), name)
      : to === "jsonl"
        ? asJsonLines(points())
        : asColumns(points(), to as "arrow" | "parquet", name),
    target,
    plan,
    job,
  );
  return count;
}
