// The columns of an export, from a pass of its own.

import {
  call,
  coreLimits,
  type Input,
  KINDS,
  reportForColumns,
  rowSchemaOf,
  type TableColumn,
} from "#internal";
import {
  type ExampleOptions,
  inferSchema,
  rowFields,
  type Source,
  type SparkType,
  type StructType,
  TensorwireError,
} from "tensorwire";
import { isSetOrCast } from "../edits.js";
import { WrongFormatCheck } from "../wrong-format.js";
import type { Plan } from "../plan.js";
import { type ExportOptions, quietOnDamage } from "./common.js";

const around = (type: SparkType, scalar: SparkType): SparkType =>
  typeof type === "string" ? scalar : { ...type, elementType: around(type.elementType!, scalar) };

const scalarOf = (type: SparkType): string =>
  typeof type === "string" ? type : scalarOf(type.elementType!);

/** From another table, a column keeps what was given for it, and stays text or doubles if it came as that. */
export function asImported(
  { fields }: StructType,
  inputs: readonly Input[],
  plan: Plan,
): StructType {
  const { texts, doubles } = inputs[0]?.records?.source ?? {};
  const [isText, isDouble] = [new Set(texts), new Set(doubles)];
  const renamed = new Map(plan.edits.rename.map(({ from, to }) => [from, to]));
  const given = new Map(
    (plan.from === "tfrecord" || !plan.options.schema ? [] : rowFields(plan.options.schema))
      .filter(({ name }) => !isSetOrCast(name, plan.edits))
      .map((field) => [renamed.get(field.name) ?? field.name, field]),
  );
  const typeOf = (name: string, inferred: SparkType): SparkType => {
    const field = given.get(name);
    if (field) {
      let type: SparkType = field.type;
      for (let i = 0; i < field.depth; i++) type = { type: "array", elementType: type };
      return type;
    }
    const scalar = scalarOf(inferred);
    if (scalar === "binary" && isText.has(name)) return around(inferred, "string");
    return scalar === "float" && isDouble.has(name) ? around(inferred, "double") : inferred;
  };
  return {
    type: "struct",
    fields: fields.map((one) => ({ ...one, type: typeOf(one.name, one.type) })),
  };
}

/** With a table's columns that have no value in the rows that were kept. */
function withEmptyColumns({ fields }: StructType, kept: readonly TableColumn[]): StructType {
  const found = new Set(fields.map(({ name }) => name));
  const list = (elementType: SparkType): SparkType => ({ type: "array", elementType });
  const empty = kept
    .filter(({ name }) => !found.has(name))
    .map(({ name, kind, isFeatureList }) => {
      const scalar = { bytes: "binary", float: "float", int64: "long" }[KINDS[kind] ?? "bytes"];
      return { name, type: isFeatureList ? list(list(scalar)) : scalar, nullable: true };
    });
  return { type: "struct", fields: [...fields, ...empty] };
}

/** `kept` are the columns of the table that the records came from, if they did. */
export async function inferColumns(
  source: Source,
  options: ExportOptions,
  storesNulls = false,
  kept: readonly TableColumn[] = [],
): Promise<StructType> {
  const taken = new Set(options.tensorColumns?.columns.flatMap(({ features }) => features));
  const others = <T extends { name: string }>(all: readonly T[]): T[] =>
    all.filter(({ name }) => !taken.has(name));
  const watch = new WrongFormatCheck({ onDamage: quietOnDamage(options) });
  const settings = { ...options, onDamage: watch.onDamage } as ExampleOptions;
  const found = await inferSchema(source, settings);
  const schema = withEmptyColumns(
    rowSchemaOf({
      ...found,
      features: others(found.features),
      featureLists: others(found.featureLists),
    }),
    others(kept),
  );
  const names = [...schema.fields, ...(options.tensorColumns?.columns ?? [])].map(
    ({ name }) => name,
  );
  watch.check(names.length);
  const refuse = (reason: string): Error =>
    new TensorwireError("MISMATCH", reason, { file: found.files[0]?.file });
  if (names.length === 0)
    throw refuse("no record that was kept has features to make columns of; give a --schema");
  if (names.includes("") || new Set(names).size < names.length) {
    throw refuse(
      "a name is empty, or is both a feature and a feature list, so it cannot be a column; choose --features, or use JSON",
    );
  }
  if (storesNulls)
    call((core) => core.checkTableSize(reportForColumns(found), coreLimits(options)));
  return schema;
}
