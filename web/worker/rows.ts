// A record as a row of the table, or as a tile of the gallery.

import { isValue, type MessageValue, WHOLE } from "../inspect/index.js";
import type { Feature, StoredTensor } from "tensorwire";
import {
  asText,
  clipped,
  count,
  featureKey,
  hex,
  isListKey,
  listKey,
  listText,
  nameOf,
  numberText,
  oneLine,
  plural,
} from "../shared/format.js";
import { isFields, outline } from "../shared/message.js";
import type { Cell, Row, Tile, TileChoice } from "../shared/model.js";
import { draw, planeOf, sizeOf, usualAxes, wholeView } from "../shared/plane.js";
import { boxesOf, isMask } from "./annotations.js";
import { contentOf } from "./content.js";
import { thumbnailOf } from "./images.js";
import type { Decoded } from "./record.js";
import { membersOf, modelOf, tensorSummary } from "./tensors.js";

const CELL_LENGTH = 200;
const TREND_POINTS = 48;
const SHORTEST_TREND = 6;
const MOST_PROBLEMS = 20;
const MOST_DRAWN_ELEMENTS = 2 ** 18;
const THUMBNAIL = 112;

function tensorCell(stored: StoredTensor, side: number): Cell {
  const cell = { text: tensorSummary(stored), described: true };
  const first = membersOf(stored)[0]!;
  const { values, dtype } = "denseShape" in first ? first.values : first;
  if (stored.invalid || values.length > MOST_DRAWN_ELEMENTS || dtype === "variant") return cell;
  const model = modelOf(first);
  const plane = planeOf(model, usualAxes(model));
  const view = wholeView(plane, side, side);
  return { ...cell, thumbnail: draw(plane, view, ...sizeOf(plane, view)).image };
}

function numbersCell(name: string, values: BigInt64Array | Float32Array, classes?: string[]): Cell {
  const text = listText<number | bigint>(values, (value) =>
    `${numberText(value)} ${classes?.[Number(value)] ?? ""}`.trim(),
  );
  if (values.length === 1) return { text, numeric: !classes, condition: isValue(name, values[0]!) };
  const points = Math.min(values.length, TREND_POINTS);
  const at = (_: unknown, i: number): number =>
    Number(values[Math.floor((i * values.length) / points)]);
  return {
    text,
    trend: points >= SHORTEST_TREND && !classes ? Array.from({ length: points }, at) : undefined,
  };
}

/** Notes the record's images. */
export class Survey {
  readonly images = new Set<string>();
  main: { name: string; width: number; height: number } | undefined;

  constructor(
    private readonly record: Decoded,
    private readonly side = THUMBNAIL,
  ) {}

  /** Undefined if the record has no such column. */
  async cellOf(key: string): Promise<Cell | undefined> {
    const { tensors, features, lists } = this.record;
    const name = nameOf(key);
    if (tensors.has(key)) return tensorCell(tensors.get(key)!, this.side);
    if (!Object.hasOwn(isListKey(key) ? lists : features, name)) return undefined;
    if (!isListKey(key)) return this.cell(name, features[name]!);
    const [first = null] = lists[name]!;
    const { thumbnail, isMedia } = await this.cell(name, first);
    return { text: plural(lists[name]!.length, "step"), described: true, thumbnail, isMedia };
  }

  /** A feature list is its first step, as its picture is. */
  async captionOf(key: string): Promise<Cell | undefined> {
    const name = nameOf(key);
    const [first] =
      isListKey(key) && Object.hasOwn(this.record.lists, name) ? this.record.lists[name]! : [];
    return first ? this.cell(name, first) : this.cellOf(key);
  }

  async cell(name: string, values: Feature): Promise<Cell> {
    if (values === null) return { text: "no kind", described: true, blank: true };
    if (values.length === 0) return { text: "empty", described: true, blank: true };
    if (!Array.isArray(values))
      return numbersCell(name, values, this.record.declared.get(name)?.classes);
    const content = await contentOf(values[0]!, name, this.record);
    if (content.type === "text") {
      const texts = values.slice(0, 24).map((value) => asText(value.subarray(0, 4 * CELL_LENGTH)));
      if (values.length > 1)
        return { text: oneLine(clipped(texts.map((t) => t ?? "…").join(" · "), CELL_LENGTH)) };
      const condition =
        content.text.length <= CELL_LENGTH ? isValue(name, content.text) : undefined;
      return {
        text: oneLine(clipped(content.text, CELL_LENGTH)) || '""',
        described: !content.text,
        condition,
      };
    }
    const times = values.length > 1 ? `${count(values.length)} × ` : "";
    if (content.type === "protobuf" && !times) return { text: outline(content.value, CELL_LENGTH) };
    const start = content.type === "bytes" ? ` · ${hex(content.bytes.subarray(0, 8))}` : "";
    const cell = { text: times + content.label + start, described: true, isMedia: content.isMedia };
    if (content.type !== "image" || isMask(name)) return cell;
    const { width, height } = content.image;
    this.images.add(name);
    if (!this.main || name === "image/encoded") this.main = { name, width, height };
    return { ...cell, thumbnail: await thumbnailOf(content.image, this.side) };
  }
}

export function problemsOf({ problems }: Decoded): string[] {
  const rest = problems.length - MOST_PROBLEMS;
  return rest > 0 ? [...problems.slice(0, MOST_PROBLEMS), `And ${count(rest)} more.`] : problems;
}

function messageCells(message: MessageValue): Map<string, Cell> {
  const fields = Object.entries(isFields(message) ? message : { [WHOLE]: message });
  const isNumber = (value: MessageValue): boolean =>
    typeof value === "number" || typeof value === "bigint";
  return new Map(
    fields.map(([name, value]) => [
      featureKey(name),
      { text: outline(value, CELL_LENGTH), numeric: isNumber(value) },
    ]),
  );
}

export async function rowOf(number: number, record: Decoded): Promise<Row> {
  const problems = problemsOf(record);
  if (record.message !== undefined)
    return { number, cells: messageCells(record.message), problems };
  const survey = new Survey(record);
  const cells = new Map<string, Cell>();
  for (const key of [
    ...Object.keys(record.features).map(featureKey),
    ...Object.keys(record.lists).map(listKey),
  ])
    cells.set(key, (await survey.cellOf(key))!);
  return { number, cells, problems };
}

export async function tileOf(
  number: number,
  record: Decoded,
  choice: TileChoice,
  side: number,
): Promise<Tile> {
  const survey = new Survey(record, side);
  const cell = await survey.cellOf(choice.picture);
  const boxes = survey.main ? boxesOf(record) : [];
  const caption = choice.caption === undefined ? undefined : await survey.captionOf(choice.caption);
  return {
    number,
    picture: cell?.thumbnail,
    boxes,
    caption: (cell?.thumbnail ? caption?.text : (cell?.text ?? "absent")) ?? "",
    problems: problemsOf(record),
  };
}
