// TensorBoard's event logs, and the points of its scalar charts (core/pipeline/scalar_collector.h).

import { checkOptions } from "../base/check.js";
import { invalid, TensorwireError } from "../base/errors.js";
import { decodeText } from "../base/text.js";
import { warningListener } from "../base/warnings.js";
import { type CoreArray, stringsOf } from "../engine/array.js";
import { nearestName } from "../engine/nearest.js";
import { folderAndFile, relativeNames } from "../io/file-names.js";
import { listInputs, openedInputs } from "../io/source.js";
import { flatten, repeatable } from "./pipeline/iterate.js";
import { checkOptionNames } from "./pipeline/option-names.js";
import { sift } from "./pipeline/open.js";
import {
  accessOf,
  namesInExpression,
  pumpOptions,
  type ReadOptions,
  type SourceOptions,
} from "./pipeline/options.js";
import { type Job, pumpBatches } from "./pipeline/pump.js";
import type { Input } from "../base/types/io.js";
import type { Source } from "../base/types/source.js";

/** One point of a chart. Its names are the columns of the table that `convert` writes. */
export interface ScalarPoint {
  /** The folder of its file, below the one that was named; "." for that one itself. */
  run: string;
  tag: string;
  step: bigint;
  /** In seconds since 1970. */
  wall_time: number;
  value: number;
}

const TESTED = ["run", "tag", "step", "value"];

/** TensorBoard's own rule. */
export const isEventLogName = (name = ""): boolean =>
  folderAndFile(name)[1].includes("tfevents") && !name.endsWith(".sagemaker-uploaded");

/** A log that is being written may end inside a record, which is then no damage. */
export function allowingUnfinished({
  onDamage,
  onWarning,
}: SourceOptions): NonNullable<SourceOptions["onDamage"]> {
  return (damage) => {
    const { code, reason, file, record, begin } = damage;
    if (code === "TRUNCATED") {
      const message = `${file ?? "the log"} ends inside record ${record}, as a log that is still being written does; the records before it were read`;
      return onWarning?.({ code: "NOTE", message, files: file === undefined ? [] : [file] });
    }
    if (!onDamage) throw new TensorwireError(code, reason, { file, record, offset: begin });
    onDamage(damage);
  };
}

/** A folder of logs also holds checkpoints and profiles, so if any of its files is named as a log, only those are read. */
export async function openEventLogs(
  source: Source,
  options: SourceOptions,
): Promise<readonly Input[]> {
  const known = openedInputs(source);
  if (known) return known;
  const found = await listInputs(source, accessOf(options), "all");
  const onWarning = warningListener(options);
  return found.some(({ listed, name }) => listed && isEventLogName(name))
    ? sift(
        found,
        options,
        onWarning,
        "event logs",
        ({ name, isBrokenLink }) => isBrokenLink ?? !isEventLogName(name),
      )
    : sift(found, options, onWarning);
}

function runsOf(inputs: readonly Input[]): Map<string, Input[]> {
  const runs = new Map<string, Input[]>();
  relativeNames(inputs).forEach((parts, i) => {
    const run = parts.slice(0, -1).join("/") || ".";
    (runs.get(run) ?? runs.set(run, []).get(run)!).push(inputs[i]!);
  });
  return runs;
}

async function* pointsOfRun(
  run: string,
  inputs: Input[],
  { where, ...options }: ReadOptions,
): AsyncGenerator<ScalarPoint[]> {
  const job: Job<[CoreArray, CoreArray]> = {
    eager: true,
    sink: (core, settings) => core.scalarSink(settings, { run, where, limits: settings.limits }),
  };
  const tags: string[] = [];
  const lastSteps: bigint[] = [];
  let hasGoneBack = false;
  for await (const [found, newTags] of pumpBatches(
    inputs,
    { ...options, skip: 0, limit: Infinity, onDamage: allowingUnfinished(options) },
    job,
  )) {
    for (const tag of stringsOf(newTags)) tags.push(decodeText(tag));
    const integers = found.values as BigInt64Array;
    const floats = new Float64Array(integers.buffer, integers.byteOffset, integers.length);
    yield Array.from({ length: integers.length / 4 }, (_, i) => {
      const [step, number] = [integers[4 * i]!, Number(integers[4 * i + 3])];
      const tag = tags[number]!;
      if (!hasGoneBack && (hasGoneBack = step < (lastSteps[number] ?? step))) {
        const message = `in the run ${run}, the steps of ${JSON.stringify(tag)} go back from ${lastSteps[number]} to ${step}, as after a restart; all points are kept, though TensorBoard may hide the earlier ones`;
        options.onWarning?.({ code: "NOTE", message, files: [] });
      }
      lastSteps[number] = step;
      return { run, tag, step, wall_time: floats[4 * i + 1]!, value: floats[4 * i + 2]! };
    });
  }
}

/** `where`, `skip` and `limit` are about points, not records. */
export async function* scalarBatches(
  source: Source,
  options: ReadOptions,
): AsyncGenerator<ScalarPoint[]> {
  pumpOptions(checkOptions(options));
  if (!openedInputs(source)) checkOptionNames(options);
  for (const name of namesInExpression(options).filter((one) => !TESTED.includes(one))) {
    const meant = nearestName(name, TESTED);
    throw invalid(
      `scalars are filtered by ${TESTED.join(", ")}, not by ${JSON.stringify(name)}; ${meant ? `did you mean ${meant}?` : "text needs quotes"}`,
    );
  }
  let { skip = 0, limit = Infinity } = options;
  const before = { bytes: 0, records: 0 };
  for (const [run, inputs] of runsOf(await openEventLogs(source, options))) {
    let latest = { bytes: 0, records: 0 };
    const onProgress: ReadOptions["onProgress"] = ({ file, bytes, records }) => {
      latest = { bytes, records };
      options.onProgress?.({
        file,
        bytes: before.bytes + bytes,
        totalBytes: undefined,
        records: before.records + records,
      });
    };
    for await (const points of pointsOfRun(run, inputs, { ...options, onProgress })) {
      const kept = points.slice(skip, skip + limit);
      [skip, limit] = [Math.max(skip - points.length, 0), limit - kept.length];
      if (kept.length > 0) yield kept;
      if (limit === 0) return;
    }
    before.bytes += latest.bytes;
    before.records += latest.records;
  }
}

/** A record for each image or sound, as frames (core/pipeline/media_collector.h). */
export async function* mediaBatches(
  inputs: readonly Input[],
  options: SourceOptions,
): AsyncGenerator<CoreArray> {
  const whole = { where: undefined, skip: 0, limit: Infinity, onProgress: undefined };
  for (const [run, some] of runsOf(inputs))
    yield* pumpBatches(
      some,
      { ...options, ...whole, onDamage: allowingUnfinished(options) },
      { sink: (core, settings) => core.mediaSink({ ...settings, run }) },
    );
}

/** The scalars of TensorFlow 1, TensorFlow 2 and PyTorch, run by run, in the order in which they were written. */
export function readScalars(source: Source, options: ReadOptions = {}): AsyncIterable<ScalarPoint> {
  return repeatable(() =>
    flatten(scalarBatches(source, options), (points) => points, options?.signal),
  );
}
