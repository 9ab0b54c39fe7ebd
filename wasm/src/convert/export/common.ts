// What the exporters of each format have in common.

import type { NeededName } from "#internal";
import type { RowSchema, Source } from "tensorwire";
import type { ConvertOptions } from "../types.js";

export interface ExportOptions extends ConvertOptions {
  features: readonly string[] | undefined;
  needs?: readonly NeededName[] | undefined;
  onWarning: NonNullable<ConvertOptions["onWarning"]>;
}

/** Gives the bytes of the file. The output's name may choose a dialect. */
export type Exporter = (
  source: Source,
  schema: RowSchema,
  options: ExportOptions,
  output: string,
) => AsyncIterable<Uint8Array>;
