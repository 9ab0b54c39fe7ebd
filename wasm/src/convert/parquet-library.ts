// parquet-wasm, of which the build keeps one copy of three (scripts/build.js).
//
// Some damage makes it panic, in a microtask of its own, so that the promise which we wait for would
// never settle. Each instance therefore gets a queue that reports a panic, and is then abandoned.

import { platform } from "#internal";
import load from "parquet-wasm-loader";
import type * as Exports from "parquet-wasm/node";

export type ParquetExports = typeof Exports;

export class ParquetLibrary {
  private static current: ParquetLibrary | undefined;
  readonly exports;
  private readonly waiting = new Set<(error: Error) => void>();
  private failure: Error | undefined;

  static get(): ParquetLibrary {
    return (ParquetLibrary.current ??= new ParquetLibrary());
  }

  private constructor() {
    this.exports = load(platform.readWasm!("parquet.wasm"), (task) =>
      queueMicrotask(() => {
        try {
          if (!this.failure) task();
        } catch (cause) {
          this.fail(cause);
        }
      }),
    );
  }

  /** Every call goes through this. */
  async call<T>(action: () => T | Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    let onPanic!: (error: Error) => void;
    const panic = new Promise<never>((_, reject) => this.waiting.add((onPanic = reject)));
    try {
      return await Promise.race([action(), panic]);
    } catch (cause) {
      throw cause instanceof WebAssembly.RuntimeError ? this.fail(cause) : cause;
    } finally {
      panic.catch(() => undefined);
      this.waiting.delete(onPanic);
    }
  }

  /** Makes the calls that are under way fail with this error, whatever the library makes of it. */
  fail(
    cause: unknown,
    error = new Error("it is damaged, or a row group is too large for memory", { cause }),
  ): Error {
    if (ParquetLibrary.current === this) ParquetLibrary.current = undefined;
    this.failure ??= error;
    for (const reject of this.waiting) reject(this.failure);
    return this.failure;
  }
}
