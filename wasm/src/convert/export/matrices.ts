// Records to .npz, .npy, Matrix Market and libsvm files. A header needs totals, so what comes after
// it waits in a temporary file.

import {
  MATRIX_FORMATS,
  type MatrixFormat,
  readStacked,
  type StackPlan,
  surveyTensors,
} from "#internal";
import type { ExampleOptions, Source } from "tensorwire";
import type { Job } from "../job.js";
import { type ExportOptions, quietOnDamage } from "./common.js";

interface StackedFile {
  name: string;
  size: number;
  chunks: Iterable<Uint8Array>;
}

/** `wanted` are the names of tensors, or of their features. */
export async function planStack(
  source: Source,
  format: MatrixFormat,
  wanted: readonly string[] | undefined,
  options: ExportOptions,
): Promise<StackPlan> {
  const quiet = { ...options, onDamage: quietOnDamage(options) };
  const request = { format: MATRIX_FORMATS.indexOf(format), wanted };
  const plan = await surveyTensors(source, quiet as ExampleOptions, request, (core, survey) =>
    core.planStack(survey, request),
  );
  const message = `the file holds one matrix, so it leaves out ${plan.leftOut.map((name) => JSON.stringify(name)).join(", ")}`;
  if (plan.leftOut.length > 0) options.onWarning({ code: "NOTE", message, files: [] });
  return plan;
}

async function stacked(
  source: Source,
  plan: StackPlan,
  options: ExportOptions,
  job: Job,
): Promise<StackedFile[]> {
  const scratch = job.scratchFile();
  const runs: [position: number, size: number][][] = [];
  function* chunksOf(head: Uint8Array, body: number): Generator<Uint8Array> {
    yield head;
    for (const [position, size] of runs[body] ?? []) {
      const chunk = new Uint8Array(size);
      scratch.read(position, chunk);
      yield chunk;
    }
  }
  let all: StackedFile[] = [];
  for await (const { bodies = [], files = [] } of readStacked(
    source,
    options as ExampleOptions,
    plan,
  )) {
    for (const [i, bytes] of bodies.entries()) {
      (runs[i] ??= []).push([scratch.size, bytes.length]);
      scratch.append(bytes);
    }
    all = files.map(({ name, head }, i) => ({
      name,
      size: (runs[i] ?? []).reduce((sum, [, size]) => sum + size, head.length),
      chunks: chunksOf(head, i),
    }));
  }
  return all;
}

/** Not compressed, as numpy.savez writes it, and with one date, so that equal records give equal bytes. */
async function* zipped(files: StackedFile[]): AsyncGenerator<Uint8Array> {
  const { ZipWriter } = await import("@zip.js/zip.js");
  let fail!: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => void (fail = (error) => controller.error(error)),
  });
  const zip = new ZipWriter(writable, {
    level: 0,
    lastModDate: new Date(1980, 0, 1),
    extendedTimestamp: false,
    useWebWorkers: false,
  });
  async function write(): Promise<void> {
    for (const { name, size, chunks } of files) {
      const rest = chunks[Symbol.iterator]();
      const content = new ReadableStream<Uint8Array>({
        pull(controller) {
          const next = rest.next();
          if (next.done) controller.close();
          else controller.enqueue(next.value);
        },
      });
      await zip.add(`${name}.npy`, { readable: content }, { zip64: size > 2 ** 31 });
    }
    await zip.close();
  }
  write().catch(fail);
  const reader = readable.getReader();
  for (let next; !(next = await reader.read()).done;) yield next.value;
}

export async function* exportMatrix(
  source: Source,
  format: MatrixFormat,
  plan: StackPlan,
  options: ExportOptions,
  job: Job,
): AsyncGenerator<Uint8Array> {
  const files = await stacked(source, plan, options, job);
  yield* format === "npz" ? zipped(files) : files[0]!.chunks;
}
