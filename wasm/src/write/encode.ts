import { call } from "../engine/runtime.js";
import {
  type EncodeOptions,
  type ExampleInput,
  type SequenceExampleInput,
  TapeWriter,
} from "./tape.js";

/** Names are sorted, so equal Examples are equal bytes. */
export function encodeExample(example: ExampleInput, options: EncodeOptions = {}): Uint8Array {
  const tape = new TapeWriter(options);
  tape.addExample(example);
  return call((core) => core.encodeTape(tape.take()));
}

export function encodeSequenceExample(
  example: SequenceExampleInput,
  options: EncodeOptions = {},
): Uint8Array {
  const tape = new TapeWriter(options);
  tape.addSequenceExample(example);
  return call((core) => core.encodeTape(tape.take()));
}
