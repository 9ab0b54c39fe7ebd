import { type Chunk, type Input, recordsInput, type RecordSource } from "#internal";

/** Records that a step has made, as the input of an export. `known` is what an import knew of them. */
export const spilledInput = (
  name: string | undefined,
  chunks: () => AsyncIterable<Pick<Chunk, "frames" | "offsets">>,
  once: boolean,
  known?: Partial<RecordSource>,
): Input =>
  recordsInput(
    { name, size: undefined, once },
    {
      ...known,
      names: [],
      hasOtherNames: true,
      async *blocks() {
        for await (const { frames, offsets } of chunks()) yield { file: 0, frames, offsets };
      },
    },
  );
