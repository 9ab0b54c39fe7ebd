import type { Input } from "../../base/types/io.js";
import type { ReadContext } from "./context.js";
import type { ReadOptions } from "./options.js";
import { type Job, pumpBatches } from "./pump.js";

/** Intact frames of one file, with nothing between them (core/dataset/record_index.h). */
export interface Block {
  /** The position of its input. */
  file: number;
  begin: number;
  end: number;
  /** The number of the first, in its file. */
  record: number;
  records: number;
}

/** Where the records are, or those that `where` keeps, as soon as that is known. */
export async function* blocksOf(
  inputs: readonly Input[],
  options: ReadOptions,
  watch: Pick<Job<unknown>, "onCompression" | "onRestartPoint"> = {},
  context?: ReadContext,
): AsyncGenerator<Block[]> {
  const job: Job<Float64Array> = {
    ...watch,
    sink: (core, settings) => core.indexSink(settings),
    eager: true,
  };
  for await (const table of pumpBatches(inputs, options, job, context)) {
    yield Array.from({ length: table.length / 5 }, (_, i) => {
      const cell = (column: number): number => table[5 * i + column]!;
      return {
        file: cell(0),
        begin: cell(1),
        end: cell(1) + cell(2),
        record: cell(3),
        records: cell(4),
      };
    });
  }
}
