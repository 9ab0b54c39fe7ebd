// Temporary files, which go when the process does.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

let scratch: string | undefined;
let scratchFiles = 0;

export function temporaryPath(): string {
  if (scratch === undefined) {
    const folder = (scratch = mkdtempSync(join(tmpdir(), "tensorwire-")));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  }
  return join(scratch, String(scratchFiles++));
}

export const isTemporary = (path: string | undefined): boolean =>
  scratch !== undefined && Boolean(path?.startsWith(scratch));
