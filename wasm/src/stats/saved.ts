// Reading saved statistics, as the reference of a check. Version 1 is the only one so far.

import { isObject } from "../base/check.js";
import { TensorwireError } from "../base/errors.js";
import { fromBase64 } from "../base/text.js";
import { KINDS } from "../engine/bindings.js";
import type { CoreReference } from "../engine/stats-bindings.js";
import { streamInput } from "../io/chunks.js";
import { chunksOf, type Patience } from "../io/input.js";
import type { Input } from "../types/io.js";
import type { Kind } from "../types/batch.js";

const VERSION = 1;
/** Longer than this, a string is too long for JavaScript. */
const MOST_BYTES = 500_000_000;
const MOST_LISTED = 1000;
/** Fewer records may all have one length by chance. */
const FEWEST_FOR_A_LENGTH = 20;
const HEAD_BYTES = 64;
/** A TFRecord file may begin with a brace, but has a zero in its first few bytes. */
const BEGINS_AS_JSON = /^\s*\{\s*"[^\0]{6}/;

const notStatistics = (file: string | undefined, reason: string): TensorwireError =>
  new TensorwireError("MALFORMED", `${reason}; save the statistics with stats --json`, { file });

/** PowerShell saves what a command prints as UTF-16. */
const decoderFor = ([first, second]: Uint8Array): TextDecoder =>
  new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8");

async function parse(
  chunks: AsyncIterable<Uint8Array>,
  decoder: TextDecoder,
  file: string | undefined,
): Promise<unknown> {
  let text = "";
  for await (const chunk of chunks) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > MOST_BYTES)
      throw new TensorwireError("LIMIT", "saved statistics may be at most 500 MB", { file });
  }
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw notStatistics(file, `it is not valid JSON (${(cause as Error).message})`);
  }
}

/** What an input holds if it is JSON. If not, the input to read in its place, since a pipe has been read from. */
export async function readIfJson(
  input: Input,
  patience: Patience,
): Promise<{ json: unknown } | { data: Input }> {
  const rest = chunksOf(input, patience);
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
    return { json: await parse(all(), decoderFor(start), input.name) };
  if (input.once) return { data: streamInput(all(), input.name) };
  await rest.return(undefined);
  return { data: input };
}

/** Checks all that the core will trust. Fields that it does not know are passed over. */
class Reader {
  constructor(private readonly file: string | undefined) {}

  features(saved: unknown): CoreReference[] {
    const { version, records, features, featureLists } = this.object(saved, "the top level");
    if (typeof version === "number" && version > VERSION) {
      const reason = `these statistics are of version ${version}, and this release reads version ${VERSION}; upgrade Tensorwire`;
      throw new TensorwireError("MALFORMED", reason, { file: this.file });
    }
    this.expect(version === VERSION, "version");
    const total = this.count(records, "records");
    return [features, featureLists].flatMap((list, isList) => {
      const field = isList ? "featureLists" : "features";
      const all = this.list(list, field).map((one, i) => ({
        ...this.feature(one, `${field}[${i}]`, total),
        isList: isList === 1,
      }));
      if (new Set(all.map(({ name }) => name)).size < all.length)
        throw notStatistics(this.file, `a name comes twice in ${field}`);
      return all;
    });
  }

  private feature(saved: unknown, at: string, records: number): Omit<CoreReference, "isList"> {
    const { name, kind, baseline, steps, length, ...counts } = this.object(saved, at);
    this.expect(typeof name === "string" && !/\p{Surrogate}/u.test(name), `${at}.name`);
    this.expect(KINDS.includes(kind as Kind), `${at}.kind`);
    const [present, kindless, values] = ["present", "kindless", "values"].map((field) =>
      this.count(counts[field], `${at}.${field}`),
    ) as [number, number, number];
    const { categorical, ...lists } = this.object(baseline, `${at}.baseline`);
    this.expect(typeof categorical === "boolean", `${at}.baseline.categorical`);
    const [frequencies, cumulative] = ["frequencies", "cumulative"].map((field) =>
      this.counted(lists[field], `${at}.baseline.${field}`, kind as Kind, values),
    );
    const rises = cumulative!.every(
      ({ value, count }, i, all) =>
        i === 0 || (value > all[i - 1]!.value && count > all[i - 1]!.count),
    );
    this.expect(rises, `${at}.baseline.cumulative`);
    const { min, max } = isObject(length) ? length : { min: 0, max: 0 };
    const isFixed = min === max && present >= FEWEST_FOR_A_LENGTH;
    return {
      length: isFixed ? this.count(min, `${at}.length.min`) : 0,
      name,
      kind: KINDS.indexOf(kind as Kind),
      present,
      // A feature with no kind is as good as missing, but a step with none is still a step.
      having: this.count(
        present - (steps === undefined ? kindless : 0),
        `${at}.present`,
        0,
        records,
      ),
      records,
      values,
      categorical,
      frequencies: frequencies!,
      cumulative: cumulative!,
    };
  }

  private counted(
    saved: unknown,
    at: string,
    kind: Kind,
    most: number,
  ): CoreReference["frequencies"] {
    const list = this.list(saved, at);
    this.expect(list.length <= MOST_LISTED, at);
    return list.map((one, i) => {
      const { value: text, count } = this.object(one, `${at}[${i}]`);
      const value = typeof text === "string" ? valueFrom(text, kind) : undefined;
      this.expect(value !== undefined, `${at}[${i}].value`);
      return { value, count: this.count(count, `${at}[${i}].count`, 1, most) };
    });
  }

  private count(value: unknown, at: string, min = 0, max = Infinity): number {
    this.expect(
      typeof value === "number" && Number.isSafeInteger(value) && value >= min && value <= max,
      at,
    );
    return value;
  }

  private object(value: unknown, at: string): Record<string, unknown> {
    this.expect(isObject(value), at);
    return value;
  }

  private list(value: unknown, at: string): unknown[] {
    this.expect(Array.isArray(value), at);
    return [...(value as unknown[])];
  }

  private expect(holds: boolean, at: string): asserts holds {
    if (!holds)
      throw notStatistics(this.file, `these are not saved statistics: ${at} is missing or wrong`);
  }
}

function valueFrom(text: string, kind: Kind | null): bigint | number | Uint8Array | undefined {
  if (kind === "float")
    return text.trim() && Number.isFinite(Math.fround(Number(text))) ? Number(text) : undefined;
  if (kind === "bytes")
    return /^([A-Za-z\d+/]{4}){0,85}([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(text)
      ? fromBase64(text)
      : undefined;
  const integer = kind && /^-?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
  return integer === BigInt.asIntN(64, integer ?? 0n) ? integer : undefined;
}

/** `file` is for messages. */
export const referenceFrom = (statistics: unknown, file?: string): CoreReference[] =>
  new Reader(file).features(statistics);
