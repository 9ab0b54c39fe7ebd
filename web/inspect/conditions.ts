// Writing expressions (docs/expressions.md), so that no name or value can change what one means.

import { floatText, namesInExpression, tryDecodeText } from "#internal";
import { TensorwireError } from "tensorwire";

/** An int64 is a bigint and a float a number. */
export type Value = bigint | number | string | Uint8Array;

const WORDS = /^(and|or|not|in|is|between|null|true|false|nan|inf|infinity)$/i;
const LARGEST_FLOAT = "3.4028235e38";

export const nameText = (name: string): string =>
  /^[A-Za-z_][\w/.]*$/.test(name) && !WORDS.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;

const byteText = (byte: number): string => `\\x${byte.toString(16).padStart(2, "0")}`;

function literal(value: Value): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return floatText(value);
  const text = typeof value === "string" ? value : tryDecodeText(value);
  if (text === undefined) return `"${Array.from(value as Uint8Array, byteText).join("")}"`;
  const escaped = (character: string): string =>
    Array.from(new TextEncoder().encode(character), byteText).join("");
  return `"${text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, escaped)}"`;
}

export function isValue(name: string, value: Value): string {
  if (Number.isNaN(value)) return `isnan(${nameText(name)})`;
  if (value === Infinity) return `${nameText(name)} > ${LARGEST_FLOAT}`;
  if (value === -Infinity) return `${nameText(name)} < -${LARGEST_FLOAT}`;
  return `${nameText(name)} = ${literal(value)}`;
}

export const isBetween = (name: string, min: Value, max: Value): string =>
  min === max
    ? isValue(name, min)
    : `${nameText(name)} between ${literal(min)} and ${literal(max)}`;

export const isNull = (name: string): string => `${nameText(name)} is null`;

/** An expression that holds where both do. */
export function both(where: string, condition: string): string {
  const bound = (text: string): string =>
    /\bor\b|\|/i.test(text.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`[^`]*`/gs, ""))
      ? `(${text})`
      : text;
  const first = bound(where.trim());
  if (first === "") return condition;
  return first === condition || first.endsWith(` and ${condition}`)
    ? where
    : `${first} and ${bound(condition)}`;
}

/** `at` is a position in the string. */
export function mistakeIn(where: string): { at: number; reason: string } | undefined {
  try {
    if (where.trim() !== "") namesInExpression({ where });
    return undefined;
  } catch (error) {
    if (!(error instanceof TensorwireError)) throw error;
    const at = [...where].slice(0, (error.column ?? 1) - 1).join("").length;
    return { at, reason: error.reason.replace(/^in the expression, at column \d+: /, "") };
  }
}

/** The names that may be meant by the unfinished one which ends at `caret`, and where that begins. */
export function completions(
  where: string,
  caret: number,
  names: readonly string[],
): { begin: number; names: string[] } {
  const before = where.slice(0, caret);
  const last = [
    ...before.matchAll(/"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|`[^`]*`?|[\p{L}\p{N}_/.]+|\S/gsu),
  ].at(-1);
  const isTouching = last && last.index + last[0].length === caret;
  const isName = isTouching && /^(`[^`]*$|[\p{L}_])/u.test(last[0]);
  const begin = isName ? last.index : caret;
  // A name comes first, or after a word or a sign that joins or compares.
  const isExpected =
    /(^|[(,&|!]|\b(and|or|not)\s)\s*$/i.test(before.slice(0, begin)) ||
    (isName && /[=<>]\s*$/.test(before.slice(0, begin)));
  const typed = before.slice(begin).replace(/^`/, "").toLowerCase();
  const rank = (name: string): number => Math.min(name.toLowerCase().indexOf(typed), 1);
  const found = isExpected
    ? names.filter((name) => rank(name) >= 0 && nameText(name) !== before.slice(begin))
    : [];
  return { begin, names: found.sort((a, b) => rank(a) - rank(b)) };
}
