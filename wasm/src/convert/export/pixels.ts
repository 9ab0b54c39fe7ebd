// For a folder of images: each raw array of pixels becomes a PNG file's bytes, in a temporary copy of the records.

import {
  type CoreDeclared,
  coreLimits,
  type Input,
  Spill,
  tensorsIn,
  asSource,
  call,
  KEY_WORDS,
} from "#internal";
import { encode } from "fast-png";
import {
  decodeSequenceExample,
  encodeExample,
  encodeSequenceExample,
  readRecords,
  type StoredTensor,
  type Tensor,
} from "tensorwire";
import type { Job } from "../job.js";
import { spilledInput } from "../spilled.js";
import type { ExportOptions } from "./common.js";

const BLOCK_BYTES = 2 ** 20;

/** Height, width and perhaps channels. The channels are first only where they cannot be last. */
function pngOf({ dtype, shape, values }: Tensor): Uint8Array | undefined {
  const isChannels = (size = 1): boolean => size === 1 || size === 3 || size === 4;
  if ((dtype !== "uint8" && dtype !== "uint16") || shape.length < 2 || shape.length > 3)
    return undefined;
  const areFirst = !isChannels(shape[2]);
  const [height, width, channels = 1] = areFirst ? [...shape.slice(1), shape[0]!] : shape;
  if (!isChannels(channels) || values.length === 0) return undefined;
  const plane = height! * width!;
  const data = areFirst
    ? values.map((_, i) => values[(i % channels) * plane + Math.floor(i / channels)]!)
    : values;
  return encode({
    width: width!,
    height: height!,
    channels,
    depth: dtype === "uint8" ? 8 : 16,
    data,
  });
}

function withImages(record: Uint8Array, tensors: StoredTensor[]): Uint8Array {
  const { context, featureLists } = decodeSequenceExample(record);
  for (const { features, dense, dtypeGuessed, invalid, inFeatureLists } of tensors) {
    const isKnown = !invalid && dense.length > 0 && !(dtypeGuessed && dense[0]!.dtype !== "uint8");
    const images = isKnown ? dense.flatMap((tensor) => pngOf(tensor) ?? []) : [];
    if (images.length === 0 || images.length < dense.length) continue;
    if (inFeatureLists) featureLists[features[0]!] = images.map((image) => [image]);
    else context[features[0]!] = images;
  }
  return Object.keys(featureLists).length > 0
    ? encodeSequenceExample({ context, featureLists })
    : encodeExample(context);
}

/** `options` choose the records, and so are not for the input that this returns. */
export async function withPngs(
  inputs: readonly Input[],
  declared: readonly CoreDeclared[],
  options: ExportOptions,
  job: Job,
): Promise<Input> {
  const spill = new Spill(job);
  let [frames, offsets] = [[] as Uint8Array[], [0]];
  const flush = (): void => {
    const { length } = frames;
    const keys = new Uint32Array(length * KEY_WORDS);
    if (length > 0)
      spill.add({ length, frames: Buffer.concat(frames), offsets: Int32Array.from(offsets), keys });
    [frames, offsets] = [[], [0]];
  };
  for await (const record of readRecords(asSource(inputs), { ...options, threads: 1 })) {
    const tensors = tensorsIn(record, declared, coreLimits(options));
    frames.push(call((core) => core.frameOf(withImages(record, tensors))));
    offsets.push(offsets.at(-1)! + frames.at(-1)!.length);
    if (offsets.at(-1)! >= BLOCK_BYTES) flush();
  }
  flush();
  return spilledInput(inputs[0]?.name, () => spill.read(0), false, inputs[0]?.records?.source);
}
