// Results go to standard output, and everything else to standard error.

import { once } from "node:events";
import { constants } from "node:os";
import { type Progress, TensorwireError } from "tensorwire";
import { plural, printable, size, withoutQueries } from "./format.js";

export const EXIT_BAD_DATA = 1;
export const EXIT_WRONG_CALL = 2;

const QUIET_MILLISECONDS = 400;
const REDRAW_MILLISECONDS = 100;
const BAR_WIDTH = 24;

let nextDraw = Date.now() + QUIET_MILLISECONDS;
let barShown = false;

function clearBar(): void {
  if (barShown) process.stderr.write("\r\x1b[K");
  barShown = false;
}

/** Draws a bar on a terminal, once the work has gone on for a while. */
export function showProgress({ bytes, totalBytes, records }: Progress): void {
  if (Date.now() < nextDraw || !process.stderr.isTTY) return;
  nextDraw = Date.now() + REDRAW_MILLISECONDS;
  let line = `${size(bytes)}, ${plural(records, "record")}`;
  if (totalBytes) {
    const share = Math.min(bytes / totalBytes, 1);
    const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    line = `${bar} ${String(Math.floor(share * 100)).padStart(3)}%  ${line}`;
  }
  process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  barShown = true;
}

/** One line that is not a result. */
export function note(message: string): void {
  clearBar();
  process.stderr.write(`${printable(withoutQueries(message))}\n`);
}

export async function print(output: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) {
    clearBar();
    nextDraw = Date.now() + QUIET_MILLISECONDS;
  }
  if (!process.stdout.write(output)) await once(process.stdout, "drain");
}

export function printLines(lines: string[]): Promise<void> {
  return print(lines.map((line) => `${line}\n`).join(""));
}

export function wrongCall(reason: string): TensorwireError {
  return new TensorwireError("INVALID_ARGUMENT", reason);
}

/** A reader that has seen enough, such as `head`, is no fault. A full disk is. */
export function watchOutput(): void {
  process.on("exit", clearBar);
  // Exiting, unlike dying, lets unfinished files be removed.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") process.exit();
    note(`error: could not write the output: ${error.message}`);
    process.exit(EXIT_BAD_DATA);
  });
}
