import { checkCallback } from "../base/check.js";
import { isFault } from "../base/warnings.js";
import { grouped, plural } from "../base/words.js";
import { asSource } from "../io/source.js";
import { openSource } from "../pipeline/open.js";
import {
  type Damage,
  type ExampleOptions,
  MESSAGES,
  pipelineOptions,
  pumpOptions,
  type ReadOptions,
  type SourceOptions,
} from "../pipeline/options.js";
import type { FileReport } from "../pipeline/pump.js";
import type { ThreadOptions } from "../threads/spread.js";
import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import type { Warning } from "../types/warning.js";
import { gather, recordsIn, SCAN } from "./scan.js";

export interface VerifyOptions extends SourceOptions, ThreadOptions {
  /** Also checks that each record parses as this message. By default only the framing is checked. */
  payload?: ExampleOptions["payload"];
}

export interface VerifyReport {
  ok: boolean;
  /** Intact records, in all the files. */
  records: number;
  damage: Damage[];
  files: FileReport[];
  /** Present if shards are missing, have the wrong length or are there twice, which also makes `ok` false. */
  shards?: Warning[];
}

/** A shard that was cut between two records, or replaced, has no damage of its own. */
function wrongLengths(inputs: readonly Input[], files: FileReport[], damage: Damage[]): Warning[] {
  const damaged = new Set(damage.map(({ file }) => file));
  return inputs.flatMap(({ name, tfds }, i) => {
    const records = files[i]?.records ?? 0;
    if ((tfds?.records ?? records) === records || damaged.has(name)) return [];
    const message = `${name} has ${plural(records, "record")}, and dataset_info.json says ${grouped(tfds!.records!)}`;
    return [{ code: "SHARD_LENGTH", message, files: [name!] }];
  });
}

/** Checks every record, and lists all damage. It throws only if a source cannot be read at all. */
export async function verify(source: Source, options: VerifyOptions = {}): Promise<VerifyReport> {
  pumpOptions(options);
  pipelineOptions({ ...options, where: undefined }, MESSAGES);
  const shards: Warning[] = [];
  const onWarning = (warning: Warning): void => {
    if (isFault(warning)) shards.push(warning);
    else options.onWarning?.(warning);
  };
  checkCallback(options.onWarning, "onWarning");
  const damage: Damage[] = [];
  const onDamage = (found: Damage): void => {
    damage.push(found);
    options.onDamage?.(found);
  };
  const reader = options.payload ? { ...SCAN, cost: 6 } : SCAN;
  const inputs = await openSource(source, { ...options, onWarning });
  const files = await gather(reader, asSource(inputs), {
    ...options,
    where: undefined,
    onDamage,
    onWarning,
  });
  const { skip, limit } = options as ReadOptions;
  if (!skip && limit === undefined) shards.push(...wrongLengths(inputs, files, damage));
  return {
    ok: damage.length === 0 && shards.length === 0,
    records: recordsIn(files),
    damage,
    files,
    ...(shards.length > 0 && { shards }),
  };
}
