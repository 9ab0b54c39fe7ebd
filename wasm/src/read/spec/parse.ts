import { checkStrings, isBytes, isObject } from "../../base/check.js";
import { invalid, placed } from "../../base/errors.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { recordOf } from "../../base/collections.js";
import { UNBOUNDED } from "../../engine/results.js";
import { decodeAll, toError } from "../../engine/runtime.js";
import type { BatchOut, ParsedOut } from "../../engine/tensor-bindings.js";
import type { ReadContext } from "../pipeline/context.js";
import { mapped } from "../pipeline/iterate.js";
import { type Job, pumpBatches } from "../pipeline/pump.js";
import { reading } from "../pipeline/reading.js";
import { batchSizeOf, type BatchSizeOptions, feedBatches, memoryFor } from "../batches.js";
import { sparseOut, tensorIn, tensorOut } from "../../values/tensor/crossing.js";
import type { Input } from "../../base/types/io.js";
import type { Source } from "../../base/types/source.js";
import type { RaggedTensor, Tensor } from "../../base/types/tensor.js";
import { specsIn } from "./crossing.js";
import type {
  FeatureSpecs,
  Parsed,
  ParsedExample,
  ParsedFeature,
  ParsedSequence,
  ParsedSequenceExample,
} from "./types.js";

export type ReadParsedOptions = Omit<BatchSizeOptions, "features" | "payload">;

/** One record, whose results have no batch dimension; or several. */
type Records = Uint8Array | readonly Uint8Array[] | Tensor<"string">;

type IsBatch<R extends Records> = [R] extends [readonly Uint8Array[]] ? true : false;

const [DENSE, SPARSE] = [0, 1];

const byName = <T>(features: ParsedOut[], convert: (feature: ParsedOut) => T): Record<string, T> =>
  recordOf(features.map((feature) => [feature.name, convert(feature)]));

function toFeature({ type, parts }: ParsedOut): ParsedFeature {
  if (type === SPARSE) return sparseOut(parts);
  const [values, ...rowSplits] = parts.map(tensorOut);
  return type === DENSE ? values! : ({ values, rowSplits } as RaggedTensor);
}

const toExample = (batch: BatchOut): ParsedExample => byName(batch.features, toFeature);

function toSequenceExample(batch: BatchOut): ParsedSequenceExample {
  const padded = batch.featureLists.filter(({ type, parts }) => type === DENSE && parts.length > 1);
  return {
    context: toExample(batch),
    featureLists: byName(batch.featureLists, toFeature),
    lengths: byName(padded, ({ parts }) => tensorOut(parts[1]!) as Tensor<"int64">),
  };
}

function parse(records: Records, specs: object, limits: Limits): BatchOut {
  let [list, single]: [unknown, boolean] = isBytes(records) ? [[records], true] : [records, false];
  if (isObject(records)) {
    const { shape, values } = records as unknown as Tensor;
    tensorIn(records as unknown as Tensor, "records");
    if (shape.length > 1)
      throw invalid(`Expected serialized to be a scalar or vector, got shape: [${shape.join()}]`);
    [list, single] = [values, shape.length === 0];
  }
  const options = { ...UNBOUNDED, limits: coreLimits(limits), keepPrefix: false, single };
  const batch = decodeAll((core) => core.specSink(specs, options), checkStrings(list, "records"));
  if (batch.fault) throw placed(toError(batch.fault), { offset: undefined });
  return batch;
}

/** As `tf.io.parse_example`. Each result has the type that its spec gives. */
export function parseExample<const Specs extends FeatureSpecs, R extends Records = Records>(
  records: R,
  specs: Specs,
  limits?: Limits,
): Parsed<Specs, IsBatch<R>>;
export function parseExample(records: Records, specs: FeatureSpecs, limits?: Limits): ParsedExample;
export function parseExample(
  records: Records,
  specs: FeatureSpecs,
  limits: Limits = {},
): ParsedExample {
  return toExample(parse(records, specsIn(false, specs), limits));
}

/** As `tf.io.parse_sequence_example`. */
export function parseSequenceExample<
  const Context extends FeatureSpecs,
  const Lists extends FeatureSpecs,
  R extends Records = Records,
>(
  records: R,
  contextSpecs: Context | undefined,
  sequenceSpecs?: Lists,
  limits?: Limits,
): ParsedSequence<Context, Lists, IsBatch<R>>;
export function parseSequenceExample(
  records: Records,
  contextSpecs: FeatureSpecs | undefined,
  sequenceSpecs?: FeatureSpecs,
  limits?: Limits,
): ParsedSequenceExample;
export function parseSequenceExample(
  records: Records,
  contextSpecs: FeatureSpecs | undefined,
  sequenceSpecs?: FeatureSpecs,
  limits: Limits = {},
): ParsedSequenceExample {
  return toSequenceExample(parse(records, specsIn(true, contextSpecs, sequenceSpecs), limits));
}

/** `parseExample` with these specs, as a function of the records alone. */
export function exampleParser<const Specs extends FeatureSpecs>(
  specs: Specs,
): <R extends Records>(records: R) => Parsed<Specs, IsBatch<R>> {
  specsIn(false, specs);
  return (records) => parseExample(records, specs);
}

export function sequenceExampleParser<
  const Context extends FeatureSpecs,
  const Lists extends FeatureSpecs,
>(
  contextSpecs: Context | undefined,
  sequenceSpecs?: Lists,
): <R extends Records>(records: R) => ParsedSequence<Context, Lists, IsBatch<R>> {
  specsIn(true, contextSpecs, sequenceSpecs);
  return (records) => parseSequenceExample(records, contextSpecs, sequenceSpecs);
}

function read<T>(
  source: Source,
  specs: object,
  options: ReadParsedOptions,
  convert: (batch: BatchOut) => T,
): AsyncIterable<T> {
  async function* batches(
    inputs: readonly Input[],
    all: ReadParsedOptions,
    context: ReadContext,
  ): AsyncGenerator<BatchOut> {
    const own = { ...batchSizeOf(all), keepPrefix: true, single: false };
    let files: (string | undefined)[] = [];
    const job: Job<BatchOut> = {
      sink: (core, settings) => core.specSink(specs, { ...settings, ...own }),
      memory: memoryFor(all),
      onFileNames: (names) => (files = names),
    };
    for await (const batch of pumpBatches(inputs, all, job, context)) {
      if (batch.rows > 0) yield batch;
      if (batch.fault) throw toError(batch.fault, files);
    }
  }
  return mapped(
    () =>
      feedBatches(
        source,
        options,
        (opened, all) => reading(opened, all, batches),
        ({ rows }) => rows,
      ),
    convert,
  );
}

/** `parseExample` for each batch of a source. */
export function readParsedExamples<const Specs extends FeatureSpecs>(
  source: Source,
  specs: Specs,
  options?: ReadParsedOptions,
): AsyncIterable<Parsed<Specs>>;
export function readParsedExamples(
  source: Source,
  specs: FeatureSpecs,
  options?: ReadParsedOptions,
): AsyncIterable<ParsedExample>;
export function readParsedExamples(
  source: Source,
  specs: FeatureSpecs,
  options: ReadParsedOptions = {},
): AsyncIterable<ParsedExample> {
  return read(source, specsIn(false, specs), options, toExample);
}

/** `parseSequenceExample` for each batch of a source. */
export function readParsedSequenceExamples<
  const Context extends FeatureSpecs,
  const Lists extends FeatureSpecs,
>(
  source: Source,
  contextSpecs: Context | undefined,
  sequenceSpecs?: Lists,
  options?: ReadParsedOptions,
): AsyncIterable<ParsedSequence<Context, Lists>>;
export function readParsedSequenceExamples(
  source: Source,
  contextSpecs: FeatureSpecs | undefined,
  sequenceSpecs?: FeatureSpecs,
  options?: ReadParsedOptions,
): AsyncIterable<ParsedSequenceExample>;
export function readParsedSequenceExamples(
  source: Source,
  contextSpecs: FeatureSpecs | undefined,
  sequenceSpecs?: FeatureSpecs,
  options: ReadParsedOptions = {},
): AsyncIterable<ParsedSequenceExample> {
  return read(source, specsIn(true, contextSpecs, sequenceSpecs), options, toSequenceExample);
}
