// Arrays that are stored as bare little-endian elements, as numpy's `tobytes` gives them.

import { checkBytes, checkChoice } from "../../base/check.js";
import { mustBe } from "../../base/errors.js";
import { call } from "../../engine/runtime.js";
import { type DType, DTYPE_NAMES, DTYPES } from "../../base/types/dtype.js";
import type { Tensor } from "../../base/types/tensor.js";
import { checkShape, tensorOut } from "./crossing.js";

export type RawDType = Exclude<DType, "string" | "variant">;

const RAW_DTYPES = DTYPE_NAMES.filter((name) => name !== "string" && name !== "variant");

export function checkRawLayout(
  dtype: unknown,
  shape: unknown,
): { dtype: RawDType; shape: number[] } {
  const name = RAW_DTYPES[checkChoice(dtype, "the dtype of a raw array", RAW_DTYPES)]!;
  const sizes = Array.isArray(shape) ? [...(shape as unknown[])] : undefined;
  if (sizes && sizes.indexOf(-1) !== sizes.lastIndexOf(-1))
    throw mustBe("the shape", "sizes of which at most one is -1", `[${sizes.join(", ")}]`);
  checkShape(sizes?.map((size) => (size === -1 ? 0 : size)) ?? shape, "the shape");
  return { dtype: name, shape: sizes as number[] };
}

/** As `tf.io.decode_raw` and then `tf.reshape`. One size may be -1, for whatever is left. */
export function decodeRaw<D extends RawDType>(
  bytes: Uint8Array,
  dtype: D,
  shape: readonly number[] = [-1],
): Tensor<D> {
  checkBytes(bytes, "bytes");
  const sizes = BigInt64Array.from(checkRawLayout(dtype, shape).shape, BigInt);
  return tensorOut(call((core) => core.decodeRaw(bytes, DTYPES[dtype].code, sizes))) as Tensor<D>;
}
