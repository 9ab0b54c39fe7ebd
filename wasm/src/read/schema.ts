import { placed } from "../base/errors.js";
import { coreLimits } from "../base/limits.js";
import { COMPRESSIONS, KNOWN_MESSAGES, PAYLOADS } from "../engine/bindings.js";
import { callOn, currentCore } from "../engine/runtime.js";
import { asSource } from "../io/source.js";
import { alsoNeeding, contextOf, withContext } from "./pipeline/context.js";
import { openSource } from "./pipeline/open.js";
import type { Compression, KnownMessage, Payload, PayloadOptions } from "./pipeline/options.js";
import { type FileReport, type Job, pumpAll } from "./pipeline/pump.js";
import type { TensorPlace } from "../values/tensor/find.js";
import type { Reader } from "./threads/protocol.js";
import type { Piece, ThreadOptions } from "./threads/spread.js";
import type { Kind } from "../base/types/batch.js";
import type { DType } from "../base/types/dtype.js";
import type { Source } from "../base/types/source.js";
import type { TfdsFeature } from "../base/types/tfds.js";
import { type TensorOptions, toCoreDeclared } from "../values/tensor/declared.js";
import { declarationsOf } from "./declared.js";
import { gather, type Pass } from "./scan.js";

/** How many images there are of each format that occurs. */
export type ImageFormats = Partial<
  Record<"jpeg" | "png" | "gif" | "webp" | "bmp" | "tiff" | "avif", number>
>;

export interface Range<T = number> {
  min: T;
  max: T;
}

/** How often a feature has one kind, and the first record in which it does. */
export interface KindUse {
  kind: Kind;
  count: number;
  file: string | undefined;
  record: number;
}

export interface FeatureSchema {
  name: string;
  /** The commonest kind; null if no record gives one. */
  kind: Kind | null;
  /** Every kind that occurs. More than one is a conflict. */
  kinds: KindUse[];
  /** Records that have the name, whether or not it has a kind or values there. */
  present: number;
  absent: number;
  /** How often it has no kind, and how often an empty list. For a feature list these count steps. */
  kindless: number;
  empty: number;
  /** How many values there are in all, and in one list. */
  values: number;
  length: Range | null;
  /** How many lists have a length in each power-of-two bucket that is used. */
  histogram: (Range & { count: number })[];
  /** The values of the commonest kind, NaN aside. For bytes, their sizes. */
  range: Range | Range<bigint> | null;
  /** Whether it is bytes, all of which are printable UTF-8. */
  text: boolean;
  /** How many of its floats are NaN, and how many are infinite. */
  nan: number;
  infinite: number;
  /** How many of its strings are images, of each format that occurs. */
  imageFormats: ImageFormats;
  /** What it takes up in the records, its name included. */
  bytes: number;
  /** Present in a TFDS folder whose metadata describes it. */
  tfds?: TfdsFeature;
}

export interface FeatureListSchema extends FeatureSchema {
  steps: Range;
}

/** A stored tensor, as the first record to hold it has it. */
export interface TensorSchema extends TensorPlace {
  dtype: DType;
  rank: number;
}

export interface Schema {
  records: number;
  /** Of all the payloads, uncompressed. */
  bytes: number;
  compression: Compression | "mixed";
  /** Null if there are no records. */
  payload: Payload | null;
  /** Present if they are a recognised message. The features below are then those of a ranking list. */
  message?: KnownMessage;
  /** In the byte order of their names. For SequenceExamples, the context. */
  features: FeatureSchema[];
  featureLists: FeatureListSchema[];
  tensors: TensorSchema[];
  files: FileReport[];
}

export const SUMMARY: Reader<Pass<Uint8Array>, PayloadOptions> = {
  name: "summary",
  cost: 12,
  reduces: true,
  detects: () => true,
  async *read(inputs, options, context) {
    const job: Job<Uint8Array> = {
      payloads: PAYLOADS,
      sink: (core, settings) => core.summarySink({ ...settings, declared: context.declared ?? [] }),
    };
    yield await pumpAll(inputs, options, job, context);
  },
};

/** JSON has one type for all numbers, and nothing for `undefined`. */
function asJavaScript(schema: Schema, files: FileReport[]): Schema {
  for (const feature of [...schema.features, ...schema.featureLists]) {
    const { kind, kinds, range } = feature;
    if (kind === "int64" && range)
      feature.range = { min: BigInt(range.min), max: BigInt(range.max) };
    feature.kinds = kinds.map(({ kind, count, file, record }) => ({ kind, count, file, record }));
  }
  return { ...schema, files };
}

/** Reads every record, and says what they hold. */
export async function inferSchema(
  source: Source,
  options: PayloadOptions & ThreadOptions & TensorOptions = {},
): Promise<Schema> {
  const limits = coreLimits(options);
  const inputs = await openSource(source, options);
  const { declared, needs, tfds } = await declarationsOf(source, inputs, options);
  const core = currentCore();
  const summary = callOn(core, () => new core.Summary());
  const add = ({ value, file, record }: Piece<Pass<Uint8Array>>): void => {
    try {
      callOn(core, () => summary.merge(value.output, { file, record }, limits));
    } catch (error) {
      throw placed(error, { file: inputs[file]?.name });
    }
  };
  try {
    const opened = withContext(asSource(inputs), {
      ...alsoNeeding(contextOf(source), needs),
      declared,
    });
    const files = await gather(SUMMARY, opened, options, add);
    const context = {
      files: files.map(({ file, compression, records, message }) => ({
        name: file,
        compression: COMPRESSIONS.indexOf(compression),
        records,
        message: KNOWN_MESSAGES.indexOf(message),
      })),
      declared: toCoreDeclared(tfds),
    };
    return asJavaScript(callOn(core, () => summary.schema(context)) as Schema, files);
  } finally {
    summary.delete();
  }
}
