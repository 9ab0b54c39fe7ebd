// The labels along a chart's axis.

/** Round numbers between the two, at least `least` apart, and about `most` of them at most. */
export function ticks([low, high]: [number, number], most = 5, least = 0): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = Math.max(
    power * ([1, 2, 5].find((factor) => (high - low) / (power * factor) <= most) ?? 10),
    least,
  );
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.min(Math.floor(high / step) - first + 1, 8) },
    (_, i) => (first + i) * step,
  );
}

const FORMS: ((value: number, digits: number) => string)[] = [
  (value, digits) => value.toLocaleString("en-US", { maximumSignificantDigits: digits }),
  (value, digits) =>
    value.toLocaleString("en-US", { maximumSignificantDigits: digits, notation: "compact" }),
  (value, digits) =>
    value === 0 ? "0" : Number(value.toPrecision(digits)).toExponential().replace("+", ""),
];
/** Up to this many characters, plain digits read best. */
const PLAIN_LENGTH = 6;

export const longestOf = (labels: string[]): number =>
  Math.max(0, ...labels.map(({ length }) => length));

/** With as few digits as keep each label close to its value, for the distance between them. */
export function labelsOf(values: number[]): string[] {
  const gaps = values.slice(1).map((value, i) => Math.abs(value - values[i]!));
  const allowed = Math.min(...gaps, ...values.map((value) => Math.abs(value) || Infinity)) / 50;
  let digits = 1;
  while (
    digits < 17 &&
    values.some((value) => Math.abs(Number(value.toPrecision(digits)) - value) > allowed)
  )
    digits++;
  const [plain, ...others] = FORMS.map((form) => values.map((value) => form(value, digits)));
  if (longestOf(plain!) <= PLAIN_LENGTH) return plain!;
  return others.reduce((best, next) => (longestOf(next) < longestOf(best) ? next : best), plain!);
}
