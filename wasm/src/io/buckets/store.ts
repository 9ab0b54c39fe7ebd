// What the kinds of object store have in common.

import { invalid, placed, TensorwireError } from "../../base/errors.js";
import { transientFailure } from "../http-answer.js";
import { describeFailure, type RequestOptions, waitToRetry } from "../request.js";
import type { Access } from "../../base/types/io.js";

export interface StoredObject {
  key: string;
  size: number;
}

export interface Page {
  objects: StoredObject[];
  /** What asks for the next page, if there is one. */
  next: string | undefined;
}

export interface Refusal {
  reason: string;
  /** Whether it may only mean that no object has just that name. */
  mayBeAbsent?: boolean;
}

/** One bucket. */
export interface Store {
  askForObject(key: string, request: RequestOptions): Promise<Response>;
  askForPage(prefix: string, next: string | undefined, request: RequestOptions): Promise<Response>;
  /** Undefined if the text is not a listing. */
  parsePage(text: string): Promise<Page | undefined> | Page | undefined;
  explain(response: Response): Promise<Refusal>;
}

const LONGEST_REASON = 300;

/** A server's own words may repeat a key, a token or a signature, so those are taken out. */
export function serverSaid(
  status: number,
  words: (string | undefined)[],
  secrets: (string | undefined)[],
): string {
  const text = secrets
    .reduce(
      (rest: string, secret) => (secret ? rest.replaceAll(secret, "…") : rest),
      words.filter(Boolean).join(": "),
    )
    .replace(/(?=[\w+/=%-]*\d)[\w+/=%-]{20,}/g, "…")
    .replace(/\s+/g, " ")
    .slice(0, LONGEST_REASON)
    .trim();
  return `the server answered ${status}${text && ` (${text})`}`;
}

/** The first of these environment variables that is not empty. */
export const setting = (...names: string[]): string | undefined =>
  names.map((name) => process.env[name]?.trim()).find(Boolean);

/** With a slash at its end. */
export function endpointIn(names: string[], defaultScheme: string): string | undefined {
  const text = setting(...names);
  if (text === undefined) return text;
  const address = text.includes("://") ? text : `${defaultScheme}://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw invalid(
      `${names.find((name) => setting(name))} must be an http(s) address, with no user name or query`,
    );
  return url.origin + url.pathname.replace(/\/*$/, "/");
}

export const queryOf = (parameters: Record<string, string | undefined>): string =>
  Object.entries(parameters)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
    .join("&");

/** Asks and reads the answer, again after any failure that may pass. */
export async function persistently<T>(
  file: string,
  store: Store,
  access: Access,
  ask: () => Promise<Response>,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      const response = await ask();
      const explain = async (busy: Response): Promise<string> => (await store.explain(busy)).reason;
      const transient = await transientFailure(response, explain);
      if (transient) throw transient;
      return await read(response);
    } catch (cause) {
      access.signal?.throwIfAborted();
      if (cause instanceof TensorwireError) throw placed(cause, { file });
      await waitToRetry(file, describeFailure(cause), cause, failures, access);
    }
  }
}
