/** Why a call failed. */
export type ErrorCode =
  /** The call, or a value given to it, breaks the function's contract. */
  | "INVALID_ARGUMENT"
  /** The input is some other kind of file. */
  | "NOT_TFRECORD"
  /** A checksum or a compressed stream is wrong. */
  | "CORRUPT"
  /** The input ends early. */
  | "TRUNCATED"
  /** Intact bytes are not the message that they should be. */
  | "MALFORMED"
  /** Valid data does not fit a schema, a spec or earlier records. */
  | "MISMATCH"
  /** One of the limits was passed. The message names it. */
  | "LIMIT"
  /** A file, stream or server failed. `cause` has the system's error. */
  | "IO"
  | "OUT_OF_MEMORY";

/** Where a fault is, as far as that is known. */
export interface ErrorPlace {
  file?: string | undefined;
  /** The record's number in its file or array, from 0. */
  record?: number | undefined;
  /** Of the record's frame, in uncompressed bytes. */
  offset?: number | undefined;
  feature?: string | undefined;
  /** An expression with a mistake, and the place of that, in characters from 1. */
  expression?: string | undefined;
  column?: number | undefined;
}

function describe(reason: string, { file, record, offset }: ErrorPlace): string {
  const at = offset === undefined ? "" : ` at offset ${offset}`;
  return [file, record === undefined ? undefined : `record ${record}${at}`, reason]
    .filter((part) => part !== undefined)
    .join(": ");
}

/** The one kind of error that the library throws, apart from an AbortSignal's own reason. */
export class TensorwireError extends Error implements ErrorPlace {
  override readonly name = "TensorwireError";
  readonly code: ErrorCode;
  /** The message without the place. */
  readonly reason: string;
  readonly file: string | undefined;
  readonly record: number | undefined;
  readonly offset: number | undefined;
  readonly feature: string | undefined;
  declare readonly expression?: string;
  declare readonly column?: number;

  constructor(code: ErrorCode, reason: string, details: ErrorPlace & { cause?: unknown } = {}) {
    super(describe(reason, details), "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.reason = reason;
    this.file = details.file;
    this.record = details.record;
    this.offset = details.offset;
    this.feature = details.feature;
    if (details.expression !== undefined) this.expression = details.expression;
    if (details.column !== undefined) this.column = details.column;
  }
}

/** A value as a message should show it. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  }
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const type = Array.isArray(value) ? "array" : Object.prototype.toString.call(value).slice(8, -1);
  return `${/^[aeio]/i.test(type) ? "an" : "a"} ${type === "Object" ? "object" : type}`;
}

export function invalid(reason: string, place?: ErrorPlace): TensorwireError {
  return new TensorwireError("INVALID_ARGUMENT", reason, place);
}

/** "`what` must be `expected`, not `value`". */
export function mustBe(what: string, expected: string, value: unknown): TensorwireError {
  return invalid(`${what} must be ${expected}, not ${show(value)}`);
}

export const CHANGED = "the file has changed since it was opened";
export const SHORTER = "the file has changed: it is shorter than it was";

export function ioError(cause: unknown, file: string | undefined): TensorwireError {
  if (cause instanceof TensorwireError) return cause;
  const text = cause instanceof Error ? cause.message : String(cause);
  // Node's "ENOENT: no such file or directory, open 'x'" would name the file twice.
  return new TensorwireError("IO", text.replace(/^E[A-Z]+: ([^,]+),.*$/s, "$1"), { file, cause });
}

/** The same error, with more of its place. Any other kind is passed on as it is. */
export function placed(error: unknown, place: ErrorPlace): unknown {
  if (!(error instanceof TensorwireError)) return error;
  const { code, reason, file, record, offset, feature } = error;
  return new TensorwireError(code, reason, { file, record, offset, feature, ...place });
}
