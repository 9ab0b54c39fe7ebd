// Takes the blocks of inputs whose records are made, not read. One pass of a source serves all its
// files, so that its threads can run ahead from one into the next.

import type { Input, RecordBlock, RecordSource } from "../../base/types/io.js";

export class RecordFeed {
  private pass: { source: RecordSource; blocks: AsyncGenerator<RecordBlock> } | undefined;
  private ahead: RecordBlock | undefined;

  constructor(private readonly inputs: readonly Input[]) {}

  /** The next block of the input at that position. Undefined at its end. */
  async next(position: number): Promise<RecordBlock | undefined> {
    const { source, file } = this.inputs[position]!.records!;
    if (this.pass?.source !== source) {
      await this.close();
      const files = this.inputs
        .slice(position)
        .flatMap(({ records }) => (records?.source === source ? records.file : []));
      this.pass = { source, blocks: source.blocks(files) };
    }
    const block = (this.ahead ??= (await this.pass.blocks.next()).value as RecordBlock | undefined);
    if (block?.file !== file) return undefined;
    this.ahead = undefined;
    return block;
  }

  async close(): Promise<void> {
    const { pass } = this;
    this.pass = this.ahead = undefined;
    await pass?.blocks.return(undefined);
  }
}

/** An input whose records are the source's file of that number. */
export function recordsInput(
  about: Pick<Input, "name" | "size" | "once" | "identity">,
  source: RecordSource,
  file = 0,
): Input {
  const open = (): never => {
    throw new TypeError("it has records, and no bytes");
  };
  return { ...about, seekable: false, records: { source, file }, open };
}
