// What a call of convert asks for, and whether that can be done.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { SingleSource, Split } from "tensorwire";
import { withoutQueries } from "../format.js";
import { wrongCall } from "../terminal.js";
import { type ConvertFlags, type Format, formatOf } from "./formats.js";

export type Sources = SingleSource[];

export const isFile = (source: unknown): source is string =>
  typeof source === "string" && Boolean(statSync(source, { throwIfNoEntry: false })?.isFile());
/** Also that of a split. */
export const nameOf = (source: unknown): string =>
  typeof source === "string" ? source : ((source as Partial<Split>).file ?? "standard input");

export const isRawArrow = (to: Format, { payload }: ConvertFlags): boolean =>
  to === "arrow" && payload === "bytes";

export function checkCall(
  sources: Sources,
  output: string,
  flags: ConvertFlags,
): [from: Format, to: Format] {
  const formats = new Set(
    sources.map((source) => flags.from ?? formatOf(withoutQueries(nameOf(source)))),
  );
  const [from = "tfrecord", to] = [[...formats][0], flags.to ?? formatOf(output)];
  const sharded = (flags.shards ?? flags.shardRecords ?? flags.shardBytes) !== undefined;
  if (formats.size > 1)
    throw wrongCall(`the inputs must have one format, not ${[...formats].join(" and ")}`);
  if (from !== "tfrecord" && to !== "tfrecord")
    throw wrongCall("the input or the output must be TFRecord");
  if (to !== "tfrecord" && (sharded || flags.compress))
    throw wrongCall("shards and --compress are for TFRecord output");
  if (flags.shards !== undefined && (flags.shardRecords ?? flags.shardBytes) !== undefined)
    throw wrongCall("give the number of shards or their size, not both");
  if (from === to && (flags.features ?? flags.schema))
    throw wrongCall(
      "TFRecord to TFRecord copies records untouched, so it takes no --features or --schema",
    );
  if (flags.features && (isRawArrow(to, flags) || (from === "arrow" && flags.payload)))
    throw wrongCall(
      "with --payload, Arrow takes no --features; a --schema chooses the fields of rows",
    );
  if (to === "jsonl" && flags.schema)
    throw wrongCall("JSON output takes --features, but no --schema");
  if (flags.sample !== undefined && !/^(\d+|0?\.\d+)$/.test(flags.sample))
    throw wrongCall("--sample must be a fraction below 1, or a number of records");

  const target =
    sharded || output === "-" ? undefined : statSync(output, { throwIfNoEntry: false });
  const isOutput = (path: string): boolean =>
    sharded
      ? resolve(path).replace(/-\d{5,}-of-\d{5,}$/, "-") === `${resolve(output)}-`
      : statSync(path).ino === target?.ino && statSync(path).dev === target.dev;
  const overwritten = sources.map(nameOf).filter(isFile).find(isOutput);
  if (overwritten !== undefined)
    throw wrongCall(`${overwritten} is an input, and would be overwritten`);
  return [from, to];
}
