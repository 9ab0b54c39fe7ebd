import { KEY_WORDS, Sorter } from "#internal";
import type { Job } from "../job.js";
import { drawing } from "./draws.js";
import type { Flow } from "./flow.js";

/** A uniform permutation: each record draws a key of 64 bits, low word first, and they are sorted by it. */
export async function shuffle(flow: Flow, seed: number, job: Job): Promise<Flow> {
  const draw = drawing({ seed }, job);
  const sorter = new Sorter(job);
  for await (const chunk of flow.chunks) {
    const words = draw(2 * chunk.length);
    for (let i = 0; i < chunk.length; i++) {
      chunk.keys[i * KEY_WORDS] = words[2 * i]!;
      chunk.keys[i * KEY_WORDS + 1] = words[2 * i + 1]!;
    }
    sorter.add(chunk);
  }
  return { chunks: sorter.sorted(), count: () => Promise.resolve(sorter.records) };
}
