// Sending one request, and waiting to send it again.

import { invalid, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { Access, Fetch } from "../base/types/io.js";
import { Transient } from "./http-answer.js";
import { type RetryOptions, sleep } from "./input.js";

const MOST_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];
const FIRST_WAIT_MILLISECONDS = 50;
const LONGEST_WAIT_MILLISECONDS = 10_000;
const LONGEST_REQUESTED_WAIT_SECONDS = 300;
/** Their waits add up to about a minute. */
export const DEFAULT_RETRIES = 13;
/** By default, where no server has answered: a wrong name or port should not take a minute to show. */
const RETRIES_WITHOUT_ANSWER = 5;

export interface RequestOptions {
  headers: Headers;
  signal: AbortSignal | undefined;
  /** A compressed body that ends early must be an error, where the platform can see to that. */
  strictly?: boolean;
}

/** Something on a server. */
export interface Remote {
  /** For messages, so it holds no secret. */
  name: string;
  ask(request: RequestOptions): Promise<Response>;
  /** Says why the server refused, in better words than its status. It uses up the answer. */
  explain?: (response: Response) => Promise<string>;
}

export const discard = (response: Response): void =>
  void response.body?.cancel().catch(() => undefined);

/** The class's own error would repeat the value, which may be a secret. */
export function headersOf(entries: Iterable<readonly [string, unknown]>): Headers {
  const headers = new Headers();
  for (const [name, value] of entries) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw invalid("a header must be a name, a colon and a value");
    if (typeof value !== "string" || /[^\t\x20-\x7e]/.test(value.trim()))
      throw invalid(`the value of the header ${name} must be one line of ASCII text`);
    headers.append(name, value.trim());
  }
  return headers;
}

/** `secrets` are headers that only the origin of `url` may get. */
export async function send(
  url: URL,
  secrets: Headers | undefined,
  { headers, signal, strictly }: RequestOptions,
  access: Access,
): Promise<Response> {
  const strict = strictly && !access.fetch ? platform.fetchCompressed : undefined;
  const get: Fetch = strict ?? access.fetch ?? fetch;
  const init = { signal: signal ?? null, cache: "no-store" } as const;
  if (!secrets && !strict) return get(url.href, { ...init, headers });
  // On a redirect `fetch` drops Authorization and Cookie, but would pass on a header such as X-Api-Key.
  for (let [at, kept, count] = [url, secrets, 0]; count <= MOST_REDIRECTS; count++) {
    const all = new Headers(kept);
    headers.forEach((value, name) => all.set(name, value));
    const response = await get(at.href, { ...init, headers: all, redirect: "manual" });
    if (response.type === "opaqueredirect")
      throw new TensorwireError(
        "IO",
        "the server redirects, and a browser would pass the headers on; give the final address",
      );
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!location) return response;
    discard(response);
    const next = URL.canParse(location, at) ? new URL(location, at) : undefined;
    if (!next || !/^https?:$/.test(next.protocol) || next.username || next.password)
      throw new TensorwireError("IO", "the server redirects to an address that cannot be read");
    if (next.origin !== url.origin) kept = undefined;
    at = next;
  }
  throw new TensorwireError("IO", `the server redirects more than ${MOST_REDIRECTS} times`);
}

export function describeFailure(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  // Node's "fetch failed" says nothing; its cause does.
  return (cause.cause instanceof Error && cause.cause.message) || cause.message;
}

/** Waits before the next attempt, or fails if there have been enough. */
export async function waitToRetry(
  file: string,
  reason: string,
  cause: unknown,
  failures: number,
  { maxRetries, signal }: RetryOptions,
): Promise<void> {
  const failure = (why: string): Error =>
    new TensorwireError("IO", `${reason}, ${why}`, { file, cause });
  const isUnanswered = maxRetries === DEFAULT_RETRIES && !(cause instanceof Transient);
  const most = isUnanswered ? RETRIES_WITHOUT_ANSWER : maxRetries;
  if (failures >= most) {
    const hint = cause instanceof Transient ? "" : (platform.connectionHint?.() ?? "");
    throw failure(`after the limit maxRetries of ${most}${hint}`);
  }
  const requested = cause instanceof Transient ? cause.milliseconds : 0;
  const seconds = Math.ceil(requested / 1000);
  if (seconds > LONGEST_REQUESTED_WAIT_SECONDS)
    throw failure(`and asks for a wait of ${seconds} s; try again then`);
  const usual = Math.min(FIRST_WAIT_MILLISECONDS * 2 ** failures, LONGEST_WAIT_MILLISECONDS);
  // Clients that were turned away together must not all come back together.
  await sleep(Math.max(usual * (0.75 + Math.random() / 2), requested), signal);
}
