// Results go to standard output, and everything else to standard error.

import { discardUnfinished, ioError, plural, standardOutput, withoutQueries } from "#internal";
import { type Progress, TensorwireError, type Warning } from "tensorwire";
import { printable, size } from "./format.js";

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

export const showWarning = ({ code, message }: Warning): void =>
  note(`${code === "NOTE" ? "note" : "warning"}: ${message}`);

export async function print(output: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) {
    clearBar();
    nextDraw = Date.now() + QUIET_MILLISECONDS;
  }
  const { name, write } = standardOutput();
  await write(0, typeof output === "string" ? Buffer.from(output) : output).catch(
    (cause: unknown) => {
      throw ioError(cause, name);
    },
  );
}

export function printLines(lines: string[]): Promise<void> {
  return print(lines.map((line) => `${line}\n`).join(""));
}

export function wrongCall(reason: string): TensorwireError {
  return new TensorwireError("INVALID_ARGUMENT", reason);
}

/** A reader that has seen enough, such as `head`, is no fault. A full disk is. */
export const isClosedPipe = ({ cause, file }: TensorwireError): boolean =>
  file === standardOutput().name && (cause as NodeJS.ErrnoException | undefined)?.code === "EPIPE";

export function watchSignals(): void {
  process.on("exit", clearBar);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      clearBar();
      discardUnfinished();
      // Not process.exit, which would wait for a thread that is blocked on a pipe or a terminal.
      process.kill(process.pid, signal);
    });
  }
}
