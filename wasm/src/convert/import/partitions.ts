// Folders named key=value, as Hive, Spark, pyarrow and DuckDB write them.

import { unescape } from "node:querystring";
import { type Input, relativeNames } from "#internal";
import type { Kind } from "tensorwire";
import type { Context, File } from "./common.js";

const NULL = "__HIVE_DEFAULT_PARTITION__";
/** As in CSV, a leading zero marks a code. */
const INTEGER = /^-?(0|[1-9]\d*)$/;
const FRACTION = /^-?(0|[1-9]\d*)\.\d+$/;

function kindOf(value: string): Kind {
  if (INTEGER.test(value))
    return BigInt.asIntN(64, BigInt(value)) === BigInt(value) ? "int64" : "bytes";
  return FRACTION.test(value) ? "float" : "bytes";
}

const wider = (a: Kind, b: Kind | undefined): Kind =>
  a === "int64" || b === "bytes" ? (b ?? a) : a;

/** For each input, what the folders below the named one say. A key is a number if all its values are. */
export function partitionsOf(inputs: readonly Input[]): File["partitions"][] {
  const kinds = new Map<string, Kind>();
  const all = relativeNames(inputs).map((parts) => {
    const values = new Map<string, string>();
    for (const folder of parts.slice(0, -1)) {
      const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
      if (key !== undefined && value !== NULL) values.set(unescape(key), unescape(value!));
    }
    for (const [name, value] of values) kinds.set(name, wider(kindOf(value), kinds.get(name)));
    return [...values];
  });
  return all.map((values) =>
    values.map(([name, value]) => ({ name, value, kind: kinds.get(name)! })),
  );
}

/** Those of the file's that are wanted, where no file has a column of that name. A --schema may widen their kinds. */
export function constantsOf(
  { partitions }: File,
  columns: ReadonlyMap<string, unknown>,
  { selection, given }: Context,
): File["partitions"] {
  return partitions
    .filter(({ name }) => !columns.has(name) && selection.wants(name))
    .map((one) => ({ ...one, kind: wider(one.kind, given.get(one.name)?.kind) }));
}
