// Records as the columns of a table, with a schema's types (core/table/table_builder.h).

import type { CoreArray } from "../engine/array.js";
import { type Packed, unpack } from "../engine/packed.js";
import type { TableSettings } from "../engine/bindings.js";
import { decodeAll } from "../engine/runtime.js";
import { contextOf } from "./pipeline/context.js";
import { type ExampleOptions, MESSAGES, pipelineOptions } from "./pipeline/options.js";
import { pumpBatches } from "./pipeline/pump.js";
import type { Reader } from "./threads/protocol.js";
import { spread, type ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";

type Options = ExampleOptions & ThreadOptions & { table: TableSettings };

export const TABLES: Reader<Packed, Options> = {
  name: "tables",
  cost: 12,
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        payloads: MESSAGES,
        sink: (core, settings) =>
          core.tableSink({
            ...settings,
            ...options.table,
            declared: context.declared ?? [],
            payload: undefined,
            features: options.table.tensors && settings.features,
          }),
      },
      context,
    ),
};

/** Each is a struct with a child for each field. If there are no records, there is one with no rows. */
export async function* readTables(source: Source, options: Options): AsyncGenerator<CoreArray> {
  let isEmpty = true;
  for await (const { value } of spread(TABLES, source, options)) {
    isEmpty = false;
    yield unpack(value)[0]!;
  }
  const settings = {
    ...pipelineOptions({}),
    ...options.table,
    declared: contextOf(source).declared ?? [],
  };
  if (isEmpty) yield unpack(decodeAll((core) => core.tableSink(settings), []))[0]!;
}
