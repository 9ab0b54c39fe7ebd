import { isObject } from "../../base/check.js";
import { call } from "../../engine/runtime.js";
import type { TensorIn } from "../../engine/tensor-bindings.js";
import type { Tensor } from "../../base/types/tensor.js";
import { tensorIn } from "./crossing.js";
import { tensor, toInt64s, toInteger } from "./from-js.js";

/** A fraction in (0, 1], or rows of thresholds that each end with one. */
export type ShardingConfig = number | readonly (readonly number[])[] | Tensor;

function configIn(config: ShardingConfig): TensorIn {
  return tensorIn(
    isObject(config) ? (config as unknown as Tensor) : tensor(config, "float32"),
    "config",
  );
}

/** Throws unless the config is valid, with two thresholds a row. */
export function validateSparseMatrixShardingConfig(config: ShardingConfig): void {
  call((core) => core.validateConfig(configIn(config), true));
}

/** Throws unless the config is valid, with one threshold a row. */
export function validateScalarQuantityShardingConfig(config: ShardingConfig): void {
  call((core) => core.validateConfig(configIn(config), false));
}

/** The fraction of the first row whose thresholds the key reaches; else that of the last row. */
export function findConfigValueForKey(
  config: ShardingConfig,
  key: number | bigint | readonly (number | bigint)[],
): number {
  const parts = toInt64s(typeof key === "object" ? key : [key], "the key's parts");
  return call((core) => core.findConfigValue(configIn(config), parts));
}

/** A BigInt for a BigInt, and a number for a number. */
type Like<T> = T extends bigint ? bigint : number;

function bucket<T extends number | bigint>(
  value: T,
  size: number | bigint,
  power: boolean,
): Like<T> {
  const first = call((core) =>
    core.bucket(
      toInteger(value, "int64", "value") as bigint,
      toInteger(size, "int64", "size") as bigint,
      power,
    ),
  );
  return (typeof value === "bigint" ? first : Number(first)) as Like<T>;
}

/** The first number of the value's bucket, among 1 to size, size + 1 to 2 × size, and so on. */
export function getLinearBucket<T extends number | bigint>(
  value: T,
  size: number | bigint,
): Like<T> {
  return bucket(value, size, false);
}

/** The first number of the value's bucket, among 1, 2 to size, size + 1 to size², and so on. */
export function getPowerBucket<T extends number | bigint>(
  value: T,
  size: number | bigint,
): Like<T> {
  return bucket(value, size, true);
}
