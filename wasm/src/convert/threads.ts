// How conversions use threads for all but reading TFRecord. worker.ts is what runs in them.

import type { Input } from "#internal";
import type { ThreadOptions } from "tensorwire";

/** A bundle starts no threads, and as CommonJS has no URL. */
export const WORKER = new URL("./worker.js", import.meta.url ?? "file:///");

/** As many as would each get `share` bytes. With `splitBytes`, even small inputs use them all. */
export function threadsFor(
  inputs: readonly Input[],
  share: number,
  { threads = 1, splitBytes }: ThreadOptions,
): number {
  const bytes = inputs.reduce((sum, { size }) => sum + (size ?? 0), 0);
  return splitBytes ? threads : Math.max(Math.min(threads, Math.floor(bytes / share)), 1);
}
