import { isObject } from "../../base/check.js";
import { mustBe } from "../../base/errors.js";
import type { CoreKeyPart } from "../../engine/bindings.js";
import { call } from "../../engine/runtime.js";

/** Python's `...`. */
export const ELLIPSIS: unique symbol = Symbol.for("tensorwire.ellipsis");

export interface Slice {
  start: number | null;
  stop: number | null;
  step: number | null;
}

/** A field's name, an index, a slice, `ELLIPSIS`, or null for a new axis. */
export type KeyPart = string | number | Slice | typeof ELLIPSIS | null;

/** Python's `start:stop:step`. With no arguments, `:`. */
export function slice(
  start: number | null = null,
  stop: number | null = null,
  step: number | null = null,
): Slice {
  return { start, stop, step };
}

export const isSlice = (part: unknown): part is Slice =>
  isObject(part) && "start" in part && "stop" in part;

const [NAME, INDEX, SLICE, DOTS, NEW_AXIS] = [0, 1, 2, 3, 4];
const MAX_PARTS = 1000;

export function keyIn(key: readonly KeyPart[]): CoreKeyPart[] {
  if (!Array.isArray(key) || key.length > MAX_PARTS)
    throw mustBe("a key", `an array of at most ${MAX_PARTS} parts`, key);
  const integer = (value: unknown): number | null => {
    if (value === null || value === undefined || Number.isSafeInteger(value))
      return (value as number | undefined) ?? null;
    throw mustBe(
      "each part of a key",
      "a name, an integer, a slice of integers, ELLIPSIS or null",
      value,
    );
  };
  return Array.from(key, (part: unknown) => {
    const blank = { name: "", ...slice() };
    if (typeof part === "string") return { ...blank, type: NAME, name: part };
    if (part === null || part === ELLIPSIS)
      return { ...blank, type: part === null ? NEW_AXIS : DOTS };
    if (isSlice(part))
      return {
        type: SLICE,
        name: "",
        ...slice(integer(part.start), integer(part.stop), integer(part.step)),
      };
    return { ...blank, type: INDEX, start: integer(part ?? NaN) };
  });
}

/** A key from its text, which is as in Python: `10:20, "input_ids", :8`. Plain names need no quotes. */
export function parseKey(text: string): KeyPart[] {
  if (typeof text !== "string") throw mustBe("the key", "a string", text);
  return call((core) => core.parseKey(text)).map(
    ({ type, name, start, stop, step }) =>
      ([name, start, slice(start, stop, step), ELLIPSIS, null] as const)[type]!,
  );
}
