// From another format to frames.

import { chunksOf, type Input, KINDS, unknownFeature } from "#internal";
import { type Kind, rowFields } from "tensorwire";
import type { Job } from "../job.js";
import type { Plan } from "../plan.js";
import type { Context, File, Frames, Importer } from "./common.js";
import { partitionsOf } from "./partitions.js";
import { Selection } from "./selection.js";

const IMPORTERS = {
  jsonl: async () => (await import("./json.js")).importJson,
  csv: async () => (await import("./csv.js")).importCsv,
  arrow: async () => (await import("./arrow.js")).importArrow,
  parquet: async () => (await import("./parquet.js")).importParquet,
  files: async () => (await import("./files.js")).importFiles,
  coco: async () => (await import("./coco.js")).importCoco,
};

/** Importers take several passes, so a pipe or a download is first saved. */
async function toFiles(inputs: readonly Input[], takesOnePass: boolean, job: Job): Promise<File[]> {
  const partitions = partitionsOf(inputs);
  const files: File[] = [];
  for (const [i, original] of inputs.entries()) {
    const name = original.name ?? "the input";
    let input = original;
    if (!takesOnePass && (!input.seekable || input.probe)) {
      const copy = job.scratchFile();
      for await (const chunk of chunksOf(input, job)) copy.append(chunk);
      input = copy.asInput(name);
    }
    files.push({ name, input, patience: job, partitions: partitions[i]! });
  }
  return files;
}

/** Whether its records come whole, so that no column can be left out of them as they are made. */
export const importsWholeRecords = ({ from, options }: Plan): boolean =>
  from === "files" ||
  from === "coco" ||
  options.payload === "bytes" ||
  options.format === "proto-json";

export class Import {
  readonly selection;

  constructor(
    private readonly inputs: readonly Input[],
    private readonly plan: Plan,
    private readonly job: Job,
  ) {
    this.selection = new Selection(plan.edits, plan.identity?.length === 0 ? "all" : plan.tested);
  }

  async *frames(skip: number, limit: number, mayGuess: boolean): AsyncGenerator<Frames> {
    const { plan, job, selection } = this;
    const { options, edits, from } = plan;
    const fields = options.schema === undefined ? [] : rowFields(options.schema);
    // With a payload, Arrow rows are encoded as they come.
    const isEncoded = from === "arrow" && options.payload !== undefined;
    // A step must see a column as it is, but numbers compare the same in either kind.
    const casts = edits.cast
      .map(({ name, kind }): [string, Kind] => [name, KINDS[kind]!])
      .filter(([name, kind]) => kind === "int64" || !plan.tested.includes(name));
    const context: Context = {
      job,
      options,
      selection,
      given: new Map(fields.map((field) => [field.name, field])),
      casts: new Map(casts),
      skip,
      end: skip + limit,
      mayGuess:
        mayGuess && skip === 0 && limit === Infinity && from !== "parquet" && from !== "arrow",
    };
    const importer: Importer = await IMPORTERS[from as keyof typeof IMPORTERS]();
    // An importer knows all the columns before its first records, unless it may guess.
    let isChecked = isEncoded || from === "files" || from === "coco";
    const check = (): void => {
      const { keep = [], drop, rename } = edits;
      const names = [...keep, ...drop, ...rename.map((one) => one.from), ...context.given.keys()];
      const has = (name: string): boolean =>
        selection.offered.has(name) ||
        (importsWholeRecords(plan) && !context.given.has(name)) ||
        [...selection.offered].some((other) => other.startsWith(`${name}/`));
      for (const name of selection.offered.size > 0 ? names.filter((one) => !has(one)) : [])
        job.warn(unknownFeature(name, selection.offered));
      isChecked = true;
    };
    for await (const frames of importer(await toFiles(this.inputs, isEncoded, job), context)) {
      if (!isChecked && !context.mayGuess) check();
      yield frames;
    }
    if (!isChecked) check();
  }
}
