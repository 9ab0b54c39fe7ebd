import {
  checkChoice,
  checkCount,
  findSource,
  type Input,
  openFound,
  pumpOptions,
  refuseTableOptions,
} from "#internal";
import type { Source } from "tensorwire";
import { Job } from "../job.js";
import type { DiffOptions, DiffReport } from "../types.js";
import { compareInOrder } from "./ordered.js";
import { Side } from "./side.js";
import { compareUnordered } from "./unordered.js";

/** A table is compared with TFRecord as it would be converted. Between two tables, rounding could hide a difference. */
async function openSides(sources: Source[], options: DiffOptions): Promise<(readonly Input[])[]> {
  const sides = [];
  for (const source of sources) sides.push(await findSource(source, options, "compared"));
  if (sides.every(({ format }) => !format)) refuseTableOptions(options, sources[0]!);
  const isExact = sides.every(({ format }) => format !== undefined);
  const opened = [];
  for (const side of sides) opened.push(await openFound(side, options, isExact));
  return opened;
}

/**
 * Compares the content of two sources, whatever their compression, sharding, order of names
 * and unknown fields. Records count as equal if their 128-bit hashes are.
 */
export async function diff(
  left: Source,
  right: Source,
  options: DiffOptions = {},
): Promise<DiffReport> {
  pumpOptions(options);
  const show = checkCount(options.show ?? 5, "show");
  checkCount(options.threads ?? 1, "threads", 1, 1024);
  checkChoice(options.unordered ?? false, "unordered", [true, false]);
  const job = new Job(options);
  // Each worker holds about 100 MB, and the sort promises to stay within 512 MB.
  const reading = options.unordered ? { ...options, threads: 1 } : options;
  const [first, second] = await openSides([left, right], { ...options, onWarning: job.warn });
  const a = new Side(first!, reading);
  const b = new Side(second!, { ...reading, onProgress: undefined });
  try {
    const found = await (options.unordered
      ? compareUnordered([a, b], show, job)
      : compareInOrder(a, b, show));
    // Both sides would look the same, only because nothing of them was compared.
    for (const [name, warning] of [...a.unknown, ...b.unknown]) {
      const message = warning.message.replace("no record", "no record of either input");
      if ([a, b].every(({ records, unknown }) => records === 0 || unknown.has(name)))
        job.warn({ ...warning, message });
    }
    const equal = found.differingRecords === 0 && a.records === b.records;
    return { equal, leftRecords: a.records, rightRecords: b.records, ...found };
  } finally {
    job.resources.release();
  }
}
