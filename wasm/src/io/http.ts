import { TensorwireError } from "../errors.js";
import { chunkStream, webChunks } from "./chunks.js";
import type { Input } from "./input.js";

export function urlInput(url: URL): Input {
  // A signed link keeps its secret in the query, which must not reach a log.
  const name = url.protocol.startsWith("http") ? url.origin + url.pathname : url.protocol;
  return {
    name,
    size: undefined,
    seekable: false,
    open() {
      const controller = new AbortController();
      let body: AsyncIterator<Uint8Array> | undefined;
      const request = async (): Promise<AsyncIterator<Uint8Array>> => {
        const response = await fetch(url, { signal: controller.signal });
        if (response.ok) return webChunks(response.body ?? new Blob().stream());
        throw new TensorwireError("IO", `the server answered ${response.status}`, { file: name });
      };
      const stream = chunkStream({ next: async () => (body ??= await request()).next() });
      return { ...stream, close: () => controller.abort() };
    },
  };
}
