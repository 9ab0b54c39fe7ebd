// A name that no record has is most likely misspelled, and would leave a feature in or records out.

import { invalid, placed, TensorwireError } from "../../base/errors.js";
import { allows, ALLOWANCES, warningListener } from "../../base/warnings.js";
import { unknownFeature } from "../../engine/nearest.js";
import { call } from "../../engine/runtime.js";
import type { Input } from "../../base/types/io.js";
import type { Warning } from "../../base/types/warning.js";
import type { NameReport, NeededName, ReadContext } from "./context.js";
import { namesInExpression, namesNeededBy, pipelineOptions, type ReadOptions } from "./options.js";
import { type Job, pumpBatches } from "./pump.js";

/** How far a read that has a limit looks beyond it for a name. */
const MOST_BYTES_SEARCHED = 2 ** 28;
const RECORDS_A_STEP = 64;

function isAmong({ name, isGroup }: NeededName, seen: ReadonlySet<string>): boolean {
  if (seen.has(name) || !isGroup) return seen.has(name);
  return [...seen].some((other) => other.startsWith(`${name}/`));
}

/**
 * Reads until each of `needed` has been seen, which as a rule is in the first record. It ignores faults, since
 * the read itself will report them.
 */
export async function searchNames(
  inputs: readonly Input[],
  needed: readonly NeededName[],
  options: ReadOptions & { message?: string | undefined },
): Promise<{ seen: Set<string>; isComplete: boolean }> {
  const { compression, maxRecordBytes, maxFeatureNames, maxRetries, signal, message } = options;
  const mostBytes = (options.limit ?? Infinity) < Infinity ? MOST_BYTES_SEARCHED : Infinity;
  let [seen, bytes, steps] = [new Set<string>(), 0, 0];
  let namesSeen = (): string[] => [];
  const job: Job<unknown> = {
    payloads: [],
    sink(core, settings) {
      // Making a key has each record parsed, and nothing copied.
      const keys = { frames: false, group: [needed[0]!.name], seed: 0 };
      const sink = core.frameSink({ ...settings, ...keys, rows: RECORDS_A_STEP, bytes: 2 ** 20 });
      namesSeen = () => call(() => sink.namesSeen());
      return sink;
    },
    onFile: () => (seen = new Set(namesSeen())),
  };
  const settings = {
    ...{ compression, maxRecordBytes, maxFeatureNames, maxRetries, signal, message },
    allow: ALLOWANCES,
    onDamage: options.onDamage && ((): void => undefined),
    onProgress: (progress: { bytes: number }) => (bytes = progress.bytes),
  };
  try {
    const batches = pumpBatches(inputs, settings, job);
    while (!(await batches.next()).done) {
      // At ever longer intervals, since there may be many names.
      if (Number.isInteger(Math.log2(++steps)) || steps % 1024 === 0) seen = new Set(namesSeen());
      if (bytes <= mostBytes && !needed.every((one) => isAmong(one, seen))) continue;
      await batches.return(undefined);
      return { seen, isComplete: false };
    }
  } catch (error) {
    if (!(error instanceof TensorwireError)) throw error;
    return { seen, isComplete: false };
  }
  return { seen, isComplete: steps > 0 };
}

/** Checks the names that one read mentions: before it if the inputs can be read twice, and else at its end. */
export class NameCheck {
  private readonly needed;
  private readonly selected = new Set<string>();
  private readonly seen;
  /** A table's columns are known before its records. */
  private readonly knowsAll;
  private readonly kinds: number[] = [];
  private hasRecords = false;
  private isSearched = false;

  constructor(
    private readonly inputs: readonly Input[],
    private readonly options: ReadOptions,
    private readonly context: ReadContext,
  ) {
    this.needed = [...namesNeededBy(options), ...(context.needs ?? [])];
    const source = inputs[0]?.records?.source;
    this.seen = new Set(source?.names);
    this.knowsAll = source !== undefined && !source.hasOtherNames;
  }

  readonly onNames = ({ selected, seen, kinds }: NameReport): void => {
    this.hasRecords = true;
    for (const name of selected) this.selected.add(name);
    for (const name of seen) this.seen.add(name);
    kinds.forEach((bits, i) => (this.kinds[i] = (this.kinds[i] ?? 0) | bits));
  };

  async start(): Promise<void> {
    if (this.knowsAll) return this.refuse(this.seen.size > 0 ? this.fatal() : [], "");
    const isLocal = this.inputs.every(({ once, probe }) => !once && !probe);
    if (isLocal && (await this.search())) this.refuse(this.fatal(), "");
  }

  async finish(): Promise<void> {
    const { inputs, options, context } = this;
    if (!this.hasRecords) return;
    const { skip, limit = Infinity } = options;
    const isPart = skip || limit < Infinity || context.hasEnough?.() || context.feeding?.shard;
    let isWhole = this.knowsAll || !isPart;
    if (!isWhole && !this.isSearched && inputs.every(({ once }) => !once))
      isWhole = await this.search();
    const scope = isWhole ? "" : ", of those that were read";
    this.refuse(this.unseen(), scope);
    // Selecting a name, or asking whether it is null, has a right answer even so.
    for (const name of new Set([...this.selected, ...namesInExpression(options)])) {
      if (this.seen.has(name) || this.needed.some((one) => one.name === name)) continue;
      const code = this.selected.has(name) ? "UNKNOWN_FEATURE" : "NOTE";
      options.onWarning?.({ ...this.describe(name, scope), code });
    }
    try {
      if (this.kinds.length > 0)
        call((core) => core.checkKindsSeen(pipelineOptions(options), Uint8Array.from(this.kinds)));
    } catch (error) {
      throw placed(error, { file: inputs.length === 1 ? inputs[0]!.name : undefined });
    }
  }

  private unseen(): NeededName[] {
    return this.needed.filter((one) => !isAmong(one, this.seen));
  }

  private fatal(): NeededName[] {
    const isAllowed = allows(this.options, "unknown-features");
    return this.unseen().filter(({ isKey }) => isKey || !isAllowed);
  }

  /** Returns whether it has gone through every record. */
  private async search(): Promise<boolean> {
    const fatal = this.fatal();
    if (fatal.length === 0) return false;
    const { seen, isComplete } = await searchNames(this.inputs, fatal, this.options);
    for (const name of seen) this.seen.add(name);
    this.isSearched = true;
    return isComplete;
  }

  private refuse(names: NeededName[], scope: string): void {
    for (const { name, isKey } of names) {
      const warning = this.describe(name, scope);
      if (isKey) throw invalid(warning.message, { feature: name });
      warningListener(this.options)(warning);
    }
  }

  private describe(name: string, scope: string): Warning {
    const warning = unknownFeature(name, this.seen, scope);
    const [, ...compared] = this.options.where?.split(/=|<>/) ?? [];
    if (compared.some((rest) => rest.trimStart().startsWith(name)))
      warning.message += " (if it is text, it needs quotes)";
    const [dividend] = name.split("/");
    if (dividend !== name && this.seen.has(dividend!))
      warning.message += " (to divide, put spaces around the /)";
    return warning;
  }
}
