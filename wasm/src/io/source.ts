// From what a caller gives as a source to the inputs that it stands for.

import { checkAttached, checkBytes, checkCount, isBytes, isObject } from "../base/check.js";
import { invalid, mustBe, SHORTER, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { Input, Listing } from "../types/io.js";
import type { SingleSource, Source, Split } from "../types/source.js";
import type { OnWarning, Warning } from "../types/warning.js";
import { blobInput, bytesInput, streamInput } from "./chunks.js";
import { urlInput } from "./http.js";
import { shardWarnings } from "./shards.js";

/** Inputs that are open already, in the guise of sources. */
const opened = new WeakMap<object, { inputs: readonly Input[]; warnings: Warning[] }>();

/** A source for the public functions that stands for these very inputs, and gives only these warnings. */
export function asSource(inputs: readonly Input[], warnings: Warning[] = []): Source {
  const source = {} as Source;
  opened.set(source as object, { inputs, warnings });
  return source;
}

export function isUrl(source: unknown): boolean {
  return source instanceof URL
    ? source.protocol !== "file:"
    : typeof source === "string" && /^https?:\/\//i.test(source);
}

export function splitInput(whole: Input, { begin, end, record }: Omit<Split, "file">): Input {
  if (begin === 0 && end === null) return whole;
  const { name, identity } = whole;
  const size = whole.start || whole.probe ? undefined : whole.size;
  if (!whole.seekable && !whole.probe) throw invalid("a split must be of a file", { file: name });
  if ((end ?? begin) > (size ?? Infinity)) throw new TensorwireError("IO", SHORTER, { file: name });
  const own = { begin, end: end ?? Infinity };
  return {
    name,
    identity,
    seekable: true,
    size: size === undefined ? size : (end ?? size) - begin,
    start: { begin, record },
    open: (range = own, maxRetries) => whole.open(range, maxRetries),
  };
}

function checkSplit({ file, begin, end, record }: Record<string, unknown>): Split {
  if (typeof file !== "string") throw mustBe("a split's file", "a string", file);
  const first = checkCount(begin, "a split's begin");
  return {
    file,
    begin: first,
    end: end === null ? end : checkCount(end, "a split's end", first),
    record: checkCount(record, "a split's record"),
  };
}

function parseSplit(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw invalid(`${line.split("?")[0]}: this is not a line that split printed`);
  }
}

function remoteInput(address: string | URL): Input {
  let url;
  try {
    url = new URL(address, (globalThis as { location?: Location }).location?.href);
  } catch {
    throw invalid(`${String(address).split("?")[0]} is not a valid URL`);
  }
  return urlInput(url);
}

function toInput(source: unknown): Input {
  if (typeof source === "string" || source instanceof URL) return remoteInput(source);
  if (isBytes(source)) return bytesInput(checkBytes(source, "the source"));
  if (source instanceof ArrayBuffer) {
    checkAttached(source, "the source");
    return bytesInput(new Uint8Array(source));
  }
  if (typeof source === "object" && source !== null) {
    if ("getReader" in source || Symbol.asyncIterator in source)
      return streamInput(source as AsyncIterable<unknown>);
    if ("arrayBuffer" in source && "slice" in source) return blobInput(source as Blob);
    if (isObject(source) && "file" in source) {
      const { file, ...range } = checkSplit(source);
      const { files } = platform;
      return splitInput(files && !isUrl(file) ? files.input(file) : remoteInput(file), range);
    }
  }
  throw mustBe(
    "a source",
    "a path, URL, Uint8Array, Blob, ReadableStream or async iterable of bytes",
    source,
  );
}

async function inputsOf(source: unknown, listing: Listing): Promise<readonly Input[]> {
  if (opened.has(source as object)) return opened.get(source as object)!.inputs;
  const { files } = platform;
  if (files && (typeof source === "string" || source instanceof URL) && !isUrl(source)) {
    const name = String(source);
    if (!name.startsWith('{"file"') || files.exists(name)) return files.inputs(source, listing);
    source = parseSplit(name);
  }
  return [Object.assign(toInput(source), { source: source as SingleSource })];
}

/** Finds the source's files, without reading any, and warns of faults in their shard sets. */
export async function toInputs(
  source: Source,
  onWarning: OnWarning,
  listing: Listing = "data",
): Promise<readonly Input[]> {
  const known = opened.get(source as object);
  known?.warnings.forEach((warning) => onWarning(warning));
  if (known) return known.inputs;
  const items: unknown[] = Array.isArray(source) ? source : [source];
  const inputs: Input[] = [];
  for (let index = 0; index < items.length; index++) {
    for (const input of await inputsOf(items[index], listing)) {
      // Among several, even a nameless one must be told apart in messages.
      const nameless = input.name === undefined && items.length > 1;
      inputs.push(nameless ? { ...input, name: `source ${index}` } : input);
    }
  }
  for (const warning of shardWarnings(inputs)) onWarning(warning);
  return inputs;
}
