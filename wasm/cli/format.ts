// Values as the reports show them.

import { grouped, plural, withoutQueries } from "#internal";
import type { Damage, ImageFormats, Range, TfdsFeature } from "tensorwire";

/** Escapes what a terminal would act on, since names come from files. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  return `${(bytes / 1000 ** power).toFixed(1)} ${" kMGT".charAt(power)}B`;
}

export function fileName(file: string | undefined): string {
  return printable(withoutQueries(file ?? "standard input"));
}

/** Whether it is a file of another format, and so no damage at all. */
export const isForeign = ({ code, reason }: Damage): boolean =>
  code === "NOT_TFRECORD" && reason.includes("appears to be");

export function describeDamage(damage: Damage): string {
  const { file, record, begin, end, reason } = damage;
  if (isForeign(damage)) return `${fileName(file)}: ${printable(reason)}`;
  const lost = end > begin ? ` (${plural(end - begin, "byte")} lost)` : "";
  // A record that has passed through a step has no offset any more.
  const at = damage.code === "MALFORMED" && end === 0 ? "" : ` at offset ${begin}`;
  return `${fileName(file)}: record ${record}${at}: ${printable(reason)}${lost}`;
}

/** Lines with aligned columns. `alignment` has "l" or "r" for each. */
export function table(rows: string[][], alignment: string): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = [...alignment].map((_, i) =>
    cells.reduce((most, row) => Math.max(most, row[i]!.length), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, i) =>
        alignment[i] === "r" ? cell.padStart(widths[i]!) : cell.padEnd(widths[i]!),
      )
      .join("  ")
      .trimEnd(),
  );
}

export type Column<Row> = [heading: string, align: "l" | "r", cell: (row: Row) => string];

/** A table after an empty line, without the columns that are blank. Nothing if there are no rows. */
export function section<Row>(rows: Row[], columns: Column<Row>[]): string[] {
  if (rows.length === 0) return [];
  const used = columns.filter(([, , cell]) => rows.some((row) => cell(row) !== ""));
  const cells = rows.map((row) => used.map(([, , cell]) => cell(row)));
  return [
    "",
    ...table([used.map(([heading]) => heading), ...cells], used.map(([, align]) => align).join("")),
  ];
}

/** What TFDS's metadata says, as in "float32 [?, 7]", "[?] of images [64, 64, 3]" or "10 classes". */
export function tfdsText(feature: TfdsFeature | undefined): string {
  if (!feature) return "";
  const { dtype, shape, imageShape, classes } = feature;
  const sizes = (all: number[]): string =>
    `[${all.map((one) => (one === -1 ? "?" : one)).join(", ")}]`;
  const element = classes
    ? `${grouped(classes.length)} classes`
    : imageShape && `image ${sizes(imageShape)}`;
  if (!element) return shape.length > 0 ? `${dtype} ${sizes(shape)}` : dtype;
  return shape.length > 0 ? `${sizes(shape)} of ${element}` : element;
}

export const orBlank = (count: number): string => (count > 0 ? grouped(count) : "");

export function span(
  range: Range<number | bigint> | null,
  show: (value: number | bigint) => string = String,
): string {
  if (!range) return "";
  return range.min === range.max ? show(range.min) : `${show(range.min)} to ${show(range.max)}`;
}

const BARS = "▁▂▃▄▅▆▇█";

/** A bar whose height is a share from 0 to 1. Only 0 is blank. */
export const bar = (share: number): string =>
  BARS.charAt(Math.ceil(share * BARS.length) - 1) || " ";

/** As in "JPEG", or "JPEG 90, PNG 10" if not all of `values` are in one format. */
export function formatsText(formats: ImageFormats, values: number): string {
  return Object.entries(formats)
    .map(([name, count]) => name.toUpperCase() + (count === values ? "" : ` ${grouped(count)}`))
    .join(", ");
}

/** JSON in which a BigInt has every digit, and an infinity is a string as in `cat`. */
export function json(value: unknown, indent = ""): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (typeof value !== "object" || value === null) return printable(JSON.stringify(value ?? null));
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const items = Object.entries(value).map(
    ([key, item]) => inner + (Array.isArray(value) ? "" : `${json(key)}: `) + json(item, inner),
  );
  return items.length === 0
    ? `${open}${close}`
    : `${open}\n${items.join(",\n")}\n${indent}${close}`;
}
