// How records are divided among shards (core/record/record_writer.h).

import { checkCount, isObject } from "../base/check.js";
import { mustBe } from "../base/errors.js";

export type Shards =
  /** So many, with records dealt out in turn. */
  | number
  /** So many, each with a run of records, so that reading them in order keeps the order. */
  | { count: number; expectedRecords: number }
  /** As many as it takes to keep each within these. Bytes are counted before compression. */
  | { records?: number; bytes?: number };

const MAX_SHARDS = 99_999;

export function shardPlan(shards: Shards = 1): { count: number } {
  const none = {
    count: 0,
    expectedRecords: 0,
    records: Number.MAX_SAFE_INTEGER,
    bytes: Number.MAX_SAFE_INTEGER,
  };
  const given = typeof shards === "number" ? { count: shards } : shards;
  const keys = isObject(given) ? Object.keys(given).sort().join() : "";
  if (!["count", "count,expectedRecords", "records", "bytes", "bytes,records"].includes(keys)) {
    throw mustBe("shards", "a number, {count, expectedRecords}, {records} or {bytes}", shards);
  }
  for (const [key, value] of Object.entries(given)) {
    checkCount(
      value,
      `the shards' ${key}`,
      key === "expectedRecords" ? 0 : 1,
      key === "count" ? MAX_SHARDS : undefined,
    );
  }
  return { ...none, ...given };
}
