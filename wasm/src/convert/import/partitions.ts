// Folders named key=value, as Hive, Spark, pyarrow and DuckDB write them.

import { unescape } from "node:querystring";
import { type Input, relativeNames } from "#internal";
import type { Kind } from "tensorwire";
import type { File } from "./common.js";

const NULL = "__HIVE_DEFAULT_PARTITION__";
/** As in CSV, a leading zero marks a code. */
const INTEGER = /^-?(0|[1-9]\d*)$/;
const FRACTION = /^-?(0|[1-9]\d*)\.\d+$/;

function kindOf(value: string): Kind {
  if (INTEGER.test(value)) return BigInt.asIntN(64, BigInt(value)) === BigInt(value) ? "int64" : "bytes";
  return FRACTION.test(value) ? "float" : "bytes";
}

/** For each input, what the folders below the named one say. A key is a number if all its values are. */
export function partitionsOf(inputs: readonly Input[]): File["partitions"][] {
  const kinds = new Map<string, Kind>();
  const all = relativeNames(inputs).map((parts) => {
    const values = new Map<string, string>();
    for (const folder of parts.slice(0, -1)) {
      const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
      if (key !== undefined && value !== NULL) values.set(unescape(key), unescape(value!));
    }
    for (const [name, value] of values) {
      const both = [kinds.get(name), kindOf(value)];
      kinds.set(name, (["bytes", "float", "int64"] as const).find((kind) => both.includes(kind))!);
    }
    return [...values];
  });
  return all.map((values) => values.map(([name, value]) => ({ name, value, kind: kinds.get(name)! })));
}
