// Spark's schemas, which give the types of rows and of columns.

export type SparkType =
  string | { type: string; elementType?: SparkType; containsNull?: boolean; class?: string };

/** What Spark's `schema.json()` gives. */
export interface StructType {
  type: "struct";
  fields: { name: string; type: SparkType; nullable?: boolean; metadata?: object }[];
}

/** A StructType, its JSON text, or DDL such as "id BIGINT NOT NULL, tags ARRAY<STRING>". */
export type RowSchema = StructType | string;
