// What the importers of matrices and arrays share, and the two that read text.

import {
  callOn,
  type Core,
  currentCore,
  type Handle,
  type LibsvmLayout,
  type MatrixOptions,
  type MatrixRecords,
  KINDS,
  type RecordBlock,
  type RecordSource,
  type Result,
} from "#internal";
import { badInput, type Context, type File, type Importer } from "./common.js";
import { TextFile } from "./text-file.js";

const BLOCK_BYTES = 2 ** 18;

export type Matrix = InstanceType<Core["SparseMatrix"]>;
/** Calls the core about one file. */
export type Ask = <T>(action: (core: Core) => Result<T>) => T;

export function askingAbout({ name }: File): Ask {
  const core = currentCore();
  return (action) => {
    try {
      return callOn(core, action);
    } catch (error) {
      throw badInput(name, undefined, error);
    }
  };
}

async function* holding<H extends Handle, T>(
  handle: H,
  use: (handle: H) => AsyncIterable<T>,
): AsyncGenerator<T> {
  try {
    yield* use(handle);
  } finally {
    handle.delete();
  }
}

/** Whether the job writes this feature, or looks at it. */
export function isUsed(own: string, { keep, drop, tested, testsAll }: Context["rules"]): boolean {
  const isAmong = (names: readonly string[]): boolean =>
    names.some((name) => name === own || name === `${own}/shape` || own.startsWith(`${name}/`));
  return testsAll || isAmong(tested) || (isAmong(keep ?? [own]) && !drop.includes(own));
}

const matrixOptionsOf = ({ options, rules }: Context): MatrixOptions => ({
  asFeatures: options.sparseAs === "features",
  isExact: rules.isExact,
  castToFloat: [
    ...rules.cast.flatMap(({ name, kind }) => (KINDS[kind] === "float" ? name : [])),
    ...(isUsed("label", rules) ? [] : ["label"]),
  ],
  limits: rules.limits,
});

export const sparseNames = ({ options }: Context): string[] =>
  options.sparseAs === "features" ? ["x_indices", "x_shape", "x_values"] : ["x"];

/** `recordsOf` gives one file's records. The edits choose among their features, as they do for TFRecord. */
export function matrixSource(
  names: string[],
  files: File[],
  { job }: Context,
  recordsOf: (file: File, number: number) => AsyncIterable<MatrixRecords>,
): RecordSource {
  async function* blocks(numbers: readonly number[]): AsyncGenerator<RecordBlock> {
    for (const file of numbers) {
      for await (const { records, note } of recordsOf(files[file]!, file)) {
        if (note) job.note(`${files[file]!.name}: ${note}`);
        if (records.length > 0)
          yield { file, frames: records.values as Uint8Array, offsets: records.offsets };
        await job.pause();
      }
    }
  }
  return { names, hasOtherNames: true, payload: "Example", blocks };
}

/** Refuses a file whose rows could not be batched with those of the files before it. */
export function sameTypeCheck(): (file: File, type: string) => void {
  let first: { name: string; type: string } | undefined;
  return ({ name }, type) => {
    first ??= { name, type };
    if (type !== first.type)
      throw badInput(name, undefined, `it holds ${type}, but ${first.name} holds ${first.type}`);
  };
}

/** Each file is read whole by `fill`, when its rows are asked for. */
export function sparseSource(
  files: File[],
  context: Context,
  fill: (matrix: Matrix, file: File, ask: Ask) => Promise<void>,
): RecordSource {
  const checkType = sameTypeCheck();
  return matrixSource(sparseNames(context), files, context, (file) => {
    const ask = askingAbout(file);
    const create = (core: Core): Matrix => new core.SparseMatrix(matrixOptionsOf(context));
    return holding(ask(create), async function* (matrix) {
      await fill(matrix, file, ask);
      checkType(file, matrix.dtype());
      for (let next; (next = ask(() => matrix.next())).records.length > 0;) yield next;
    });
  });
}

export const importMatrixMarket: Importer = (files, context) =>
  Promise.resolve(
    sparseSource(files, context, async (matrix, file, ask) => {
      const text = new TextFile(file, context.options.encoding);
      for await (const block of text.blocks(BLOCK_BYTES)) {
        ask(() => matrix.readText(block.text, block.isLast));
        await context.job.pause();
      }
    }),
  );

export const importLibsvm: Importer = async (files, context) => {
  const { width, encoding } = context.options;
  let layout: LibsvmLayout = {
    width: BigInt(width ?? 0),
    isWidthGiven: width !== undefined,
    hasFloatLabels: false,
    hasQid: false,
  };
  function read(file: File, onlySurveys: boolean): AsyncGenerator<MatrixRecords> {
    const ask = askingAbout(file);
    const create = (core: Core) =>
      new core.LibsvmReader(matrixOptionsOf(context), layout, onlySurveys);
    return holding(ask(create), async function* (reader) {
      for await (const { text, isLast } of new TextFile(file, encoding).blocks(BLOCK_BYTES))
        yield ask(() => reader.read(text, isLast));
      layout = reader.layout();
    });
  }
  for (const file of files) {
    for (const survey = read(file, true); !(await survey.next()).done;) await context.job.pause();
  }
  const names = ["label", ...(layout.hasQid ? ["qid"] : []), ...sparseNames(context)];
  return matrixSource(names, files, context, (file) => read(file, false));
};
