import { checkCallback, checkChoice, checkCount, checkSignal, isObject } from "../../base/check.js";
import { type ErrorCode, invalid, mustBe, placed, TensorwireError } from "../../base/errors.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { checkText } from "../../base/text.js";
import { allowancesOf, type WarningOptions } from "../../base/warnings.js";
import {
  COMPRESSIONS,
  PAYLOADS,
  type PipelineOptions,
  type PumpOptions,
} from "../../engine/bindings.js";
import { call } from "../../engine/runtime.js";
import { DEFAULT_RETRIES, headersOf } from "../../io/request.js";
import type { Access, CoreSetting, MentionedName } from "../../base/types/io.js";
import type { NeededName } from "./context.js";
import type { TableOptions } from "./table-options.js";

/** Snappy and zstd are only read. */
export type Compression = "none" | "gzip" | "zlib" | "snappy" | "zstd" | "array_record";

/** The messages that are recognised, and can be read by name without a `.proto`. */
export type KnownMessage = "Event" | "PredictionLog" | "ExampleListWithContext";

/** What a file's records are. */
export type Payload = "Example" | "SequenceExample" | "protobuf" | "text" | "bytes";

/** A byte range of a file that was lost. Offsets count uncompressed bytes. */
export interface Damage {
  file: string | undefined;
  /** The number that its first record had. Each range takes one number, from 0. */
  record: number;
  begin: number;
  /** Equal to `begin` where a compressed stream broke between two records. */
  end: number;
  code: ErrorCode;
  reason: string;
}

export interface Progress {
  /** The file that is being read. */
  file: string | undefined;
  /** Read so far from all the files, as they are stored. */
  bytes: number;
  /** Undefined if the size of some source is not known. */
  totalBytes: number | undefined;
  records: number;
}

/** What every function that reads a source takes. */
export interface SourceOptions extends Limits, WarningOptions {
  /** By default it is found from each file's content. */
  compression?: Compression | undefined;
  /** With this, damage is skipped and each lost byte range is reported here. Without, it is an error. */
  onDamage?: ((damage: Damage) => void) | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** How often in a row a download is tried again, from where it broke, with no progress. By default a busy server gets about a minute. */
  maxRetries?: number | undefined;
  /** Sent with each request to an `http(s)` source, but not after a redirect to another origin. */
  headers?: Readonly<Record<string, string>> | Headers | undefined;
  /** Makes every request, those to buckets too, in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  signal?: AbortSignal | undefined;
}

export interface ReadOptions extends SourceOptions, TableOptions {
  /** Keeps only the records for which this expression holds, such as `fare > 40 and tip is null`. */
  where?: string | undefined;
  /** How many records to skip first, of those that are intact and are kept. */
  skip?: number | undefined;
  /** How many to read at most. */
  limit?: number | undefined;
}

export interface ExampleOptions extends ReadOptions {
  /** The features and feature lists to decode. By default, all. */
  features?: readonly string[] | undefined;
  /** Reads every record as this message, even one that looks like something else. */
  payload?: "Example" | "SequenceExample" | undefined;
  /** With "ExampleListWithContext", every record is a ranking list, and is read as a SequenceExample. */
  message?: string | undefined;
}

/** For functions that can also deal with records that are not Examples. */
export interface PayloadOptions extends Omit<ExampleOptions, "payload"> {
  /** By default it is found from each file's first records. */
  payload?: Payload | undefined;
}

export const maxRetriesOf = ({ maxRetries = DEFAULT_RETRIES }: SourceOptions): number =>
  checkCount(maxRetries, "maxRetries");

export function accessOf(options: SourceOptions): Access {
  const { headers, fetch, signal } = options;
  checkCallback(fetch, "fetch");
  checkSignal(signal);
  // The value is not shown, as it may be a secret.
  if (headers !== undefined && !isObject(headers) && !(headers instanceof Headers))
    throw invalid("headers must be an object of names and values");
  const entries = headers && (isObject(headers) ? Object.entries(headers) : [...headers]);
  return {
    maxRetries: maxRetriesOf(options),
    signal,
    fetch,
    headers: entries?.length ? headersOf(entries) : undefined,
  };
}

/** Whether `message` names this built-in message, with or without its package, in any letter case. */
export const namesBuiltIn = (
  { message, proto }: { message?: unknown; proto?: unknown },
  name: KnownMessage,
): boolean =>
  proto === undefined &&
  typeof message === "string" &&
  message.replace(/^\.?tensorflow\.(serving\.)?/i, "").toLowerCase() === name.toLowerCase();

export function pumpOptions(options: ReadOptions): PumpOptions {
  const limits = coreLimits(options);
  const { compression, onDamage, onProgress, signal, skip = 0, limit = Infinity } = options;
  maxRetriesOf(options);
  allowancesOf(options);
  checkCallback(onDamage, "onDamage");
  checkCallback(onProgress, "onProgress");
  checkSignal(signal);
  return {
    compression:
      compression === undefined ? undefined : checkChoice(compression, "compression", COMPRESSIONS),
    skipDamage: onDamage !== undefined,
    limits,
    step: 1,
    restartSpacing: 0,
    resumeAt: 0,
    skip: checkCount(skip, "skip"),
    limit: limit === Infinity ? Number.MAX_SAFE_INTEGER : checkCount(limit, "limit"),
  };
}

export const MESSAGES = PAYLOADS.slice(0, 2);

/** The names that `where` mentions. A mistake in it is an error with a `column`. */
export const namesInExpression = (options: ReadOptions): string[] =>
  parseNames(options).map(({ name }) => name);

/** Those of them that it does not expect to be absent. */
export const namesNeededBy = (options: ReadOptions): NeededName[] =>
  parseNames(options).filter(({ mayBeAbsent }) => !mayBeAbsent);

function parseNames(options: ReadOptions): MentionedName[] {
  const { where } = options;
  if (where === undefined) return [];
  if (typeof where !== "string") throw mustBe("where", "an expression, as a string", where);
  const settings = { where: checkText(where, "where"), limits: coreLimits(options) };
  return parsing(where, () => call((core) => core.namesInExpression(settings)));
}

export function parseSetting(text: string, options: ReadOptions): CoreSetting {
  const settings = { text: checkText(text, "set"), limits: coreLimits(options) };
  const names = parsing(text, () => call((core) => core.namesInAssignment(settings)));
  return { text, kind: 0, ...names };
}

function parsing<T>(expression: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    const column = (error as TensorwireError).offset;
    throw placed(error, { offset: undefined, expression, column });
  }
}

/** `features` and `payload` count only with `payloads`, which are those that the reader takes. */
export function pipelineOptions(
  options: PayloadOptions,
  payloads?: readonly Payload[],
): PipelineOptions {
  const limits = coreLimits(options);
  namesInExpression(options);
  const { features, payload, where } = options;
  if (!payloads) return { where, limits };
  if (
    features !== undefined &&
    !(
      Array.isArray(features) &&
      [...(features as unknown[])].every((name) => typeof name === "string")
    )
  ) {
    throw mustBe("features", "an array of names", features);
  }
  return {
    payload: payload === undefined ? undefined : checkChoice(payload, "payload", payloads),
    features,
    where,
    rankingLists: namesBuiltIn(options, "ExampleListWithContext"),
    limits,
  };
}
