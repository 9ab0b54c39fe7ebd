// The first pass of the format "rows" (core/text/json_rows.h).

import type { Input, RowFact } from "../base/types/io.js";
import type { Source } from "../base/types/source.js";
import { type ExampleOptions, MESSAGES } from "./pipeline/options.js";
import { readWith } from "./pipeline/reading.js";

/** `inputs` are those of the source. */
export async function surveyRows(
  source: Source,
  inputs: readonly Input[],
  options: ExampleOptions,
): Promise<RowFact[]> {
  const onDamage = options.onDamage && ((): void => undefined);
  const quiet = { ...options, onDamage, onWarning: undefined, onProgress: undefined };
  let facts: RowFact[] = [];
  for await (facts of readWith<RowFact[]>(source, quiet, {
    payloads: MESSAGES,
    sink: (core, settings) => core.rowSurveySink(settings),
  }));
  return [...facts, ...(inputs[0]?.records?.source.forms ?? [])];
}
