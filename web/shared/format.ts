// Numbers, sizes and names as the page shows them.

import { floatText } from "#internal";
import type { Damage } from "tensorwire";

export const count = (number: number | bigint): string => number.toLocaleString("en-US");

export function plural(number: number, one: string, many = `${one}s`): string {
  return `${count(number)} ${number === 1 ? one : many}`;
}

const UNITS = ["B", "kB", "MB", "GB", "TB"];

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${UNITS[power]}`;
}

export function percent(share: number): string {
  const value = share * 100;
  if (value > 0 && value < 0.001) return `${value.toExponential(1)}%`;
  return value > 99.9 && value < 100 ? ">99.9%" : `${Number(value.toPrecision(3))}%`;
}

export const shapeText = (shape: readonly (number | bigint)[]): string =>
  shape.length === 0 ? "scalar" : shape.map(count).join(" × ");

/** A value of an int64 or a float feature. */
export const numberText = (value: number | bigint): string =>
  typeof value === "bigint" ? String(value) : floatText(value);

export const rounded = (value: number): string => String(Number(value.toPrecision(4)));

export const hex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Undefined unless the bytes are UTF-8 with no control character but white space. */
export function asText(bytes: Uint8Array): string | undefined {
  try {
    const text = decoder.decode(bytes);
    return /[^\P{Cc}\t\n\r]/u.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

export const bytesText = (bytes: Uint8Array): string =>
  asText(bytes) ?? hex(bytes.subarray(0, 16)) + (bytes.length > 16 ? " …" : "");

export function damageText({ file, begin, end, reason }: Damage): string {
  const lost = end > begin ? ` (${plural(end - begin, "byte")} lost)` : "";
  return `${file ? `${file}: d` : "D"}amage at offset ${count(begin)}: ${reason}${lost}`;
}

/** The library's messages, without the options, flags and long addresses that the page has no use for. */
export const messageOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error))
    .replace(/https?:\/\/\S*\//g, "")
    .replace(/after the limit maxRetries of \d+/, "after several tries")
    .replace(/answered (401|403|410)$/, "$&. If the link has expired, open a new one.")
    .replace(/also give --proto for/, "also add the files of");

/** On one line, with line breaks made visible. */
export const oneLine = (text: string): string => text.replace(/\r?\n/g, "↵").replaceAll("\t", "⇥");

export const featureKey = (name: string): string => `f${name}`;
export const listKey = (name: string): string => `l${name}`;
export const nameOf = (key: string): string => key.slice(1);
export const isListKey = (key: string): boolean => key.startsWith("l");

const SHOWN_VALUES = 8;

export function listText<T>(
  values: ArrayLike<T>,
  text: (value: T) => string,
  total = values.length,
): string {
  const first = Array.from({ length: Math.min(values.length, SHOWN_VALUES) }, (_, i) =>
    text(values[i]!),
  );
  return first.join(", ") + (total > SHOWN_VALUES ? `, … ${count(total)} in all` : "");
}
