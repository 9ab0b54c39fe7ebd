// Checks of arguments. They run before the module is entered, which trusts what it is given.

import { invalid, mustBe } from "./errors.js";

/** The class of a typed array. Unlike `instanceof`, this also holds across realms, as in Jest. */
export function typeTag(value: unknown): string | undefined {
  const tag = ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
  return (tag as string) === "DataView" ? undefined : tag;
}

export function isBytes(value: unknown): value is Uint8Array {
  return value instanceof Uint8Array || typeTag(value) === "Uint8Array";
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** A view whose buffer was transferred has no length, and would pass for an empty one. */
export function checkAttached(view: ArrayBufferView | ArrayBuffer, what: string): void {
  if (view.byteLength > 0) return;
  try {
    new Uint8Array("buffer" in view ? view.buffer : view, 0, 0);
  } catch {
    throw invalid(`${what} has been detached from its buffer, as by a transfer to another thread`);
  }
}

/** Whether it is a typed array. One that is detached is an error. */
export function isNumbers(value: unknown): boolean {
  if (typeTag(value) === undefined) return false;
  checkAttached(value as ArrayBufferView, "an array");
  return true;
}

export function checkBytes(value: unknown, what: string): Uint8Array {
  if (!isBytes(value)) throw mustBe(what, "a Uint8Array", value);
  checkAttached(value, what);
  return value;
}

/** An array of Uint8Arrays that one array of the core can hold. */
export function checkStrings(list: unknown, what: string): Uint8Array[] {
  if (!Array.isArray(list)) throw mustBe(what, "an array of Uint8Arrays", list);
  let size = 0;
  for (let i = 0; i < list.length; i++) {
    const item: unknown = list[i];
    size += (item instanceof Uint8Array && item.length) || checkBytes(item, `${what}[${i}]`).length;
  }
  if (size >= 2 ** 31) throw invalid(`${what} hold ${size} bytes, and one call takes under 2 GiB`);
  return list as Uint8Array[];
}

export function checkObject<T>(value: T, what: string): T {
  if (!isObject(value)) throw mustBe(what, "an object", value);
  return value;
}

export function checkCount(
  value: unknown,
  what: string,
  min = 0,
  max = Number.MAX_SAFE_INTEGER,
): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max)
    return value;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw mustBe(what, `an integer ${range}`, value);
}

/** The position of `value` among `choices`. */
export function checkChoice(value: unknown, what: string, choices: readonly unknown[]): number {
  const index = choices.indexOf(value);
  if (index >= 0) return index;
  throw mustBe(what, `one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`, value);
}

export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw mustBe("signal", "an AbortSignal", signal);
}

export function checkCallback(value: unknown, what: string): void {
  if (value !== undefined && typeof value !== "function") throw mustBe(what, "a function", value);
}

const squeezed = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
const OPTIONS_OF_SEVERAL_WORDS = new Map(
  `batchSize defaultValue dropRemainder maxBatchBytes maxDepth maxFeatureNames maxImpliedElements maxRecordBytes
   maxRetries onDamage onProgress onWarning outType recordType splitBytes`
    .split(/\s+/)
    .map((name) => [squeezed(name), name]),
);

/** Refuses Python's spelling of an option, such as `batch_size`. */
export function checkOptions<T>(options: T): T {
  for (const name in checkObject(options, "options")) {
    const meant = OPTIONS_OF_SEVERAL_WORDS.get(squeezed(name)) ?? name;
    if (meant !== name) throw invalid(`there is no option "${name}"; it is spelled "${meant}"`);
  }
  return options;
}
