// What Arrow and Parquet share. The types of all the files decide most columns; one of doubles is looked
// at until it shows a fraction; then the parts are encoded in order.

import {
  type ArrowEncoding,
  type ArrowLeaf,
  type Decision,
  describeTable,
  ENCODER_MODES,
  giveRemarks,
  invalid,
  Planner,
  type RecordBlock,
  type RecordSource,
  runInThreads,
  type Sighting,
} from "#internal";
import { TensorwireError } from "tensorwire";
import { threadsFor, WORKER } from "../threads.js";
import { badInput, type Context, type File, isSame, sourceOf } from "./common.js";
import {
  encodeParts,
  type OpenTable,
  type Output,
  type PartJob,
  type PartRange,
  type TableFile,
} from "./table-parts.js";

const BYTES_WORTH_A_THREAD = 2 ** 24;
const BYTES_WORTH_A_TASK = 2 ** 20;

type Encoding = Omit<ArrowEncoding, "folders" | "rules">;
type Outcome = [task: { file: number }, outcome: { output: Output } | { error: unknown }];

const total = (counts: number[]): number => counts.reduce((a, b) => a + b, 0);

class TableImport {
  private readonly planner;
  private readonly surveys: { leaves: ArrowLeaf[]; rows: number | undefined; parts: number }[] = [];
  private decision!: Decision;

  constructor(
    private readonly files: File[],
    private readonly format: PartJob["format"],
    private readonly open: OpenTable,
    private readonly context: Context,
  ) {
    this.planner = context.job.resources.hold(new Planner(context.rules));
  }

  /** Every column, by the rule on values. */
  async asFeatures(): Promise<RecordSource> {
    for (const file of this.files.keys()) await this.survey(file);
    this.decide();
    const { undecided } = this.decision;
    const observing = { mode: ENCODER_MODES.indexOf("observe"), plan: undecided };
    for await (const [{ file }, outcome] of undecided
      ? this.alone([...this.files.keys()], observing)
      : []) {
      this.take(file, outcome);
      if (!this.decision.undecided) break;
      await this.context.job.pause();
    }
    giveRemarks(this.decision, this.locate);
    const encoding = { mode: ENCODER_MODES.indexOf("features"), plan: this.decision.plan };
    return sourceOf(
      () => this.decision,
      (files) => this.blocks(files, encoding),
    );
  }

  /** Whole records, or just the fields of a schema, in one pass. */
  asPayloads(): RecordSource {
    const { payload, schema } = this.context.options;
    const isRows = payload === "Example" || payload === "SequenceExample";
    if (isRows ? schema === undefined : payload !== "bytes")
      throw invalid("--payload must be bytes, or with a --schema Example or SequenceExample");
    this.decide();
    const mode = ENCODER_MODES.indexOf(isRows ? "rows" : "payloads");
    const encoding = { mode, message: Number(payload === "SequenceExample") };
    return {
      names: [],
      hasOtherNames: true,
      payload: isRows ? payload : undefined,
      blocks: (files) => this.blocks(files, encoding),
    };
  }

  private readonly locate = ({ file, position }: Sighting) => ({
    file: this.files[file]!.name,
    at: position === undefined ? undefined : `row ${position}`,
  });

  private fault(file: number, error: unknown): TensorwireError {
    this.context.job.signal?.throwIfAborted();
    const row = error instanceof TensorwireError ? error.record : undefined;
    return badInput(this.files[file]!.name, row === undefined ? row : `row ${row}`, error);
  }

  private async withTable<T>(file: number, use: (table: TableFile) => Promise<T>): Promise<T> {
    let table;
    try {
      return await use((table = await this.open(this.files[file]!)));
    } catch (error) {
      throw this.fault(file, error);
    } finally {
      table?.close?.();
    }
  }

  private survey(file: number): Promise<void> {
    return this.withTable(file, async (table) => {
      const { type, parts } = table;
      // pandas may have stored its index only as a range, which must fit the table.
      const isFromPandas = type.metadata.some(([key]) => key === "pandas");
      const rows = isFromPandas ? total(await table.rowCounts()) : undefined;
      const { evidence, leaves } = describeTable({ type, rows }, this.context.rules);
      this.planner.add(evidence, file);
      this.planner.addFolders(this.files[file]!.folders, file);
      this.surveys.push({ leaves, rows, parts });
    });
  }

  private decide(): void {
    try {
      this.decision = this.planner.decide();
    } catch (error) {
      throw this.fault(0, error);
    }
  }

  /** Adds an output's evidence. Returns whether any of it is new. */
  private take(file: number, outcome: Outcome[1]): boolean {
    if ("error" in outcome) throw this.fault(file, outcome.error);
    const isNew = this.planner.add(outcome.output.evidence, file);
    if (isNew) this.decide();
    return isNew;
  }

  private rangeOf(file: number, encoding: Encoding): Omit<PartRange, "parts" | "firstRow"> {
    const { leaves, rows } = this.surveys[file] ?? {};
    const isObserving = ENCODER_MODES[encoding.mode] === "observe";
    const wanted = new Set(
      isObserving ? this.decision.doubles : this.decision.columns.map(({ name }) => name),
    );
    const used = leaves?.flatMap(({ name, column }) => (wanted.has(name) ? column : []));
    const { rules } = this.context;
    return {
      rows,
      columns: used && [...new Set(used)],
      encoding: { ...encoding, rules, folders: this.files[file]!.folders },
    };
  }

  private async *alone(files: readonly number[], encoding: Encoding): AsyncGenerator<Outcome> {
    for (const file of files) {
      let table;
      try {
        table = await this.open(this.files[file]!);
        const range = this.rangeOf(file, encoding);
        const whole: PartRange = { ...range, parts: [0, table.parts], firstRow: 0 };
        for await (const output of encodeParts(table, whole)) yield [{ file }, { output }];
      } catch (error) {
        yield [{ file }, { error }];
      } finally {
        table?.close?.();
      }
    }
  }

  private async *tasks(
    files: readonly number[],
    encoding: Encoding,
  ): AsyncGenerator<{ file: number; work: { job: { part: PartJob } } }> {
    const { splitBytes = BYTES_WORTH_A_TASK } = this.context.options;
    for (const file of files) {
      const { input } = this.files[file]!;
      const { parts } = this.surveys[file]!;
      const counts = parts > 1 ? await this.withTable(file, (table) => table.rowCounts()) : [];
      const step = Math.ceil((parts * splitBytes) / input.size!);
      const place = { format: this.format, path: input.path!, version: input.version!() };
      const common = { ...this.rangeOf(file, encoding), ...place };
      for (let [first, firstRow] = [0, 0]; first < parts; first += step) {
        const part: PartJob = {
          ...common,
          parts: [first, Math.min(first + step, parts)],
          firstRow,
        };
        yield { file, work: { job: { part } } };
        firstRow += total(counts.slice(first, first + step));
      }
    }
  }

  private threadsFor(files: readonly number[]): number {
    const { options } = this.context;
    const inputs = files.map((file) => this.files[file]!.input);
    if ((options.limit ?? Infinity) < Infinity || inputs.some(({ path }) => !path)) return 1;
    const parts = total(files.map((file) => this.surveys[file]?.parts ?? 0));
    return Math.min(threadsFor(inputs, BYTES_WORTH_A_THREAD, options), parts);
  }

  private async *blocks(files: readonly number[], encoding: Encoding): AsyncGenerator<RecordBlock> {
    const { job } = this.context;
    const threads = this.threadsFor(files);
    const shared: AsyncIterable<Outcome> | undefined =
      threads > 1
        ? runInThreads(WORKER, this.tasks(files, encoding), threads, job.signal)
        : undefined;
    let hasFailed = false;
    try {
      for await (const [{ file }, outcome] of shared ?? this.alone(files, encoding)) {
        if (this.take(file, outcome)) {
          giveRemarks(this.decision, this.locate);
          if (encoding.plan && !isSame(this.decision.plan, encoding.plan))
            throw this.fault(
              file,
              "a later stream in it has other columns than the first; save each as a file of its own",
            );
        }
        const { frames, offsets } = (outcome as { output: Output }).output;
        if (frames && offsets) yield { file, frames, offsets };
      }
    } catch (error) {
      hasFailed = true;
      throw error;
    } finally {
      // Only now is it known which columns were rounded, also where a limit has ended the import.
      if (!hasFailed) giveRemarks(this.decision, this.locate, job.warn);
    }
  }
}

export function importTables(
  files: File[],
  format: PartJob["format"],
  open: OpenTable,
  context: Context,
): Promise<RecordSource> {
  const tables = new TableImport(files, format, open, context);
  const isWhole = format === "arrow" && context.options.payload !== undefined;
  return isWhole ? Promise.resolve(tables.asPayloads()) : tables.asFeatures();
}
