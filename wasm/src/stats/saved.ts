// Saved statistics, as the reference of a check. The core reads and checks them (core/stats/saved_statistics.cc).

import { TensorwireError } from "../base/errors.js";
import { callAbout } from "../engine/runtime.js";
import type { Reference } from "../engine/stats-bindings.js";
import { streamInput } from "../io/chunks.js";
import { chunksOf, type RetryOptions } from "../io/input.js";
import type { Input } from "../base/types/io.js";

/** Longer than this, a string is too long for JavaScript. */
const MOST_BYTES = 500_000_000;
const HEAD_BYTES = 64;
/** A TFRecord file may begin with a brace, but has a zero in its first few bytes. */
const BEGINS_AS_JSON = /^\s*\{\s*"[^\0]{6}/;

/** PowerShell saves what a command prints as UTF-16. */
const decoderFor = ([first, second]: Uint8Array): TextDecoder =>
  new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8");

async function textOf(
  chunks: AsyncIterable<Uint8Array>,
  decoder: TextDecoder,
  file: string | undefined,
): Promise<string> {
  let text = "";
  for await (const chunk of chunks) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > MOST_BYTES)
      throw new TensorwireError("LIMIT", "saved statistics may be at most 500 MB", { file });
  }
  return text;
}

/** An input's text if it is JSON. If not, the input to read in its place, since a pipe has been read from. */
export async function readIfJson(
  input: Input,
  retry: RetryOptions,
): Promise<{ json: string } | { data: Input }> {
  const rest = chunksOf(input, retry);
  const first: Uint8Array[] = [];
  const head: number[] = [];
  for (let next; head.length < HEAD_BYTES && !(next = await rest.next()).done;) {
    first.push(next.value);
    head.push(...next.value.subarray(0, HEAD_BYTES));
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    yield* first;
    yield* rest;
  }
  const start = Uint8Array.from(head);
  if (/\.json$/i.test(input.name ?? "") || BEGINS_AS_JSON.test(decoderFor(start).decode(start)))
    return { json: await textOf(all(), decoderFor(start), input.name) };
  if (input.once) return { data: streamInput(all(), input.name) };
  await rest.return(undefined);
  return { data: input };
}

/** From statistics or their JSON; with `features`, of those alone. `file` is for messages. */
export function referenceFrom(
  statistics: object | string,
  features?: readonly string[],
  file?: string,
): Reference {
  // A check uses none of the fields that may be a BigInt.
  const withoutBigInts = (_: string, value: unknown): unknown =>
    typeof value === "bigint" ? String(value) : value;
  const json =
    typeof statistics === "string" ? statistics : JSON.stringify(statistics, withoutBigInts);
  const bytes = new TextEncoder().encode(json);
  return callAbout(file, (core) => core.readReference(bytes, { features }));
}
