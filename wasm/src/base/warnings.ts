// What stops a job unless the caller has said that it is meant, and what is only a warning.

import type { Allowance, OnWarning, Warning, WarningCode } from "./types/warning.js";
import { checkCallback, checkChoice } from "./check.js";
import { TensorwireError } from "./errors.js";
import { namesIn } from "./flag-text.js";

export const ALLOWANCES: readonly Allowance[] = [
  "missing-shards",
  "doubled-files",
  "unknown-features",
  "outside-links",
];

export interface WarningOptions {
  /** What would otherwise be an error, and is meant. It is then a warning. */
  allow?: Allowance | readonly Allowance[] | undefined;
  /** Is told of what is harmless or allowed, such as a file that was skipped. */
  onWarning?: OnWarning | undefined;
}

const NEEDED: Partial<Record<WarningCode, Allowance>> = {
  MISSING_SHARDS: "missing-shards",
  SHARD_LENGTH: "missing-shards",
  DOUBLED_FILES: "doubled-files",
  UNKNOWN_FEATURE: "unknown-features",
};

export function allowancesOf({ allow }: WarningOptions): Allowance[] {
  return (namesIn(allow, "allow") ?? []).map(
    (name) => ALLOWANCES[checkChoice(name.trim().toLowerCase(), "allow", ALLOWANCES)]!,
  );
}

export const allows = (options: WarningOptions, allowance: Allowance): boolean =>
  allowancesOf(options).includes(allowance);

/** Passes each warning on to the caller, or throws it if it needs an allowance that was not given. */
export function warningListener(options: WarningOptions): OnWarning {
  const [{ onWarning }, allowed] = [options, allowancesOf(options)];
  checkCallback(onWarning, "onWarning");
  return (warning) => {
    const { code, message, feature } = warning;
    const needed = NEEDED[code];
    if (!needed || allowed.includes(needed)) return onWarning?.(warning);
    throw new TensorwireError(
      code === "UNKNOWN_FEATURE" ? "INVALID_ARGUMENT" : "MISMATCH",
      `${message} (if that is meant, give --allow ${needed})`,
      { feature },
    );
  };
}

/** Whether it says that the data set itself is incomplete or doubled. */
export const isShardFault = ({ code }: Warning): boolean =>
  NEEDED[code] === "missing-shards" || NEEDED[code] === "doubled-files";

/** Options for a job that reports missing and doubled shards in place of stopping. Those that are not allowed go to `faults`. */
export function collectingShardFaults(options: WarningOptions, faults: Warning[]): WarningOptions {
  const [listener, allowed] = [warningListener(options), allowancesOf(options)];
  return {
    allow: [...allowed, "missing-shards", "doubled-files"],
    onWarning: (warning) =>
      isShardFault(warning) && !allowed.includes(NEEDED[warning.code]!)
        ? void faults.push(warning)
        : listener(warning),
  };
}
