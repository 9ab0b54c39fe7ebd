import { isObject } from "../../base/check.js";
import { invalid, mustBe } from "../../base/errors.js";
import { call } from "../../engine/runtime.js";
import type { Kind } from "../../base/types/batch.js";
import type { RowSchema, SparkType, StructType } from "../../base/types/row.js";

/** In the order of the core's RowType. */
export const ROW_TYPES = [
  "integer",
  "long",
  "boolean",
  "float",
  "double",
  "decimal",
  "vector",
  "string",
  "binary",
] as const;

export interface Field {
  name: string;
  type: (typeof ROW_TYPES)[number];
  /** How many arrays are around the type. */
  depth: number;
  /** The kind of feature that stores it. */
  kind: Kind;
  nullable: boolean;
}

function typeToDdl(type: SparkType | undefined, name: string): string {
  if (typeof type === "string" && /^[\w ]+(\([\d, ]*\))?$/.test(type)) return type;
  if (typeof type !== "object" || typeof type?.type !== "string")
    throw mustBe(`the type of ${JSON.stringify(name)}`, "a Spark type", type);
  if (type.type === "array") return `array<${typeToDdl(type.elementType, name)}>`;
  return type.class?.endsWith(".VectorUDT") ? "vector" : typeToDdl(type.type, name);
}

function toDdl(schema: RowSchema): string {
  if (typeof schema === "string") {
    if (!schema.trimStart().startsWith("{")) return schema;
    try {
      schema = JSON.parse(schema.trimStart()) as StructType;
    } catch (error) {
      throw invalid(`the schema is not valid JSON: ${(error as Error).message}`);
    }
  }
  if (!isObject(schema) || !Array.isArray(schema.fields))
    throw mustBe("the schema", "DDL or a StructType", schema);
  return schema.fields
    .map((field) => {
      if (typeof field?.name !== "string")
        throw mustBe("each field's name", "a string", field?.name);
      return `\`${field.name.replaceAll("`", "``")}\` ${typeToDdl(field.type, field.name)}${field.nullable === false ? " not null" : ""}`;
    })
    .join();
}

/** The last one is kept, since rows often come one at a time with the same schema. */
let last: { ddl: string; fields: Field[] } | undefined;

export function parseSchema(schema: RowSchema): { ddl: string; fields: Field[] } {
  const ddl = toDdl(schema);
  if (last?.ddl === ddl) return last;
  const fields = call((core) => core.parseRowSchema(ddl)).map((field) => ({
    ...field,
    type: ROW_TYPES[field.type]!,
  }));
  return (last = { ddl, fields });
}

/** The fields of a schema in any of its forms. */
export function rowFields(schema: RowSchema): Field[] {
  return structuredClone(parseSchema(schema).fields);
}
