// What the headers of a server's answer say, by RFC 9110.

const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];

/** What tells one version of a file from another. A server may give any of it, or none. */
export interface Version {
  tag: string | undefined;
  modified: string | undefined;
  size: number | undefined;
}

/** A failure that another attempt may not meet. */
export class Transient extends Error {
  constructor(
    message: string,
    /** How long the server asks to be left alone. */
    readonly milliseconds = 0,
  ) {
    super(message);
  }
}

/** Retry-After is a number of seconds, or a date on the server's clock (section 10.2.3). */
function requestedWait(headers: Headers): number {
  const value = headers.get("retry-after") ?? "";
  if (/^\d+$/.test(value)) return 1000 * Number(value);
  return Date.parse(value) - (Date.parse(headers.get("date") ?? "") || Date.now()) || 0;
}

/** Undefined unless another attempt may succeed. It then uses up the answer. */
export async function transientFailure(
  response: Response,
  explain?: (response: Response) => Promise<string>,
): Promise<Transient | undefined> {
  const { status, headers, body } = response;
  if (!TRANSIENT_STATUSES.includes(status)) return undefined;
  const reason = await (explain?.(response) ?? body?.cancel())?.catch(() => undefined);
  return new Transient(reason ?? `the server answered ${status}`, requestedWait(headers));
}

/** Ranges and lengths then count other bytes than those that `fetch` gives (section 8.4). */
export const isCompressed = ({ headers }: Response): boolean =>
  /\b(gzip|deflate|br|zstd)\b/i.test(headers.get("content-encoding") ?? "");

/** From another origin, a browser shows only the headers that the server has exposed. */
export const mayHideHeaders = (response: Response): boolean => response.type === "cors";

export function contentLength({ headers }: Response): number | undefined {
  const length = headers.get("content-length");
  return length === null ? undefined : Number(length);
}

/** The bytes that a 206 holds. Undefined if its Content-Range is missing or invalid (section 14.4). */
export function contentRange({ headers }: Response): { begin: number; end: number } | undefined {
  const [, first, last, size] =
    /^bytes (\d+)-(\d+)\/(\d+|\*)$/i.exec(headers.get("content-range") ?? "") ?? [];
  const [begin, end] = [Number(first), Number(last) + 1];
  return begin < end && !(end > Number(size)) ? { begin, end } : undefined;
}

export function versionIn(response: Response): Version {
  const { status, headers } = response;
  const stated = /\/(\d+)$/.exec(headers.get("content-range") ?? "")?.[1];
  const whole = isCompressed(response) ? undefined : contentLength(response);
  return {
    // Those of a 416 are the error page's own.
    tag: (status !== 416 && headers.get("etag")) || undefined,
    modified: (status !== 416 && headers.get("last-modified")) || undefined,
    size: status === 200 ? whole : stated === undefined ? undefined : Number(stated),
  };
}

export function differ(a: Version, b: Version): boolean {
  const conflict = <T>(x: T, y: T): boolean => x !== undefined && y !== undefined && x !== y;
  const opaque = ({ tag }: Version): string | undefined => tag?.replace(/^W\//, "");
  return (
    conflict(opaque(a), opaque(b)) || conflict(a.modified, b.modified) || conflict(a.size, b.size)
  );
}
