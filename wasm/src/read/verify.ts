import { collectingShardFaults } from "../base/warnings.js";
import { asSource } from "../io/source.js";
import { openSource } from "./pipeline/open.js";
import {
  type Damage,
  type ExampleOptions,
  MESSAGES,
  pipelineOptions,
  pumpOptions,
  type SourceOptions,
} from "./pipeline/options.js";
import type { FileReport } from "./pipeline/pump.js";
import type { ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";
import type { Warning } from "../base/types/warning.js";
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

/** Checks every record, and lists all damage. It throws only if a source cannot be read at all. */
export async function verify(source: Source, options: VerifyOptions = {}): Promise<VerifyReport> {
  pumpOptions(options);
  pipelineOptions({ ...options, where: undefined }, MESSAGES);
  const shards: Warning[] = [];
  const settings = { ...options, ...collectingShardFaults(options, shards) };
  const damage: Damage[] = [];
  const onDamage = (found: Damage): void => {
    damage.push(found);
    options.onDamage?.(found);
  };
  const reader = options.payload ? { ...SCAN, cost: 6 } : SCAN;
  const inputs = await openSource(source, settings, "never");
  const files = await gather(reader, asSource(inputs), { ...settings, where: undefined, onDamage });
  return {
    ok: damage.length === 0 && shards.length === 0,
    records: recordsIn(files),
    damage,
    files,
    ...(shards.length > 0 && { shards }),
  };
}
