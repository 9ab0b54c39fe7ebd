// Suggestions for a misspelled name (core/base/nearest.h).

import type { Warning } from "../base/types/warning.js";
import { call } from "./runtime.js";

export const nearestName = (name: string, names: Iterable<string>): string | undefined =>
  call((core) => core.nearestName(name, [...names]));

/** `scope` says among which records, if that is not all. */
export function unknownFeature(feature: string, names: Iterable<string>, scope = ""): Warning {
  const nearest = nearestName(feature, names);
  const advice = nearest === undefined ? "" : `; did you mean ${JSON.stringify(nearest)}?`;
  const message = `no record has ${JSON.stringify(feature)}${scope}${advice}`;
  return { code: "UNKNOWN_FEATURE", message, files: [], feature };
}
