// From what a caller gives as a source to the inputs that it stands for.

import { checkAttached, checkBytes, checkCount, isBytes, isObject } from "../base/check.js";
import { invalid, mustBe, SHORTER, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { Access, Input, Listing } from "../base/types/io.js";
import type { SingleSource, Source, Split } from "../base/types/source.js";
import { blobInput, bytesInput, streamInput } from "./chunks.js";
import { urlInput } from "./http.js";
import { isBucket } from "./file-names.js";

export type Finder = (access: Access, listing: Listing) => Promise<readonly Input[]>;

/** Sources that the library, the command and the page make for the public functions. */
const opened = new WeakMap<object, readonly Input[]>();
const deferred = new WeakMap<object, Finder>();

function standingFor<T>(sources: WeakMap<object, T>, meaning: T): SingleSource {
  const source = {};
  sources.set(source, meaning);
  return source as SingleSource;
}

/** Stands for these very inputs, about which all has been said. */
export const asSource = (inputs: readonly Input[]): SingleSource => standingFor(opened, inputs);

/** Stands for whatever `find` finds, which is then treated as a folder's files are. */
export const deferredSource = (find: Finder): SingleSource => standingFor(deferred, find);

export const openedInputs = (source: Source): readonly Input[] | undefined =>
  opened.get(source as object);

/** Whether the library, the command or the page made it, and not a user's program. */
export const isInternal = (source: Source): boolean =>
  opened.has(source as object) || deferred.has(source as object);

export function isUrl(source: unknown): boolean {
  return source instanceof URL
    ? source.protocol !== "file:"
    : typeof source === "string" && (/^https?:\/\//i.test(source) || isBucket(source));
}

export function splitInput(whole: Input, split: Omit<Split, "file">): Input {
  const { begin, end, record, records } = split;
  if (begin === 0 && end === null)
    return records === undefined ? whole : Object.assign(whole, { expectedRecords: records });
  const { name, identity } = whole;
  if (split.compression) {
    const restart = { stored: 0, plain: 0, state: new Uint8Array(0) };
    const start = { begin, record, restart, end: end ?? undefined };
    const { size, seekable } = whole;
    return { name, identity, size, seekable, start, open: (...call) => whole.open(...call) };
  }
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

function checkSplit(given: Record<string, unknown>): Split {
  const { file, begin, end, record, records, compression } = given;
  if (typeof file !== "string") throw mustBe("a split's file", "a string", file);
  const first = checkCount(begin, "a split's begin");
  return {
    file,
    begin: first,
    end: end === null ? end : checkCount(end, "a split's end", first),
    record: checkCount(record, "a split's record"),
    ...(records !== undefined && { records: checkCount(records, "a split's records") }),
    ...(compression === "array_record" && { compression }),
  };
}

function parseSplit(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw invalid(`${line.split("?")[0]}: this is not a line that split printed`);
  }
}

function addressInput(address: string | URL, access: Access): Input {
  if (isBucket(address)) {
    if (platform.buckets) return platform.buckets.input(String(address), access);
    throw invalid(
      "buckets are read only in Node; a browser needs the object's https address, or a signed link",
      { file: String(address) },
    );
  }
  let url;
  try {
    url = new URL(address, (globalThis as { location?: Location }).location?.href);
  } catch {
    throw invalid(`${String(address).split("?")[0]} is not a valid URL`);
  }
  return urlInput(url, access);
}

function toInput(source: unknown, access: Access): Input {
  if (typeof source === "string" || source instanceof URL) return addressInput(source, access);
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
      return splitInput(
        files && !isUrl(file) ? files.input(file) : addressInput(file, access),
        range,
      );
    }
  }
  throw mustBe(
    "a source",
    "a path, URL, Uint8Array, Blob, ReadableStream or async iterable of bytes",
    source,
  );
}

async function inputsOf(
  source: unknown,
  access: Access,
  listing: Listing,
): Promise<readonly Input[]> {
  const known = opened.get(source as object) ?? deferred.get(source as object)?.(access, listing);
  if (known) return known;
  const { files, buckets } = platform;
  if (buckets && isBucket(source))
    return buckets.inputs(
      source instanceof URL ? decodeURIComponent(source.href) : (source as string),
      listing,
      access,
    );
  if (files && (typeof source === "string" || source instanceof URL) && !isUrl(source)) {
    const name = String(source);
    if (!name.startsWith('{"file"') || files.exists(name)) return files.inputs(source, listing);
    source = parseSplit(name);
  }
  return [Object.assign(toInput(source, access), { source: source as SingleSource })];
}

/** Finds all the source's files, without reading any. */
export async function listInputs(
  source: Source,
  access: Access,
  listing: Listing = "data",
): Promise<readonly Input[]> {
  const items: unknown[] = Array.isArray(source) ? source : [source];
  const inputs: Input[] = [];
  for (let index = 0; index < items.length; index++) {
    for (const input of await inputsOf(items[index], access, listing)) {
      // Among several, even a nameless one must be told apart in messages.
      const nameless = input.name === undefined && items.length > 1;
      inputs.push(nameless ? { ...input, name: `source ${index}` } : input);
    }
  }
  return inputs;
}
