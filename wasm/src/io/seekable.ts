import type { Input } from "../types/io.js";
import { blobInput } from "./chunks.js";
import { chunksOf, type Patience } from "./input.js";

/** The input itself if it can be read in ranges, and otherwise a copy in memory. */
export async function makeSeekable(input: Input, patience: Patience): Promise<Input> {
  await input.probe?.(patience.maxRetries, patience.signal);
  if (input.seekable) return input;
  const parts: Blob[] = [];
  for await (const chunk of chunksOf(input, patience)) parts.push(new Blob([chunk]));
  const { listed } = input;
  return { ...blobInput(new Blob(parts), input.name), ...(listed && { listed }) };
}
