// Statistics as tables: one for each sort of feature, with a row for each feature and group.

import { floatText, grouped, plural } from "#internal";
import type { FeatureStatistics, GroupStatistics, Statistics, StatsValue } from "tensorwire";
import { bar, type Column, formatsText, orBlank, section, size, span, tfdsText } from "./format.js";

const BARS = 20;
const LONGEST_VALUE = 24;
const COMMONEST_WIDTH = 72;
const ALL_SHOWN = 10;

type Row = FeatureStatistics & { label: string; group: string };

const kindOf = (dtype: string): Row["kind"] => (dtype.includes("float") ? "float" : "int64");

const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

/** With four digits, or with as many more as it takes to show the spread of the values. */
function numberText(value: number | bigint | null, { std, kind }: Row, isValue = true): string {
  if (value === null || (isValue && kind === "int64")) return String(value ?? "");
  const number = Number(value);
  const digits = 3 + Math.ceil(Math.log10(Math.abs(number / (std || number)) || 1));
  const whole = Math.abs(number) < 1e9 ? Math.ceil(Math.log10(Math.abs(number))) : 0;
  return String(Number(number.toPrecision(Math.min(Math.max(digits, whole, 4), 16))));
}

function valueText(value: StatsValue | StatsValue[] | null): string {
  if (value === null) return "(none)";
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`;
  if (typeof value === "number" && !Number.isInteger(value)) return floatText(value);
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (typeof value === "object" && "base64" in value) {
    const bytes = Buffer.from(value.base64, "base64");
    return `0x${bytes.toString("hex", 0, LONGEST_VALUE / 2)}${bytes.length > LONGEST_VALUE / 2 ? "…" : ""}`;
  }
  const characters = [...(typeof value === "string" ? value : value.text)];
  return (
    JSON.stringify(characters.slice(0, LONGEST_VALUE).join("")) +
    (characters.length > LONGEST_VALUE ? "…" : "")
  );
}

/** With the name of its class, if it has one. */
const namedText = ({ value, name }: Pick<GroupStatistics, "value" | "name">): string =>
  valueText(value) + (name === undefined ? "" : ` (${name})`);

/** On the scale of all the groups together, so that theirs can be compared. */
function histogramText({ histogram, kind }: Row, { min, max }: FeatureStatistics): string {
  if (histogram.length === 0 || min === null || max === null || min === max) return "";
  const above = (value: number | bigint): number =>
    kind === "int64" ? Number(BigInt(value) - BigInt(min)) : Number(value) - Number(min);
  const width = kind === "int64" ? Math.floor(above(max) / BARS) + 1 : above(max) / BARS;
  const cellOf = (value: number | bigint): number =>
    Math.min(Math.floor(above(value) / width), BARS - 1);
  const cells = Array<number>(cellOf(max) + 1).fill(0);
  for (const one of histogram) {
    const [first, last] = [cellOf(one.min), cellOf(one.max)];
    // A bar that reaches into several cells is shared by how much of it lies in each.
    const [begin, end] = [above(one.min), above(one.max) + (kind === "int64" ? 1 : 0)];
    for (let cell = first; cell <= last; cell++) {
      const inside = Math.min(end, (cell + 1) * width) - Math.max(begin, cell * width);
      cells[cell]! += first === last ? one.count : (one.count * inside) / (end - begin);
    }
  }
  // The last cell of integers may cover fewer of them than the others.
  if (kind === "int64") cells[cells.length - 1]! *= width / ((above(max) % width) + 1);
  const most = Math.max(...cells);
  return cells.map((count) => bar(count / most)).join("");
}

/** As many as were asked for, or else as fit a line, unless there are few. */
function commonestText({ top, distinct }: Row, wanted: number | undefined): string {
  const shown: string[] = [];
  for (const common of top) {
    const { count } = common;
    const item = `${namedText(common)} ×${grouped(count)}`;
    if (
      wanted === undefined &&
      distinct > ALL_SHOWN &&
      shown.length > 0 &&
      [...shown, item].join(", ").length > COMMONEST_WIDTH
    )
      break;
    shown.push(item);
  }
  return shown.join(", ") + (shown.length < distinct ? ", …" : "");
}

/** Whether its values are more like categories than like measurements or names. */
const hasCommonValues = ({ top, kind, distinct, values }: Row): boolean =>
  top.length > 0 &&
  (distinct <= BARS ||
    top[0]!.name !== undefined ||
    (kind !== "float" && top[0]!.count >= Math.max(values / 50, 2)) ||
    (kind === "bytes" && top[0]!.count > 1));

/** Each feature's rows, which are its groups' if there are any. */
function rowsOf(statistics: Statistics, wholes: Map<Row, FeatureStatistics>): Row[] {
  const { by, groups = [{ ...statistics, value: null }] } = statistics;
  return (["features", "featureLists"] as const).flatMap((sort) => {
    const byName = groups.map((group) => new Map(group[sort].map((one) => [one.name, one])));
    return statistics[sort]
      .filter(({ name }) => name !== by)
      .flatMap((whole) =>
        groups.flatMap((group, i) => {
          const own = byName[i]!.get(whole.name);
          if (!own) return [];
          const row = {
            ...own,
            ...(whole.tfds && { tfds: whole.tfds }),
            label: whole.name || '""',
            group: by === undefined ? "" : namedText(group),
          };
          wholes.set(row, whole.kind === own.kind ? whole : own);
          return [row];
        }),
      );
  });
}

export function describeStatistics(statistics: Statistics, top: number | undefined): string[] {
  const { records, by = "", groups = [] } = statistics;
  const wholes = new Map<Row, FeatureStatistics>();
  const rows = rowsOf(statistics, wholes);
  const named = (title: string): Column<Row>[] => [
    [title, "l", ({ label }) => label],
    [by, "l", ({ group }) => group],
  ];
  const presence: Column<Row>[] = [
    ["in TFDS", "l", ({ tfds }) => tfdsText(tfds)],
    ["absent", "r", ({ absent }) => orBlank(absent)],
    ["no kind", "r", ({ kindless }) => orBlank(kindless)],
    ["empty", "r", ({ empty }) => orBlank(empty)],
    ["steps", "l", ({ steps }) => span(steps ?? null)],
    ["length", "l", ({ length }) => (length?.max === 1 ? "" : span(length))],
  ];
  const kind: Column<Row> = [
    "kind",
    "l",
    (row) =>
      Object.keys(row.kinds)
        .filter((one) => one !== row.kind)
        .reduce((text, one) => `${text} (also ${one})`, row.kind ?? "none"),
  ];
  const distinct: Column<Row> = [
    "distinct",
    "r",
    (row) => (row.exact ? "" : "~") + grouped(row.distinct),
  ];
  const bytes: Column<Row> = [
    "size",
    "l",
    (row) => span(row.size ?? null, (one) => size(Number(one))),
  ];
  const figures: Column<Row>[] = [
    ["NaN", "r", ({ nan }) => orBlank(nan)],
    ["infinite", "r", ({ infinite }) => orBlank(infinite)],
    [
      "mean",
      "r",
      (row) => (row.std === 0 ? numberText(row.min, row) : numberText(row.mean, row, false)),
    ],
    ["std", "r", (row) => numberText(row.std, row, false)],
    ["min", "r", (row) => numberText(row.min, row)],
    [
      "median",
      "r",
      (row) =>
        (row.exact || !row.quantiles ? "" : "~") + numberText(row.quantiles?.["0.5"] ?? null, row),
    ],
    ["max", "r", (row) => numberText(row.max, row)],
  ];
  const strings = rows.filter((row) => row.kind === "bytes" && !row.images);
  const isMixed = strings.some(({ kinds }) => Object.keys(kinds).length > 1);
  return [
    plural(records, "record"),
    ...section<GroupStatistics>(groups, [
      [by, "l", namedText],
      ["records", "r", (group) => grouped(group.records)],
      ["share", "r", (group) => percent(group.records / records)],
    ]),
    ...section(
      rows.filter((row) => row.kind !== "bytes"),
      [
        ...named("numbers"),
        kind,
        ...presence,
        ...figures,
        distinct,
        ["histogram", "l", (row) => histogramText(row, wholes.get(row)!)],
      ],
    ),
    ...section(strings, [
      ...named("strings"),
      ...(isMixed ? [kind] : []),
      ...presence,
      bytes,
      distinct,
    ]),
    ...section(
      rows.filter((row) => row.kind === "bytes" && row.images),
      [
        ...named("images"),
        ...presence,
        ["format", "l", ({ images, values }) => formatsText(images!.formats, values)],
        [
          "not images",
          "r",
          ({ images, values }) =>
            orBlank(Object.values(images!.formats).reduce((left, count) => left - count, values)),
        ],
        ["width", "l", ({ images }) => span(images!.width)],
        ["height", "l", ({ images }) => span(images!.height)],
        bytes,
        distinct,
      ],
    ),
    ...section(
      rows.flatMap((row) =>
        row.tensor
          ? {
              ...row,
              ...(row.tensor.elements && {
                ...row.tensor.elements,
                kind: kindOf(row.tensor.dtype),
              }),
            }
          : [],
      ),
      [
        ...named("tensors"),
        ["dtype", "l", ({ tensor }) => tensor!.dtype],
        ["count", "r", ({ tensor }) => grouped(tensor!.tensors)],
        ["shape", "l", ({ tensor }) => `[${tensor!.shape.map((sizes) => span(sizes)).join(", ")}]`],
        ...figures,
      ],
    ),
    ...section(
      rows.filter(({ sparse }) => sparse),
      [
        ...named("sparse tensors"),
        ["count", "r", ({ sparse }) => grouped(sparse!.tensors)],
        ["invalid", "r", ({ sparse }) => orBlank(sparse!.invalid)],
        [
          "shape",
          "l",
          ({ sparse }) =>
            `[${sparse!.shape.map((sizes) => span(sizes)).join(", ")}]${sparse!.shapeInferred ? " (inferred)" : ""}`,
        ],
        ["entries", "l", ({ sparse }) => span(sparse!.entries)],
        [
          "density",
          "r",
          ({ sparse }) => (sparse!.density === null ? "" : percent(sparse!.density)),
        ],
      ],
    ),
    ...section(
      rows.filter((row) =>
        top === undefined
          ? hasCommonValues(row) && !row.images && !row.sparse && !row.tensor?.elements
          : row.top.length > 0,
      ),
      [...named("commonest"), ["values", "l", (row) => commonestText(row, top)]],
    ),
    ...(rows.every(({ exact }) => exact)
      ? []
      : ["", "~ is an estimate: past 10,000 distinct values, they are not each counted."]),
  ];
}
