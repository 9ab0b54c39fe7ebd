// Files at a URL. Only a 200 or a fitting 206 is data. A download that breaks goes on from where it
// stopped, and every answer is checked to be of the same version of the file as the first.

import { CHANGED, placed, SHORTER, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { Access, ByteRange, Input } from "../base/types/io.js";
import { chunkStream, webChunks } from "./chunks.js";
import {
  contentRange,
  differ,
  isCompressed,
  mayHideHeaders,
  Transient,
  transientFailure,
  type Version,
  versionIn,
} from "./http-answer.js";
import { WHOLE } from "./input.js";
import { describeFailure, discard, type Remote, send, waitToRetry } from "./request.js";

class RemoteFile {
  version: Version | undefined;
  /** Whether ranges of the file can be had. Undefined until an answer has shown it. */
  ranges: boolean | undefined;
  private hidesHeaders = false;
  /** Some servers compress a whole file but not a range, so the whole is then asked for as a range. */
  private compressesWhole = false;

  constructor(
    private readonly remote: Remote,
    private readonly access: Access,
  ) {}

  async *chunks(
    { begin, end }: ByteRange,
    maxRetries: number,
    signal: AbortSignal,
  ): AsyncGenerator<Uint8Array> {
    const rest = { begin, end };
    for (let failures = 0; rest.begin < rest.end;) {
      const start = rest.begin;
      try {
        // The first answer may have been compressed, with no header to show it.
        if (start > 0 && this.hidesHeaders) await this.probe(maxRetries, signal);
        yield* this.attempt(rest, signal);
      } catch (cause) {
        if (cause instanceof TensorwireError || signal.aborted) throw cause;
        const reason = `${describeFailure(cause)}, at byte ${rest.begin}`;
        if (rest.begin > begin && !this.version?.tag && !this.version?.modified) {
          const why = "it cannot be resumed safely, as the server gives no ETag or Last-Modified";
          throw this.failure(`${reason}; ${why}`, cause);
        }
        if (rest.begin > start) failures = 0;
        await waitToRetry(this.remote.name, reason, cause, failures++, { maxRetries, signal });
      }
    }
  }

  /** Asks for two bytes: the only way to learn whether a server gives ranges. */
  async probe(maxRetries: number, signal: AbortSignal | undefined): Promise<void> {
    for (let failures = 0; this.ranges === undefined; failures++) {
      try {
        const response = await this.request({ begin: 0, end: 2 }, signal);
        const version = versionIn(response);
        const isRange = response.status === 206 && !isCompressed(response);
        // Two bytes of a compressed body decode to nothing, or fail to.
        const body = isRange ? await response.blob().catch(() => undefined) : discard(response);
        this.ranges = Boolean(body?.size) && !differ(this.version ?? version, version);
        if (this.ranges) this.version ??= version;
      } catch (cause) {
        if (cause instanceof TensorwireError || signal?.aborted) throw cause;
        // A browser may fail such a request as a whole, just as it does when the network is down.
        const isRepeated = failures >= Math.min(1, maxRetries) && !(cause instanceof Transient);
        if (isRepeated && !platform.fetchCompressed && (await this.answersWhole(signal)))
          this.ranges = false;
        else
          await waitToRetry(this.remote.name, describeFailure(cause), cause, failures, {
            maxRetries,
            signal,
          });
      }
    }
  }

  private async answersWhole(signal: AbortSignal | undefined): Promise<boolean> {
    const response = await this.request(undefined, signal).catch(() => undefined);
    if (response) discard(response);
    return response !== undefined;
  }

  /**
   * Reads one answer, and moves `rest` past its bytes; at the end of the file `rest` becomes empty.
   * A TensorwireError is final, and any other failure may be tried again.
   */
  private async *attempt(rest: ByteRange, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    const isPart = rest.begin > 0 || rest.end < Infinity;
    const isRanged = this.ranges !== false && (isPart || this.compressesWhole);
    let response = await this.request(isRanged ? rest : undefined, signal);
    const isUnlikeRanges = (): boolean =>
      isCompressed(response) || differ(this.version!, versionIn(response));
    if (this.ranges && !isRanged && isUnlikeRanges()) {
      this.compressesWhole = true;
      return discard(response);
    }
    if (response.status === 416) return this.acceptEnd(response, rest);
    if (isCompressed(response)) {
      this.ranges = false;
      if ((platform.fetchCompressed && !this.access.fetch) || response.status === 206) {
        discard(response);
        response = await this.request(undefined, signal, true);
      }
    }
    const body = webChunks(response.body ?? new Blob().stream());
    try {
      const sent = this.checkContent(response, rest, isRanged);
      let at = sent.begin;
      while (at < Math.min(rest.end, sent.end)) {
        const next = await body.next();
        if (next.done) break;
        const chunk = next.value.subarray(rest.begin - at, Math.min(rest.end, sent.end) - at);
        at += next.value.length;
        rest.begin += chunk.length;
        yield chunk;
      }
      if (rest.begin < rest.end) this.afterAnswer(rest, at, sent.end);
    } finally {
      body.return?.().catch(() => undefined);
    }
  }

  /** An answer that should have ended at `promised` has ended at `reached`, and more is wanted. */
  private afterAnswer(rest: ByteRange, reached: number, promised: number): void {
    // A length may be that of compressed bytes, if a header that says so could be hidden.
    const size = this.hidesHeaders && promised === Infinity ? undefined : this.version?.size;
    if (reached < (promised < Infinity ? promised : (size ?? 0)))
      throw new Transient("the answer ended early");
    if (promised < (size ?? Infinity)) return; // A server may send less than it was asked for.
    if (reached < rest.begin || rest.end < Infinity) throw this.failure(SHORTER);
    rest.end = rest.begin;
  }

  /** A 416 is the end of the file only if it says that the file ends just there. */
  private acceptEnd(response: Response, rest: ByteRange): void {
    const stated = versionIn(response);
    const size = stated.size ?? this.version?.size;
    discard(response);
    if (differ(this.version ?? stated, stated)) throw this.failure(CHANGED);
    if (size === rest.begin && rest.end === Infinity) return void (rest.end = rest.begin);
    const isPastEnd = size !== undefined && size <= rest.begin;
    throw this.failure(isPastEnd ? SHORTER : `the server answered 416, at byte ${rest.begin}`);
  }

  /** Returns which bytes of the file the answer holds. */
  private checkContent(response: Response, rest: ByteRange, isRanged: boolean): ByteRange {
    const [first, now] = [this.version, versionIn(response)];
    // A 206 to If-Range vouches for the version by itself.
    const isVouchedFor = response.status === 206 && this.strongTag() !== undefined;
    const isComparable = (first?.tag && now.tag) || (first?.modified && now.modified);
    if (first && differ(first, now)) throw this.failure(CHANGED);
    if ((first?.tag ?? first?.modified) && !isComparable && !isVouchedFor)
      throw this.failure("the file may have changed: its ETag or Last-Modified is no longer given");
    (this.version ??= now).size ??= now.size;
    if (response.status === 200) return WHOLE;
    const isHidden = isRanged && this.hidesHeaders && !response.headers.has("content-range");
    const sent = isHidden ? { begin: rest.begin, end: Infinity } : contentRange(response);
    if (!sent || sent.begin > rest.begin || sent.end <= rest.begin)
      throw this.failure("the server answered with the wrong range");
    this.ranges = true;
    return sent;
  }

  /** Section 13.1.5 forbids a weak tag. From another origin, If-Range would need a preflight. */
  private strongTag(): string | undefined {
    const tag = this.version?.tag;
    return this.hidesHeaders || !tag?.startsWith('"') ? undefined : tag;
  }

  private async request(
    range: ByteRange | undefined,
    signal?: AbortSignal,
    strictly = false,
  ): Promise<Response> {
    const headers = new Headers({ "accept-encoding": "identity" }); // A browser ignores this.
    const tag = this.strongTag();
    if (range)
      headers.set("range", `bytes=${range.begin}-${range.end < Infinity ? range.end - 1 : ""}`);
    if (range && tag) headers.set("if-range", tag);
    const { remote } = this;
    const response = await remote.ask({ headers, signal, strictly }).catch((error: unknown) => {
      throw placed(error, { file: remote.name });
    });
    this.hidesHeaders = mayHideHeaders(response);
    if ((range ? [200, 206, 416] : strictly ? [200] : [200, 206]).includes(response.status))
      return response;
    const transient = await transientFailure(response, remote.explain);
    if (transient) throw transient;
    if (!response.ok && remote.explain) throw this.failure(await remote.explain(response));
    discard(response);
    const note = response.ok ? ", which is not the file" : "";
    throw this.failure(`the server answered ${response.status}${note}`);
  }

  private failure(reason: string, cause?: unknown): TensorwireError {
    return new TensorwireError("IO", reason, { file: this.remote.name, cause });
  }
}

/** `listedSize` stands until the server has given the file's own. */
export function remoteInput(remote: Remote, access: Access, listedSize?: number): Input {
  const file = new RemoteFile(remote, access);
  return {
    name: remote.name,
    get size() {
      return file.version?.size ?? listedSize;
    },
    get seekable() {
      return file.ranges === true;
    },
    probe: (maxRetries, signal) => file.probe(maxRetries, signal),
    open(range = WHOLE, maxRetries = 0) {
      const controller = new AbortController();
      const stream = chunkStream(file.chunks(range, maxRetries, controller.signal));
      return { ...stream, close: () => controller.abort() };
    },
  };
}

export function urlInput(url: URL, access: Access): Input {
  // A signed link keeps its secret in the query, which must not reach a log.
  const name = url.protocol.startsWith("http") ? url.origin + url.pathname : url.protocol;
  if (url.username || url.password) {
    const reason = "an address cannot hold a user name or password; use a signed link, or a header";
    throw new TensorwireError("IO", reason, { file: name });
  }
  return remoteInput(
    { name, ask: (request) => send(url, access.headers, request, access) },
    access,
  );
}
