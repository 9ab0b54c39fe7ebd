// Tables as a source for the library's readers, which load this only when they meet one.

import {
  type Input,
  namesIn,
  namesInExpression,
  type TableFormat,
  unknownFeature,
} from "#internal";
import type { CheckOptions, StatsOptions } from "tensorwire";
import { editsOf, isUnder } from "./edits.js";
import { filesOf, importFrom, inputsOf } from "./import/import.js";
import { checkTableOptions, rulesOf, schemaOf } from "./import/rules.js";
import { siftTables } from "./inputs.js";
import { Job } from "./job.js";
import type { ConvertOptions } from "./types.js";

type Options = ConvertOptions & Pick<CheckOptions, "require"> & Pick<StatsOptions, "by">;

export async function openTables(
  found: readonly Input[],
  from: TableFormat,
  given: Options,
  isExact: boolean,
): Promise<readonly Input[]> {
  checkTableOptions(given);
  // A reader's `payload` and `format` are about what it gives.
  const options = { ...given, schema: schemaOf(given), payload: undefined, format: undefined };
  const required = [given.require ?? []].flat().flatMap((where) => namesInExpression({ where }));
  const rules = rulesOf(options, {
    keys: namesIn(given.uniqueBy, "uniqueBy") ?? [],
    tested: [...required, ...(given.by === undefined ? [] : [given.by])],
    isExact: isExact || given.unique === true,
  });
  const job = new Job(options);
  try {
    const files = await filesOf(await siftTables(found, from, options, job), from, options, job);
    const source = await importFrom(files, from, { job, options, rules });
    const { drop, cast } = editsOf(options);
    for (const name of source.names.length > 0 ? [...drop, ...cast.map((one) => one.name)] : [])
      if (!source.names.some((other) => isUnder(other, [name])))
        job.warn(unknownFeature(name, source.names));
    // The import has left out what is dropped, unless that is tested first.
    const isEdited =
      cast.length > 0 || (drop.length > 0 && (rules.tested.length > 0 || source.hasOtherNames));
    const edits = isEdited ? { set: [], keep: undefined, drop, rename: [], cast } : undefined;
    // Its temporary files and its memory in the core go when the inputs do.
    return inputsOf(files, from, job.resources.belongTo({ ...source, edits }));
  } catch (error) {
    job.resources.release();
    throw error;
  }
}
