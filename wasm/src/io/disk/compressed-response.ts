// `fetch` decodes a Content-Encoding by itself, and takes a compressed body that ends early for a
// whole one. This decodes strictly.

import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";

export async function fetchCompressed(
  url: string,
  { headers: asked, signal }: RequestInit,
): Promise<Response> {
  const [{ get }, streams, zlib] = await Promise.all([
    url.startsWith("https:") ? import("node:https") : import("node:http"),
    import("node:stream"),
    import("node:zlib"),
  ]);
  const message = await new Promise<IncomingMessage>((resolve, reject) =>
    get(
      url,
      { signal: signal ?? undefined, headers: Object.fromEntries(new Headers(asked)) },
      resolve,
    ).on("error", reject),
  );
  const decoders = new Map([
    ["gzip", zlib.createGunzip],
    ["x-gzip", zlib.createGunzip],
    ["deflate", zlib.createInflate],
    ["br", zlib.createBrotliDecompress],
  ]);
  let body: Readable = message;
  for (const coding of (message.headers["content-encoding"] ?? "").split(",").reverse()) {
    // Any other coding is left as it is, and the reader says what the bytes appear to be.
    const decoder = decoders.get(coding.trim().toLowerCase())?.();
    if (decoder) body = streams.pipeline(body, decoder, () => undefined);
  }
  const { statusCode: status = 0 } = message;
  const headers = Object.entries(message.headers).map(([name, value]) => [name, String(value)]);
  if (status !== 200) body.destroy();
  return new Response(status === 200 ? (streams.Readable.toWeb(body) as ReadableStream) : null, {
    status,
    headers: headers as [string, string][],
  });
}
