// Typed rows from a source, and the schema that reads them.

import { TensorwireError } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import type { Packed } from "../engine/packed.js";
import type { FeedOptions } from "./pipeline/feeding.js";
import { flatten, repeatable } from "./pipeline/iterate.js";
import type { ExampleOptions, ReadOptions } from "./pipeline/options.js";
import type { Job } from "./pipeline/pump.js";
import { readWith, withFeeding } from "./pipeline/reading.js";
import { type Row, toRows } from "../values/row/decode.js";
import { parseSchema } from "../values/row/schema.js";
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

function inferField(
  { name, kind, kinds, text, length }: FeatureSchema,
  isList: boolean,
): StructType["fields"][number] {
  if (kinds.length > 1) {
    const { file, record } = kinds[1]!;
    const reason = `feature ${JSON.stringify(name)} is ${kinds.map((use) => use.kind).join(" and ")}, and a field has one type`;
    throw new TensorwireError("MISMATCH", reason, { file, record, feature: name });
  }
  const array = (elementType: SparkType): SparkType => ({
    type: "array",
    elementType,
    containsNull: false,
  });
  const scalar =
    kind === "int64"
      ? "long"
      : kind === "float"
        ? "float"
        : text || kind === null
          ? "string"
          : "binary";
  const single = length === null || (length.min === 1 && length.max === 1);
  return {
    name,
    type: isList ? array(array(scalar)) : single ? scalar : array(scalar),
    nullable: true,
    metadata: {},
  };
}

/** A schema that reads every record: a scalar where each has one value, a string where each is text. */
export async function inferRowSchema(
  source: Source,
  options: ExampleOptions & ThreadOptions = {},
): Promise<StructType> {
  return rowSchemaOf(await inferSchema(source, options));
}

export function rowSchemaOf(schema: Schema): StructType {
  const { payload, message, features, featureLists, files } = schema;
  if (payload && !payload.endsWith("Example") && message !== "ExampleListWithContext") {
    const reason = message
      ? `the records are ${message} messages, not Examples; --message ${message} reads them`
      : `the records are ${payload}, not Examples`;
    throw new TensorwireError("MISMATCH", reason, {
      file: files.length === 1 ? files[0]!.file : undefined,
    });
  }
  return {
    type: "struct",
    fields: [
      ...features.map((one) => inferField(one, false)),
      ...featureLists.map((one) => inferField(one, true)),
    ],
  };
}
