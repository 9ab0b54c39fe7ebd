// Typed rows from a source, and the schema that reads them.

import type { Limits } from "../base/limits.js";
import type { Packed } from "../engine/packed.js";
import { callAbout } from "../engine/runtime.js";
import type { FeedOptions } from "./pipeline/feeding.js";
import { flatten, repeatable } from "./pipeline/iterate.js";
import type { ExampleOptions, ReadOptions } from "./pipeline/options.js";
import type { Job } from "./pipeline/pump.js";
import { readWith, withFeeding } from "./pipeline/reading.js";
import { type Row, toRows } from "../values/row/decode.js";
import { parseSchema, ROW_TYPES } from "../values/row/schema.js";
import type { RowSchema, SparkType, StructType } from "../base/types/row.js";
import type { ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";
import { SMALL_BATCH } from "./records.js";
import { type FeatureSchema, inferSchema, type Schema } from "./schema.js";

export function readRows(
  source: Source,
  schema: RowSchema,
  options: ReadOptions & Limits & FeedOptions = {},
): AsyncIterable<Row> {
  return repeatable(() => {
    const { ddl, fields } = parseSchema(schema);
    const job: Job<Packed> = {
      eager: true,
      sink: (core, settings) => core.rowSink(ddl, { ...settings, ...SMALL_BATCH }),
    };
    return flatten(
      withFeeding(source, options, (opened, all) => readWith(opened, all, job)),
      (batch) => toRows(batch, fields),
      options?.signal,
    );
  });
}

/** A schema that reads every record: a scalar where each has one value, a string where each is text. */
export async function inferRowSchema(
  source: Source,
  options: ExampleOptions & ThreadOptions = {},
): Promise<StructType> {
  return rowSchemaOf(await inferSchema(source, options));
}

/** What the core's rules for the columns of a table need of a report. */
export function reportForColumns(schema: Schema): string {
  const brief = ({ name, kind, kinds, present, length, text }: FeatureSchema) => ({
    ...{ name, kind, present, length, text },
    kinds: kinds.length > 1 ? kinds : [],
  });
  const [features, featureLists] = [schema.features.map(brief), schema.featureLists.map(brief)];
  return JSON.stringify({ ...schema, features, featureLists, tensors: [] });
}

export function rowSchemaOf(schema: Schema): StructType {
  const { features, featureLists, files } = schema;
  const twice = [...features, ...featureLists].find(({ kinds }) => kinds.length > 1);
  const file = twice?.kinds[1]!.file ?? (files.length === 1 ? files[0]!.file : undefined);
  const fields = callAbout(file, (core) => core.inferredColumns(reportForColumns(schema)));
  const typeOf = (scalar: string, depth: number): SparkType =>
    depth === 0
      ? scalar
      : { type: "array", elementType: typeOf(scalar, depth - 1), containsNull: false };
  return {
    type: "struct",
    fields: fields.map(({ name, type, depth }) => ({
      name,
      type: typeOf(ROW_TYPES[type]!, depth),
      nullable: true,
      metadata: {},
    })),
  };
}
