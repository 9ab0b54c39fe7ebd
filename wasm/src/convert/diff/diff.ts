import { checkChoice, checkCount, openSource, pumpOptions } from "#internal";
import type { Source } from "tensorwire";
import { Job } from "../job.js";
import type { DiffOptions, DiffReport } from "../types.js";
import { compareInOrder } from "./ordered.js";
import { Side } from "./side.js";
import { compareUnordered } from "./unordered.js";

/**
 * Compares the content of two TFRecord sources, whatever their compression, sharding, order of names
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
  const a = new Side(await openSource(left, { ...options, onWarning: job.warn }), reading);
  const b = new Side(await openSource(right, { ...options, onWarning: job.warn }), {
    ...reading,
    onProgress: undefined,
  });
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
