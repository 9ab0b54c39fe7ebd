// What Arrow and Parquet share: one kind for each column over all the files, and then their parts in order.

import { runInThreads } from "#internal";
import { type Kind, TensorwireError } from "tensorwire";
import { checkDistinct, kindOf, type Leaf, unitOf } from "../../arrow/leaves.js";
import { threadsFor, WORKER } from "../threads.js";
import {
  badInput,
  checkNameCount,
  type Context,
  type File,
  frameRules,
  type Frames,
  warnOfLoss,
} from "./common.js";
import { constantsOf } from "./partitions.js";
import {
  type Encoded,
  encodeParts,
  type Encoding,
  type OpenTable,
  type PartJob,
} from "./table-parts.js";

const BYTES_WORTH_A_THREAD = 2 ** 24;
const BYTES_WORTH_A_TASK = 2 ** 20;

interface Survey {
  kinds: Encoding["kinds"];
  isSequence: boolean;
  /** Of each file. */
  parts: number[];
  constants: File["partitions"][];
}

function noteOddColumns(leaves: Leaf[], { job, options }: Context): void {
  for (const leaf of leaves) {
    const [name, unit] = [JSON.stringify(leaf.name), unitOf(leaf)];
    if (unit) job.note(`${name} is stored as int64 ${unit}`);
    if (
      /^__index_level_\d+__$/.test(leaf.name) &&
      options.features === undefined &&
      !JSON.stringify(options.rename ?? "").includes(leaf.name)
    )
      job.note(
        `${name} is the index that pandas saved with the table; --drop ${leaf.name} leaves it out`,
      );
  }
}

/** A column that is integers in one file and floats in another is float. */
async function survey(files: File[], open: OpenTable, context: Context): Promise<Survey> {
  const { selection, given, casts } = context;
  const found = new Map<string, { kind: Kind | undefined; isList: boolean; file: string }>();
  const parts: number[] = [];
  for (const file of files) {
    try {
      const table = await open(file);
      table.close?.();
      const leaves = table.leaves.filter(({ name, within }) => selection.wants(name, within));
      checkDistinct(leaves);
      for (const leaf of leaves) {
        const now = { kind: kindOf(leaf), isList: leaf.depth === 2, file: file.name };
        const earlier = found.get(leaf.name);
        if (earlier?.kind && now.kind && (earlier.kind === "bytes") !== (now.kind === "bytes"))
          throw new Error(
            `column ${JSON.stringify(leaf.name)} is ${now.kind}, but in ${earlier.file} it is ${earlier.kind}`,
          );
        if (!earlier?.kind || now.kind === "float")
          found.set(leaf.name, { ...now, isList: now.isList || Boolean(earlier?.isList) });
      }
      checkNameCount(found.size, context, file.name);
      noteOddColumns(leaves, context);
      parts.push(table.parts);
    } catch (error) {
      context.job.signal?.throwIfAborted();
      throw badInput(file.name, undefined, error);
    }
  }
  const kinds: Survey["kinds"] = new Map();
  for (const [name, { kind: own }] of found) {
    const kind = given.get(name)?.kind ?? own ?? "bytes";
    const cast = kind === "float" && casts.get(name);
    kinds.set(
      name,
      cast === "int64" ? "whole" : cast === "bytes" && !given.has(name) ? "text" : kind,
    );
  }
  const constants = files.map((file) => constantsOf(file, found, context));
  return { kinds, isSequence: [...found.values()].some(({ isList }) => isList), parts, constants };
}

type Outcome = [task: { file: number }, outcome: { output: Encoded } | { error: unknown }];

export async function* importTables(
  files: File[],
  format: PartJob["format"],
  open: OpenTable,
  context: Context,
): AsyncGenerator<Frames> {
  const { job, options, skip, end } = context;
  const { kinds, isSequence, parts, constants } = await survey(files, open, context);
  const common = {
    kinds,
    rules: frameRules(context, isSequence),
    fillNull: options.fillNull ?? false,
  };
  const encodingOf = (file: number): Encoding => ({ ...common, constants: constants[file]! });
  const inputs = files.map(({ input }) => input);
  let total = 0;

  async function* alone(): AsyncGenerator<Outcome> {
    for (let file = 0; file < files.length && total < end; file++) {
      let table;
      try {
        table = await open(files[file]!);
        for await (const output of encodeParts(
          table,
          [0, parts[file]!],
          encodingOf(file),
          skip - total,
          end - total,
        ))
          yield [{ file }, { output }];
      } catch (error) {
        yield [{ file }, { error }];
      } finally {
        table?.close?.();
      }
    }
  }
  // eslint-disable-next-line @typescript-eslint/require-await
  async function* tasks(): AsyncGenerator<{ file: number; work: { job: { part: PartJob } } }> {
    for (const [file, input] of inputs.entries()) {
      const count = parts[file]!;
      const step = Math.ceil((count * (options.splitBytes ?? BYTES_WORTH_A_TASK)) / input.size!);
      const part = {
        format,
        path: input.path!,
        version: input.version!(),
        encoding: encodingOf(file),
      };
      for (let first = 0; first < count; first += step)
        yield {
          file,
          work: { job: { part: { ...part, parts: [first, Math.min(first + step, count)] } } },
        };
    }
  }
  const canShare = skip === 0 && end === Infinity && inputs.every(({ path }) => path !== undefined);
  const threads = canShare
    ? Math.min(
        threadsFor(inputs, BYTES_WORTH_A_THREAD, options),
        parts.reduce((a, b) => a + b),
      )
    : 1;
  const shared: AsyncIterable<Outcome> | undefined =
    threads > 1 ? runInThreads(WORKER, tasks(), threads, job.signal) : undefined;

  let at = { file: 0, row: 0, bytes: 0 };
  for await (const [{ file }, outcome] of shared ?? alone()) {
    const { name } = files[file]!;
    if (file !== at.file) at = { ...at, file, row: 0 };
    if ("error" in outcome) {
      job.signal?.throwIfAborted();
      const { error } = outcome;
      const row = error instanceof TensorwireError ? error.record : undefined;
      throw badInput(
        name,
        row === undefined
          ? at.row > 0
            ? `after row ${at.row - 1}`
            : undefined
          : `row ${at.row + row}`,
        error,
      );
    }
    const { rows, frames, losses } = outcome.output;
    for (const loss of losses)
      warnOfLoss(context, loss.name, `${name}: row ${at.row + loss.row}`, loss.value);
    at.row += rows;
    total += rows;
    options.onProgress?.({
      file: name,
      bytes: (at.bytes += frames?.values.length ?? 0),
      totalBytes: undefined,
      records: total,
    });
    if (frames) yield frames;
    await job.pause();
  }
}
