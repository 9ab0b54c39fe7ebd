// For each record batch that it makes, Arrow merges the schema with its own fields, which takes time
// in the square of their number: minutes for 100,000 columns. This schema skips that merge.

import { type Field, Schema, type TypeMap } from "apache-arrow";

export class WideSchema extends Schema<TypeMap> {
  /** Makes one that a reader holds into one of these. */
  static adopt(schema: Schema | null | undefined): void {
    if (schema) Object.setPrototypeOf(schema, WideSchema.prototype);
  }

  override assign(...given: unknown[]): Schema {
    const [fields] = given;
    const isSame =
      Array.isArray(fields) &&
      fields.length === this.fields.length &&
      fields.every((field, i) => field === this.fields[i]);
    return isSame ? this : super.assign(...(given as Field[]));
  }
}
