// The images and sounds of event logs, as records.

import { type Chunk, type Input, mediaBatches } from "#internal";
import { TensorwireError } from "tensorwire";
import type { Job } from "../job.js";
import type { Plan } from "../plan.js";
import { spilledInput } from "../spilled.js";

export function loggedMedia(logs: readonly Input[], { options }: Plan, job: Job): Input {
  async function* chunks(): AsyncGenerator<Pick<Chunk, "frames" | "offsets">> {
    let count = 0;
    for await (const { length, values, offsets } of mediaBatches(logs, {
      ...options,
      onWarning: job.warn,
    })) {
      count += length;
      if (length > 0) yield { frames: values as Uint8Array, offsets };
    }
    if (count === 0)
      throw new TensorwireError(
        "MISMATCH",
        "the logs have no images or sounds; cat --message Event shows what they hold",
      );
  }
  return spilledInput("the logs", chunks, true, { texts: ["run", "tag"] });
}
