import { call } from "../engine/runtime.js";
import {
  type EncodeOptions,
  type ExampleInput,
  type FeatureInput,
  type SequenceExampleInput,
  TapeWriter,
} from "./tape.js";

/** An interface has no index signature, so it is not a `Record`, though each of its members may fit one. */
type Members<T, Value> = object & { readonly [Name in keyof T]: Value | undefined };

/** Names are sorted, so equal Examples are equal bytes. */
export function encodeExample<T extends Members<T, FeatureInput>>(
  example: T,
  options?: EncodeOptions,
): Uint8Array;
export function encodeExample(example: ExampleInput, options?: EncodeOptions): Uint8Array;
export function encodeExample(example: ExampleInput, options: EncodeOptions = {}): Uint8Array {
  const tape = new TapeWriter(options);
  tape.addExample(example);
  return call((core) => core.encodeTape(tape.take()));
}

export function encodeSequenceExample<
  Context extends Members<Context, FeatureInput>,
  Lists extends Members<Lists, readonly FeatureInput[]>,
>(
  example: { context?: Context | undefined; featureLists?: Lists | undefined },
  options?: EncodeOptions,
): Uint8Array;
export function encodeSequenceExample(
  example: SequenceExampleInput,
  options?: EncodeOptions,
): Uint8Array;
export function encodeSequenceExample(
  example: SequenceExampleInput,
  options: EncodeOptions = {},
): Uint8Array {
  const tape = new TapeWriter(options);
  tape.addSequenceExample(example);
  return call((core) => core.encodeTape(tape.take()));
}
