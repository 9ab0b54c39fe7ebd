// A record as a row of the table, and as the detail pane lists it.

import type { Feature, StoredTensor } from "tensorwire";
import {
  asText,
  clipped,
  count,
  featureKey,
  hex,
  listKey,
  numberText,
  plural,
} from "../shared/format.js";
import { type Box, type Cell, FAULTS, type FeatureDetail, type Row } from "../shared/model.js";
import { draw, planeOf, usualAxis, wholeView } from "../shared/plane.js";
import { annotationsOf, checkImage, isMask } from "./annotations.js";
import { contentOf, soundOf } from "./content.js";
import { thumbnailOf } from "./images.js";
import { numbersText, outline } from "./outline.js";
import { type Decoded, kindOf, sibling } from "./record.js";
import { faultsOf, membersOf, modelOf, tensorSummary } from "./tensors.js";

const CELL_LENGTH = 200;
const TREND_POINTS = 48;
const SHORTEST_TREND = 6;
const LONGEST_LISTED_TEXT = 2000;
const MOST_PROBLEMS = 20;
const THUMBNAIL = { width: 96, height: 64, mostElements: 2 ** 18 };

const FORMS = {
  tensor: "serialize_tensor",
  sparseTriple: "serialize_sparse",
  sparseInTensor: "serialize_sparse inside serialize_tensor",
};

function tensorThumbnail(stored: StoredTensor): ImageData | undefined {
  const first = membersOf(stored)[0]!;
  const { values } = "denseShape" in first ? first.values : first;
  if (values.length > THUMBNAIL.mostElements || (first as { dtype?: string }).dtype === "variant")
    return undefined;
  const model = modelOf(first);
  const plane = planeOf(model, usualAxis(model));
  const view = wholeView(plane, THUMBNAIL.width, THUMBNAIL.height);
  const side = (cells: number, pixels: number): number => Math.max(Math.round(cells * pixels), 1);
  return draw(plane, view, side(plane.columns, view.cellWidth), side(plane.rows, view.cellHeight))
    .image;
}

function numbersCell(values: BigInt64Array | Float32Array): Cell {
  if (values.length === 1) return { text: numberText(values[0]!), numeric: true };
  const points = Math.min(values.length, TREND_POINTS);
  const at = (_: unknown, i: number): number =>
    Number(values[Math.floor((i * values.length) / points)]);
  const trend = points >= SHORTEST_TREND ? Array.from({ length: points }, at) : undefined;
  return { text: numbersText(values), trend };
}

/** Notes the record's images, and finds what is wrong with it. */
class Survey {
  readonly images = new Set<string>();
  main: { name: string; width: number; height: number } | undefined;

  constructor(private readonly record: Decoded) {}

  async cell(name: string, values: Feature): Promise<Cell> {
    if (values === null) return { text: "no kind", described: true, blank: true };
    if (values.length === 0) return { text: "empty", described: true, blank: true };
    if (!Array.isArray(values)) return numbersCell(values);
    const content = await contentOf(values[0]!, name, this.record.features);
    if (content.type === "text") {
      const texts = values.slice(0, 24).map((value) => asText(value.subarray(0, 4 * CELL_LENGTH)));
      if (values.length > 1)
        return { text: clipped(texts.map((t) => t ?? "…").join(" · "), CELL_LENGTH) };
      return content.text
        ? { text: clipped(content.text, CELL_LENGTH) }
        : { text: '""', described: true };
    }
    const times = values.length > 1 ? `${count(values.length)} × ` : "";
    if (content.type === "protobuf" && !times) return { text: outline(content.bytes, CELL_LENGTH) };
    const start = content.type === "bytes" ? ` · ${hex(content.bytes.subarray(0, 8))}` : "";
    const cell = { text: times + content.label + start, described: true };
    if (content.type !== "image" || isMask(name)) return cell;
    const { width, height } = content.image;
    this.images.add(name);
    if (!this.main || name === "image/encoded") this.main = { name, width, height };
    return { ...cell, thumbnail: await thumbnailOf(content.image) };
  }

  findings(): { boxes: Box[]; problems: string[] } {
    const { record } = this;
    const { boxes, problems } = checkImage(record.features, this.main);
    for (const { name, sparse } of record.tensors.values()) {
      const faults = sparse.map(faultsOf);
      const found = FAULTS.slice(1).flatMap((fault, i) => {
        const total = faults.reduce((sum, lists) => sum + lists[i]!.length, 0);
        return total > 0 ? [`${plural(total, "index", "indices")} ${fault}`] : [];
      });
      if (found.length > 0) problems.push(`${name || "The tensor"} has ${found.join(", ")}.`);
    }
    const all = [...record.problems, ...problems];
    const rest = all.splice(MOST_PROBLEMS);
    return { boxes, problems: rest.length > 0 ? [...all, `And ${count(rest.length)} more.`] : all };
  }
}

function tensorCell(stored: StoredTensor): Cell {
  return { text: tensorSummary(stored), described: true, thumbnail: tensorThumbnail(stored) };
}

export async function rowOf(number: number, record: Decoded): Promise<Row> {
  const survey = new Survey(record);
  const cells = new Map<string, Cell>();
  for (const [name, values] of Object.entries(record.features)) {
    if (!record.tensors.has(featureKey(name)))
      cells.set(featureKey(name), await survey.cell(name, values));
  }
  for (const [name, steps] of Object.entries(record.lists))
    cells.set(listKey(name), { text: plural(steps.length, "step"), described: true });
  for (const [key, stored] of record.tensors) cells.set(key, tensorCell(stored));
  return { number, cells, problems: survey.findings().problems };
}

function valuesDetail(record: Decoded, name: string, values: Feature): FeatureDetail {
  if (values === null) return { name, summary: "no kind", type: "none" };
  const summary = kindOf(values) + (values.length === 1 ? "" : ` × ${count(values.length)}`);
  if (values.length === 0) return { name, summary, type: "none" };
  if (!Array.isArray(values)) {
    const [rate = 0] = sibling(record.features, name, "sample_rate", "sampling_rate");
    const isSound = values instanceof Float32Array && rate >= 3000 && values.length >= rate / 20;
    return {
      name,
      summary,
      type: "numbers",
      values,
      audio: isSound ? soundOf(values, rate) : undefined,
    };
  }
  const texts = values.map((value) =>
    value.length > LONGEST_LISTED_TEXT ? undefined : asText(value),
  );
  return texts.every((text) => text !== undefined && !text.startsWith("\n"))
    ? { name, summary, type: "texts", values: texts as string[] }
    : {
        name,
        summary,
        type: "bytes",
        count: values.length,
        annotations: undefined,
        isImage: false,
      };
}

/** Sparse tensors come first, then images, dense tensors and the rest. */
export async function detailOf(
  record: Decoded,
): Promise<{ features: FeatureDetail[]; problems: string[] }> {
  const survey = new Survey(record);
  const features: FeatureDetail[] = [];
  for (const name of Object.keys(record.features).sort()) {
    const stored = record.tensors.get(featureKey(name));
    if (stored && stored.form !== "sparseSiblings") continue;
    const values = record.features[name]!;
    if (Array.isArray(values)) await survey.cell(name, values);
    const plain = {
      type: "bytes",
      count: values?.length ?? 0,
      annotations: undefined,
      isImage: true,
    } as const;
    features.push({
      ...valuesDetail(record, name, values),
      ...(survey.images.has(name) && plain),
    } as FeatureDetail);
  }
  const { boxes, problems } = survey.findings();
  const main = features.find(({ name }) => name === survey.main?.name);
  if (main?.type === "bytes") main.annotations = await annotationsOf(record.features, boxes);

  const tensors = [...record.tensors].map(([key, stored]): FeatureDetail => {
    const { name, form, sparse } = stored;
    const summary = form === "sparseSiblings" ? `from ${stored.features.join(", ")}` : FORMS[form];
    const total = membersOf(stored).length;
    return {
      name: name || key.slice(1),
      summary,
      type: "tensor",
      key,
      count: total,
      sparse: sparse.length > 0,
    };
  });
  const rank = (feature: FeatureDetail): number => {
    if (feature.type === "tensor")
      return feature.sparse ? (feature.summary === FORMS.sparseTriple ? 0 : 1) : 3;
    return feature.type === "bytes" && feature.isImage ? 2 : 4;
  };
  return { features: [...tensors, ...features].sort((a, b) => rank(a) - rank(b)), problems };
}
