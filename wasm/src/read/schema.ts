import { TensorwireError } from "../base/errors.js";
import { coreLimits } from "../base/limits.js";
import { groupBy } from "../base/names.js";
import {
  type FeatureSummary,
  KINDS,
  PAYLOADS,
  STORED_FORMS,
  type Summary,
} from "../engine/bindings.js";
import { type ImageFormats, imageFormatsOf } from "../engine/stats-bindings.js";
import { call } from "../engine/runtime.js";
import type { Compression, KnownMessage, Payload, PayloadOptions } from "../pipeline/options.js";
import { asSource } from "../io/source.js";
import { openSource } from "../pipeline/open.js";
import { tfdsFeaturesOf } from "../tfds/folders.js";
import type { TfdsFeature } from "../types/tfds.js";
import { type FileReport, pumpAll } from "../pipeline/pump.js";
import type { TensorPlace } from "../tensor/find.js";
import type { Reader } from "../threads/protocol.js";
import type { Piece, ThreadOptions } from "../threads/spread.js";
import type { Kind } from "../types/batch.js";
import { type DType, dtypeOf } from "../types/dtype.js";
import type { Source } from "../types/source.js";
import { gather, type Pass } from "./scan.js";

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

function toFeatureSchema(
  summary: FeatureSummary,
  records: number,
  files: FileReport[],
): FeatureSchema {
  const { name, present, empty, values, length, histogram, nan, infinite, bytes } = summary;
  const kind = KINDS[summary.kind] ?? null;
  const kinds = summary.kinds.flatMap(({ count, file, record }, code) => {
    const used = KINDS[code];
    return used && count > 0 ? [{ kind: used, count, file: files[file]?.file, record }] : [];
  });
  const range =
    kind && { bytes: summary.stringSizes, float: summary.floats, int64: summary.int64s }[kind];
  const kindless = summary.kinds[0]!.count;
  const text = kind === "bytes" && summary.text;
  return {
    name,
    kind,
    kinds,
    present,
    absent: records - present,
    kindless,
    empty,
    values,
    length,
    histogram,
    range,
    text,
    bytes,
    nan,
    infinite,
    imageFormats: imageFormatsOf(summary.images),
  };
}

function commonCompression(files: FileReport[]): Schema["compression"] {
  const used = files.filter((file) => file.records > 0);
  const [first = "none", ...others] = new Set(
    (used.length > 0 ? used : files).map((file) => file.compression),
  );
  return others.length > 0 ? "mixed" : first;
}

function firstOfEachName(tensors: Summary["tensors"]): TensorSchema[] {
  return groupBy(tensors, ({ name, inFeatureLists }) => `${inFeatureLists} ${name}`).map(
    ([first]) => {
      const { name, form, dtype, rank, inFeatureLists, features } = first!;
      return {
        name,
        form: STORED_FORMS[form]!,
        dtype: dtypeOf(dtype),
        rank,
        inFeatureLists,
        features,
      };
    },
  );
}

export const SUMMARY: Reader<Pass<Summary>, PayloadOptions> = {
  name: "summary",
  cost: 12,
  reduces: true,
  detects: () => true,
  async *read(inputs, options) {
    yield await pumpAll(inputs, options, {
      payloads: PAYLOADS,
      sink: (core, settings) => core.summarySink(settings),
    });
  },
};

/** Reads every record, and says what they hold. */
export async function inferSchema(
  source: Source,
  options: PayloadOptions & ThreadOptions = {},
): Promise<Schema> {
  const { maxFeatureNames } = coreLimits(options);
  let output!: Summary;
  const add = ({ value, file, record }: Piece<Pass<Summary>>): void => {
    const later = value.output;
    for (const use of [...later.features, ...later.featureLists].flatMap(({ kinds }) => kinds))
      Object.assign(use, { file: use.file + file, record: use.record + record });
    if (!output) return void (output = later);
    output = call((core) => core.mergeSummaries(output, later));
    if (Math.max(output.features.length, output.featureLists.length) > maxFeatureNames) {
      const reason = `more distinct feature names than the limit maxFeatureNames of ${maxFeatureNames}`;
      throw new TensorwireError("LIMIT", reason, { file: value.files[0]!.file });
    }
  };
  const inputs = await openSource(source, options);
  const files = await gather(SUMMARY, asSource(inputs), options, add);
  const { records, bytes, payload } = output;
  const [message, ...others] = new Set(
    files.filter((file) => file.records > 0).map((file) => file.message),
  );
  // Ranking lists were read as SequenceExamples for their features, but are not such.
  const hasLists = files.some((file) => file.message === "ExampleListWithContext");
  const found = payload === undefined ? null : PAYLOADS[payload]!;
  const declared = await tfdsFeaturesOf(inputs, options.onWarning);
  return {
    records,
    bytes,
    compression: commonCompression(files),
    payload: hasLists && found === "SequenceExample" ? "protobuf" : found,
    ...(message && others.length === 0 && { message }),
    features: output.features.map((feature) => ({
      ...toFeatureSchema(feature, records, files),
      ...(declared.has(feature.name) && { tfds: declared.get(feature.name)! }),
    })),
    featureLists: output.featureLists.map((list) => ({
      ...toFeatureSchema(list, records, files),
      steps: list.steps!,
    })),
    tensors: firstOfEachName(output.tensors),
    files,
  };
}
