// What the exporters of each format have in common.

import type { TensorColumns } from "#internal";
import type { RowSchema, Source } from "tensorwire";
import type { Settings } from "../types.js";

export interface ExportOptions extends Settings {
  features: readonly string[] | undefined;
  /** The floats that came from a table with more than 32 bits. Each is exported as the double that it prints as. */
  doubles?: readonly string[] | undefined;
  /** With `tensors`, the columns that come after the schema's. */
  tensorColumns?: TensorColumns | undefined;
  onWarning: NonNullable<Settings["onWarning"]>;
}

/** Gives the bytes of the file. The output's name may choose a dialect. */
export type Exporter = (
  source: Source,
  schema: RowSchema,
  options: ExportOptions,
  output: string,
) => AsyncIterable<Uint8Array>;

/** For a pass before the export: it skips the same damage, and leaves the report to the export. */
export const quietOnDamage = ({ onDamage }: Settings): (() => void) | undefined =>
  onDamage && ((): void => undefined);
