// What surrounds every read, however it is divided: finding the files first, and at the end the
// checks that need all the records.

import { placed } from "../base/errors.js";
import { unknownFeature } from "../base/nearest.js";
import { call } from "../engine/runtime.js";
import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import { openSource } from "./open.js";
import { pipelineOptions, pumpOptions, type ReadOptions } from "./options.js";
import { type NameReport, PART, partOf } from "./part.js";
import { type Job, pumpBatches } from "./pump.js";

class NameCheck {
  private readonly wanted = new Set<string>();
  private readonly seen = new Set<string>();
  private readonly kinds: number[] = [];

  readonly onNames = ({ wanted, seen, kinds }: NameReport): void => {
    for (const name of wanted) this.wanted.add(name);
    for (const name of seen) this.seen.add(name);
    kinds.forEach((bits, i) => (this.kinds[i] = (this.kinds[i] ?? 0) | bits));
  };

  finish(inputs: readonly Input[], options: ReadOptions): void {
    const isAll = !options.skip && (options.limit ?? Infinity) === Infinity;
    for (const name of [...this.wanted].filter((one) => options.onWarning && !this.seen.has(one))) {
      const warning = unknownFeature(name, this.seen, isAll ? "" : ", of those that were read");
      const [, ...compared] = options.where?.split(/=|<>/) ?? [];
      if (compared.some((rest) => rest.trimStart().startsWith(name)))
        warning.message += " (if it is text, it needs quotes)";
      options.onWarning!(warning);
    }
    try {
      if (this.kinds.length > 0)
        call((core) => core.checkKindsSeen(pipelineOptions(options), Uint8Array.from(this.kinds)));
    } catch (error) {
      throw placed(error, { file: inputs.length === 1 ? inputs[0]!.name : undefined });
    }
  }
}

/** Nothing is opened or checked before the first output is asked for. */
export async function* reading<T, Options extends ReadOptions>(
  source: Source,
  options: Options,
  read: (inputs: readonly Input[], options: Options) => AsyncIterable<T>,
): AsyncGenerator<T> {
  pumpOptions(options);
  pipelineOptions(options);
  const inputs = await openSource(source, options);
  const names = partOf(options) ? undefined : new NameCheck();
  yield* read(inputs, names ? { ...options, [PART]: { onNames: names.onNames } } : options);
  names?.finish(inputs, options);
}

/** The batches of one sink, on this thread. */
export function readWith<T>(source: Source, options: ReadOptions, job: Job<T>): AsyncGenerator<T> {
  return reading(source, options, (inputs, all) => pumpBatches(inputs, all, job));
}
