// Gathers the evidence of a table's columns, and decides their kinds (core/table/plan.h).

import { TensorwireError } from "../../base/errors.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { callOn, currentCore } from "../../engine/runtime.js";
import {
  type Decision,
  type Evidence,
  type ImportRules,
  type Pairs,
  type Remark,
  REMARK_LEVELS,
  type Sighting,
} from "../../engine/table-bindings.js";
import type { OnWarning } from "../../base/types/warning.js";

/** Every column, by its own type. */
export const plainRules = (limits: Limits): ImportRules => ({
  keep: undefined,
  drop: [],
  tested: [],
  ddl: "",
  cast: [],
  filtered: [],
  keys: [],
  splitKeys: [],
  isExact: false,
  decimalComma: false,
  isQuotingGiven: false,
  fillNull: false,
  limits: coreLimits(limits),
});

/** Each `add` returns whether any of that is new, so that the decision may have changed. */
export class Planner {
  private readonly core = currentCore();
  private readonly handle;

  constructor(rules: ImportRules) {
    this.handle = callOn(this.core, (core) => new core.Planner(rules));
  }

  /** The evidence's own positions count from `position`. */
  add(evidence: Evidence, file: number, position = 0): boolean {
    return callOn(this.core, () => this.handle.add(evidence, file, position));
  }

  addCsvHeader(names: readonly string[], file: number): boolean {
    return callOn(this.core, () => this.handle.addCsvHeader(names, file));
  }

  addFolders(values: Pairs, file: number): boolean {
    return callOn(this.core, () => this.handle.addFolders(values, file));
  }

  decide(): Decision {
    return callOn(this.core, () => this.handle.decide());
  }

  delete(): void {
    this.handle.delete();
  }
}

export const errorAmong = ({ remarks }: Decision): Remark | undefined =>
  remarks.find(({ level }) => REMARK_LEVELS[level] === "error");

/** Where a value was seen, such as "line 3" of some file. */
export type Locate = (sighting: Sighting) => { file: string | undefined; at: string | undefined };

const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(": ");

/** Throws the decision's first error, if it has one, and else passes its remarks to `warn`. */
export function giveRemarks(decision: Decision, locate: Locate, warn?: OnWarning): void {
  const error = errorAmong(decision);
  for (const { level, feature, place, text, other, advice } of error ? [error] : decision.remarks) {
    const [here, there] = [place && locate(place), other && locate(other)];
    const elsewhere =
      there && (joined(there.file === here?.file ? "" : there.file, there.at) || "the same file");
    const reason = joined(here?.at, `${text}${elsewhere ?? ""}${advice}`);
    if (error)
      throw new TensorwireError("MISMATCH", reason, {
        file: here?.file,
        feature: feature || undefined,
      });
    warn?.({
      code: REMARK_LEVELS[level] === "note" ? "NOTE" : "VALUES",
      message: joined(here?.file, reason),
      files: [],
      ...(REMARK_LEVELS[level] !== "note" && { feature }),
    });
  }
}
