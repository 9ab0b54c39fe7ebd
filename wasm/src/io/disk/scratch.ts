// Temporary files. Each loses its name as soon as it is made, so that not even a kill leaves it behind.

import { closeSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ioError, TensorwireError } from "../../base/errors.js";
import { WHOLE } from "../input.js";
import type { Input, Scratch } from "../../base/types/io.js";
import { rangeReader } from "./input.js";
import { writeFully } from "./standard-output.js";

function orExplain<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const reason = `${ioError(cause, undefined).reason}; this job needs temporary files, so set TMPDIR to a folder with room for them`;
    throw new TensorwireError("IO", reason, { file: tmpdir(), cause });
  }
}

export class ScratchFile implements Scratch {
  size = 0;
  private descriptor: number | undefined = orExplain(() => {
    const path = join(tmpdir(), `tensorwire-${crypto.randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return descriptor;
  });

  append(view: ArrayBufferView): void {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    orExplain(() => writeFully(this.descriptor!, bytes));
    this.size += bytes.length;
  }

  /** Fills `bytes` with what was appended at `position`. */
  read(position: number, bytes: Uint8Array): void {
    orExplain(() => {
      for (let at = 0; at < bytes.length;) {
        const size = readSync(this.descriptor!, bytes, at, bytes.length - at, position + at);
        if (size === 0) throw new Error("a temporary file has been cut short");
        at += size;
      }
    });
  }

  /** What has been appended, under a name for messages. */
  asInput(name: string | undefined): Input {
    return {
      name,
      size: this.size,
      seekable: true,
      open: (range = WHOLE) => ({
        read: rangeReader(() => this.descriptor!, range),
        close: () => undefined,
      }),
    };
  }

  /** Frees its room on the disk. */
  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
