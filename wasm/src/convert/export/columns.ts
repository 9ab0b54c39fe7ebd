import { asSource, type Input } from "#internal";
import { type ExampleOptions, inferRowSchema, type StructType, TensorwireError } from "tensorwire";
import { ForeignWatch } from "../foreign.js";
import type { ExportOptions } from "./common.js";

/** The columns of an export, from a pass of its own. */
export async function inferColumns(
  inputs: readonly Input[],
  options: ExportOptions,
): Promise<StructType> {
  // The export reports the damage.
  const watch = new ForeignWatch({ onDamage: options.onDamage && ((): void => undefined) });
  const settings = { ...options, onDamage: watch.onDamage } as ExampleOptions;
  const schema = await inferRowSchema(asSource(inputs), settings);
  watch.check(schema.fields.length);
  const names = schema.fields.map(({ name }) => name);
  const refuse = (reason: string): Error =>
    new TensorwireError("MISMATCH", reason, { file: inputs[0]?.name });
  if (names.length === 0)
    throw refuse("no record that was kept has features to make columns of; give a --schema");
  if (names.includes("") || new Set(names).size < names.length) {
    throw refuse(
      "a name is empty, or is both a feature and a feature list, so it cannot be a column; choose --features, or use JSON",
    );
  }
  return schema;
}
