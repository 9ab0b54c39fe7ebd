import { checkOptions, isShardFault, pumpOptions } from "#internal";
import type { Damage, Destination, Source, Warning } from "tensorwire";
import { convert } from "./convert.js";
import type { RepairOptions, RepairReport } from "./types.js";

/** Saves every intact record of TFRecord input, and says what was lost. */
export async function repair(
  input: Source,
  output: Exclude<Destination, null>,
  options: RepairOptions = {},
): Promise<RepairReport> {
  pumpOptions(checkOptions(options));
  const damage: Damage[] = [];
  const onDamage = (found: Damage): void => {
    damage.push(found);
    options.onDamage?.(found);
  };
  const shards: Warning[] = [];
  const onWarning = (warning: Warning): unknown =>
    isShardFault(warning) ? shards.push(warning) : options.onWarning?.(warning);
  const { records } = await convert(input, output, {
    ...options,
    from: "tfrecord",
    onDamage,
    onWarning,
  });
  const lostBytes = damage.reduce((sum, { begin, end }) => sum + end - begin, 0);
  return { records, lostBytes, damage, ...(shards.length > 0 && { shards }) };
}
