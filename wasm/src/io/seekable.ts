import type { Input } from "../base/types/io.js";
import { blobInput } from "./chunks.js";
import { chunksOf, type RetryOptions } from "./input.js";

/** The input itself if it can be read in ranges, and otherwise a copy in memory. */
export async function makeSeekable(input: Input, retry: RetryOptions): Promise<Input> {
  await input.probe?.(retry.maxRetries, retry.signal);
  if (input.seekable) return input;
  const parts: Blob[] = [];
  for await (const chunk of chunksOf(input, retry)) parts.push(new Blob([chunk]));
  const { listed } = input;
  return { ...blobInput(new Blob(parts), input.name), ...(listed && { listed }) };
}
