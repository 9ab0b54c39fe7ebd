// Infers the types of a text table over all its rows, and encodes them.
//
// That takes two passes. But most files show their types in their first rows, so where the output can
// be begun again, one pass encodes by those types and gathers the evidence of all the rows as it goes.

import {
  type Decision,
  errorAmong,
  giveRemarks,
  Planner,
  type RecordBlock,
  type RecordSource,
  type Sighting,
} from "#internal";
import { TensorwireError } from "tensorwire";
import { badInput, type Context, isSame, sourceOf, WrongGuess } from "./common.js";
import { readText, type TextResult, type TextSource } from "./text-pass.js";

const BYTES_TO_GUESS_FROM = 2 ** 20;

/** The evidence of all the files, with the place of each fault. */
class TextPlanner {
  private readonly planner;

  constructor(
    private readonly sources: readonly TextSource[],
    private readonly context: Context,
  ) {
    this.planner = context.job.resources.hold(new Planner(context.rules));
    for (const [i, { csv, file }] of sources.entries()) {
      if (csv) this.naming(i, () => this.planner.addCsvHeader(csv.names, i));
      this.naming(i, () => this.planner.addFolders(file.file.folders, i));
    }
  }

  add({ evidence, file, offset }: TextResult): boolean {
    return this.naming(file, () => this.planner.add(evidence, file, offset));
  }

  decide(): Decision {
    return this.naming(0, () => this.planner.decide());
  }

  /** Decides, and throws or warns of what must be said. */
  async settle(): Promise<Decision> {
    const decision = this.decide();
    const places = decision.remarks
      .flatMap(({ place, other }) => [place ?? [], other ?? []])
      .flat();
    const lines = new Map<number, Map<number, number>>();
    for (const number of new Set(places.map(({ file }) => file))) {
      const offsets = places.flatMap(({ file, position = [] }) =>
        file === number ? position : [],
      );
      lines.set(number, await this.sources[number]!.file.linesAt(offsets));
    }
    const locate = ({ file, position }: Sighting) => ({
      file: this.sources[file]!.file.name,
      at: position === undefined ? undefined : `line ${lines.get(file)!.get(position)}`,
    });
    giveRemarks(decision, locate, this.context.job.warn);
    return decision;
  }

  private naming<T>(file: number, action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw badInput(this.sources[file]!.file.name, undefined, error);
    }
  }
}

const toBlock = ({ file, records, bytesRead }: TextResult): RecordBlock => ({
  file,
  frames: records.values as Uint8Array,
  offsets: records.offsets,
  bytesRead,
});

/** `guess` is from the first `sampled` bytes. */
async function* inOnePass(
  sources: readonly TextSource[],
  guess: Decision,
  sampled: number,
  context: Context,
): AsyncGenerator<RecordBlock> {
  const planner = new TextPlanner(sources, context);
  const checkGuess = (): void => {
    const now = planner.decide();
    const parts = ["plan", "texts", "doubles"] as const;
    if (errorAmong(now) || parts.some((part) => !isSame(now[part], guess[part])))
      throw new WrongGuess();
  };
  let [bytes, hasNews] = [0, true];
  try {
    for await (const block of readText(sources, { plan: guess.plan, observes: true }, context)) {
      hasNews = planner.add(block) || hasNews;
      if ((bytes += block.used) >= sampled && hasNews) {
        checkGuess();
        hasNews = false;
      }
      yield toBlock(block);
    }
    checkGuess();
  } catch (error) {
    // If it is a real fault, two passes will find it too.
    throw error instanceof TensorwireError && error.code !== "IO" ? new WrongGuess() : error;
  }
  await planner.settle();
}

export async function importText(sources: TextSource[], context: Context): Promise<RecordSource> {
  const { options, mayGuess } = context;
  const planner = new TextPlanner(sources, context);
  const enough = mayGuess ? (options.splitBytes ?? BYTES_TO_GUESS_FROM) : Infinity;
  const looking = mayGuess ? { ...context, options: { ...options, threads: 1 } } : context;
  const totalBytes = sources.reduce((sum, { file }) => sum + file.file.input.size!, 0);
  let [used, bytes] = [0, 0];
  for await (const block of readText(sources, { observes: true }, looking)) {
    planner.add(block);
    const file = sources[block.file]!.file.name;
    options.onProgress?.({ file, bytes: (bytes += block.bytesRead), totalBytes, records: 0 });
    if ((used += block.used) < enough) continue;
    const guess = planner.decide();
    if (errorAmong(guess) || !mayGuess!(guess.names)) throw new WrongGuess();
    return sourceOf(
      () => guess,
      () => inOnePass(sources, guess, used, context),
    );
  }

  const decision = await planner.settle();
  return sourceOf(
    () => decision,
    async function* (files) {
      const pass = { plan: decision.plan, observes: false, files };
      for await (const block of readText(sources, pass, context)) yield toBlock(block);
    },
  );
}
