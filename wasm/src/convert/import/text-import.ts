// Infers the types of a text table over all its rows, and encodes them.
//
// That takes two passes. But most files show their types in their first rows, so where the output can
// be begun again, one pass encodes by those types and gathers the evidence of all the rows as it goes.

import { isDeepStrictEqual } from "node:util";
import { TensorwireError } from "tensorwire";
import { type Context, type Frames, WrongGuess } from "./common.js";
import { Evidence, Remarks } from "./evidence.js";
import { readText, type TextResult, type TextSource } from "./text-pass.js";

const BYTES_TO_GUESS_FROM = 2 ** 20;
const OBSERVING = { observes: true, skip: 0, end: 0 };

export interface TextTable {
  /** For a pass that only observes. */
  untyped: TextSource[];
  /** Is called after each block has been added to the evidence. */
  onBlock(evidence: Evidence, block: TextResult): void;
  /** For a pass that encodes. Fails if the evidence is ambiguous. */
  typed(evidence: Evidence, remarks: Remarks): Promise<TextSource[]>;
}

function gather(table: TextTable, evidence: Evidence, block: TextResult): void {
  evidence.add(table.untyped[block.source]!.file, block.offset, block.arrays);
  table.onBlock(evidence, block);
}

async function* inOnePass(
  table: TextTable,
  sample: Evidence,
  context: Context,
): AsyncGenerator<Frames> {
  const settingsBy = async (evidence: Evidence, remarks: Remarks): Promise<unknown> =>
    (await table.typed(evidence, remarks)).map(({ settings }) => settings);
  let remarks = new Remarks(context);
  try {
    const guess = await table.typed(sample, remarks);
    const settings = guess.map((source) => source.settings);
    // The sample is gone through again, which finds nothing new.
    for (const column of sample.columns.values()) column.numberLead = 0;
    for await (const block of readText(
      guess,
      { observes: true, skip: 0, end: Infinity },
      context,
    )) {
      const { amount } = sample;
      gather(table, sample, block);
      if (sample.amount > amount && !isDeepStrictEqual(await settingsBy(sample, remarks), settings))
        throw new WrongGuess();
      yield block.arrays[0];
    }
    await table.typed(sample, (remarks = new Remarks(context)));
  } catch (error) {
    // If it is a real fault, two passes will find it too.
    throw error instanceof TensorwireError && error.code !== "IO" ? new WrongGuess() : error;
  }
  await remarks.give();
}

export async function* importText(table: TextTable, context: Context): AsyncGenerator<Frames> {
  const { options, skip, end, mayGuess } = context;
  const evidence = new Evidence();
  const enough = mayGuess ? (options.splitBytes ?? BYTES_TO_GUESS_FROM) : Infinity;
  let bytes = 0;
  for await (const block of readText(
    table.untyped,
    OBSERVING,
    mayGuess ? { ...context, options: { ...options, threads: 1 } } : context,
  )) {
    gather(table, evidence, block);
    if ((bytes += block.used) >= enough) break;
  }
  if (bytes >= enough) {
    yield* inOnePass(table, evidence, context);
    return;
  }

  const remarks = new Remarks(context);
  const sources = await table.typed(evidence, remarks);
  await remarks.give();
  if (end === 0) return;
  for await (const { arrays } of readText(sources, { observes: false, skip, end }, context))
    yield arrays[0];
}
