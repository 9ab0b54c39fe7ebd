import { checkBytes, isBytes } from "../check.js";
import { invalid, mustBe } from "../errors.js";
import { platform } from "../platform.js";
import { blobInput, bytesInput, streamInput } from "./chunks.js";
import { urlInput } from "./http.js";
import type { Input } from "./input.js";

/** One file. A string is an `http(s)` address, or else a path in Node and a relative URL elsewhere. */
export type SingleSource =
  | string
  | URL
  | Uint8Array
  | ArrayBuffer
  | Blob
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>;

/** One file, or several that are read one after another. */
export type Source = SingleSource | readonly SingleSource[];

function addressInput(address: string | URL): Input {
  const isRemote =
    typeof address === "string" ? /^https?:\/\//i.test(address) : address.protocol !== "file:";
  if (!isRemote && platform.fileInput) return platform.fileInput(address);
  let url;
  try {
    url = new URL(address, (globalThis as { location?: Location }).location?.href);
  } catch {
    throw invalid(`${String(address)} is not a valid URL`);
  }
  return urlInput(url);
}

function toInput(source: unknown): Input {
  if (typeof source === "string" || source instanceof URL) return addressInput(source);
  if (isBytes(source)) return bytesInput(checkBytes(source, "the source"));
  if (source instanceof ArrayBuffer) return bytesInput(new Uint8Array(source));
  if (typeof source === "object" && source !== null) {
    if ("getReader" in source || Symbol.asyncIterator in source)
      return streamInput(source as AsyncIterable<unknown>);
    if ("arrayBuffer" in source && "slice" in source) return blobInput(source as Blob);
  }
  throw mustBe(
    "a source",
    "a path, URL, Uint8Array, Blob, ReadableStream or async iterable of bytes",
    source,
  );
}

export function toInputs(source: Source): Input[] {
  if (!Array.isArray(source)) return [toInput(source)];
  return source.map((item, index) => {
    const input = toInput(item);
    // Among several, even a nameless one must be told apart in messages.
    const nameless = input.name === undefined && source.length > 1;
    return nameless ? { ...input, name: `source ${index}` } : input;
  });
}
