// Reading the JSON files of TensorFlow Datasets, which are protobuf's JSON mapping.

import { isObject } from "../base/check.js";
import { TensorwireError } from "../base/errors.js";
import { type Patience, readWhole } from "../io/input.js";
import type { Input } from "../types/io.js";

export type Json = Record<string, unknown>;

export const objectIn = (value: unknown): Json => (isObject(value) ? value : {});

/** A 64-bit integer is written as a string. */
export const numbersIn = (value: unknown): number[] =>
  Array.isArray(value) ? value.map((item) => Number(item ?? -1)) : [];

export async function readText(input: Input, patience: Patience): Promise<string> {
  return new TextDecoder().decode(await readWhole(input, patience));
}

export async function readJson(input: Input, patience: Patience): Promise<Json> {
  const text = await readText(input, patience);
  try {
    return objectIn(JSON.parse(text));
  } catch (cause) {
    throw new TensorwireError("MALFORMED", `it is not JSON in UTF-8: ${(cause as Error).message}`, {
      file: input.name,
    });
  }
}
