// Folders named key=value, as Hive, Spark, pyarrow and DuckDB write them.

import { unescape } from "node:querystring";
import { type Input, type Pairs, relativeNames } from "#internal";

const NULL = "__HIVE_DEFAULT_PARTITION__";

/** For each input, what the folders below the named one say. */
export function foldersOf(inputs: readonly Input[]): Pairs[] {
  return relativeNames(inputs).map((parts) => {
    const values = new Map<string, string>();
    for (const folder of parts.slice(0, -1)) {
      const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
      if (key !== undefined && value !== NULL) values.set(unescape(key), unescape(value!));
    }
    return [...values];
  });
}
