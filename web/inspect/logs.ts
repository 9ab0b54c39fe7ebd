// Event logs as TensorBoard shows them: curves, images and text, for each tag and run.

import {
  accessOf,
  asSource,
  decodeText,
  messageTypes,
  relativeNames,
  scalarBatches,
} from "#internal";
import { type JsonLinesOptions, readJsonLines } from "tensorwire";
import { sourceOf } from "./frames.js";
import { type MessageValue, parseLine } from "./messages.js";
import { type RowIndex, SKIPPING } from "./row-index.js";
import type { Watch } from "./subset.js";

interface Tagged {
  run: string;
  tag: string;
  steps: number[];
}

export interface Series extends Tagged {
  values: number[];
}

/** Only where each step is, since a log's images may not fit in memory. */
export interface LoggedMedia extends Tagged {
  type: "image" | "text";
  rows: number[];
}

export interface Logs {
  series: Series[];
  media: LoggedMedia[];
  notes: string[];
}

/** As much of tensorflow.Summary.Value as is needed. */
interface Logged {
  tag?: string;
  node_name?: string;
  image?: { encoded_image_string?: Uint8Array };
  tensor?: { dtype?: string; values?: MessageValue };
  metadata?: { plugin_data?: { plugin_name?: string } };
}

const tagOf = ({ tag, node_name }: Logged): string => tag ?? node_name ?? "";

async function* eventsIn(
  source: Parameters<typeof readJsonLines>[0],
  watch: Watch,
): AsyncGenerator<string> {
  const types = await messageTypes("Event", undefined, accessOf({}));
  const options = { ...SKIPPING, ...watch, payload: "bytes", types } as JsonLinesOptions;
  for await (const chunk of readJsonLines(source, options))
    yield* decodeText(chunk).split("\n").slice(0, -1);
}

const parseEvent = (line: string): { step?: number | bigint; summary?: { value?: Logged[] } } =>
  parseLine(line) as object;

function entry<T extends Tagged>(all: Map<string, T>, fresh: T): T {
  const key = JSON.stringify([fresh.run, fresh.tag]);
  return all.get(key) ?? all.set(key, fresh).get(key)!;
}

async function findMedia(index: RowIndex, watch: Watch): Promise<LoggedMedia[]> {
  const media = new Map<string, LoggedMedia>();
  const runs = relativeNames(index.inputs).map((parts) => parts.slice(0, -1).join("/") || ".");
  // TensorFlow 1 names a tag's plugin only the first time.
  const plugins = new Map<string, string | undefined>();
  let intact = 0;
  for await (const line of eventsIn(asSource(index.inputs), watch)) {
    if (intact === index.records.length) break;
    const at = intact++;
    if (!/"image":\{|"dtype":"string"/.test(line)) continue;
    const run = runs[index.records.placeOf(at).file]!;
    const { step = 0, summary } = parseEvent(line);
    for (const value of summary?.value ?? []) {
      const tag = tagOf(value);
      const key = JSON.stringify([run, tag]);
      const plugin = value.metadata?.plugin_data?.plugin_name ?? plugins.get(key);
      plugins.set(key, plugin);
      const type = value.image || plugin === "images" ? "image" : plugin === "text" && "text";
      if (!type) continue;
      const { steps, rows } = entry(media, { run, tag, type, steps: [], rows: [] });
      steps.push(Number(step));
      rows.push(index.rowOfIndex(at));
    }
  }
  return [...media.values()];
}

export async function readLogs(index: RowIndex, watch: Watch): Promise<Logs> {
  await index.settled;
  const [series, notes] = [new Map<string, Series>(), [] as string[]];
  const onWarning = ({ message }: { message: string }): void => void notes.push(message);
  let last: Series | undefined;
  for await (const points of scalarBatches(asSource(index.inputs), {
    ...SKIPPING,
    ...watch,
    onWarning,
  })) {
    for (const { run, tag, step, value } of points) {
      if (last?.run !== run || last.tag !== tag)
        last = entry(series, { run, tag, steps: [], values: [] });
      last.steps.push(Number(step));
      last.values.push(value);
    }
  }
  return { series: [...series.values()], media: await findMedia(index, watch), notes };
}

/** The encoded images, or the texts, that an event has under a tag. */
export async function mediaAt(
  record: Uint8Array,
  { tag, type }: Pick<LoggedMedia, "tag" | "type">,
): Promise<(Uint8Array | string)[]> {
  const found: MessageValue[] = [];
  for await (const line of eventsIn(await sourceOf([record]), {})) {
    for (const { image, tensor } of parseEvent(line).summary?.value?.filter(
      (one) => tagOf(one) === tag,
    ) ?? []) {
      const values = ([tensor?.values ?? []] as unknown[]).flat(Infinity) as MessageValue[];
      // TensorFlow 2 puts the width and the height first.
      found.push(
        ...(image ? [image.encoded_image_string ?? ""] : values.slice(type === "image" ? 2 : 0)),
      );
    }
  }
  return found.filter((value) => typeof value === "string" || value instanceof Uint8Array);
}
