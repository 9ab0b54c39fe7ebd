// What a bytes value holds, going by its content and never by its name.

import { filetypeinfo } from "magic-bytes.js";
import { type DType, type Example, protobufFields } from "tensorwire";
import { asText, shapeText, size } from "../shared/format.js";
import type { Content, Layout } from "../shared/model.js";
import { decodeImage, imageOfPixels } from "./images.js";
import { fromBase64 } from "./loose-bytes.js";
import { sibling } from "./record.js";

const SHORTEST_MEDIA = 24;
const SHORTEST_BASE64 = 64;
const DTYPE_BY_SIZE: Record<number, DType> = {
  1: "uint8",
  2: "float16",
  4: "float32",
  8: "float64",
};

function mediaType(bytes: Uint8Array): { mime: string; name: string } | undefined {
  if (bytes.length < SHORTEST_MEDIA) return undefined;
  const found = filetypeinfo(bytes.subarray(0, 64)).find(({ mime }) =>
    /^(image\/(png|jpeg|gif|webp|bmp|avif|tiff)|audio\/.*)$/.test(mime ?? ""),
  );
  return found && { mime: found.mime!, name: found.typename.toUpperCase().replace("JPG", "JPEG") };
}

/** The dtype and shape that the value's siblings and its size agree on. */
function guessLayout(length: number, name: string, features: Example): Layout | undefined {
  const near = (...words: string[]): number[] => sibling(features, name, ...words);
  const sides = [...near("height", "rows"), ...near("width", "cols")];
  const shapes = [near("shape"), [...sides, ...near("depth", "channels")], [...sides, 3]];
  for (const shape of shapes.filter((sizes, i) =>
    i === 0 ? sizes.length > 0 : sides.length === 2,
  )) {
    const dtype = DTYPE_BY_SIZE[length / shape.reduce((a, b) => a * b)];
    if (dtype && shape.every((side) => Number.isInteger(side) && side > 0)) return { dtype, shape };
  }
  return undefined;
}

async function mediaIn(
  bytes: Uint8Array,
  name: string,
  features: Example,
  isText: boolean,
): Promise<Content | undefined> {
  const media = isText ? undefined : mediaType(bytes);
  if (media?.mime.startsWith("image")) {
    const image = await decodeImage(bytes);
    if (image)
      return {
        type: "image",
        image,
        bytes,
        label: `${media.name} ${image.width} × ${image.height}`,
      };
    if (media.name !== "BMP")
      return { type: "bytes", bytes, label: `${media.name} that this browser cannot decode` };
  }
  const layout = guessLayout(bytes.length, name, features);
  const image = layout && !isText && (await imageOfPixels(bytes, layout));
  if (image)
    return { type: "image", image, layout, bytes, label: `pixels ${shapeText(layout.shape)}` };
  if (layout && !isText)
    return { type: "bytes", layout, bytes, label: `${layout.dtype}? ${shapeText(layout.shape)}` };
  if (!media?.mime.startsWith("audio")) return undefined;
  const audio = new Blob([bytes as Uint8Array<ArrayBuffer>], { type: media.mime });
  return { type: "audio", audio, bytes, label: `${media.name} audio` };
}

/** `features` are the value's siblings, which may give raw bytes a shape. */
export async function contentOf(
  bytes: Uint8Array,
  name: string,
  features: Example,
): Promise<Content> {
  const text = asText(bytes);
  const isBase64 = text !== undefined && text.length >= SHORTEST_BASE64 && !/[^\w+/=-]/.test(text);
  const inner = isBase64 && fromBase64(text);
  const media = await mediaIn(inner || bytes, name, features, !inner && text !== undefined);
  if (media && !inner) return { ...media, label: `${media.label} · ${size(bytes.length)}` };
  if (media && media.type !== "bytes") return { ...media, label: `${media.label} · base64` };

  // The tag of a delimited first field is a line feed, so a message may pass for text.
  const mayBeMessage = bytes.length > 0 && (text === undefined || text.startsWith("\n"));
  if (mayBeMessage && protobufFields(bytes))
    return { type: "protobuf", bytes, label: `protobuf · ${size(bytes.length)}` };
  if (text !== undefined)
    return { type: "text", text, bytes, label: `text · ${size(bytes.length)}` };
  return { type: "bytes", bytes, label: size(bytes.length) };
}

/** Samples between -1 and 1 as a WAV file of one channel of floats. */
export function soundOf(samples: Float32Array, rate: number): Blob {
  const words = (...values: number[]): Uint32Array<ArrayBuffer> => Uint32Array.of(...values);
  const format = words(16, 0x1_0003, rate, rate * 4, 0x20_0004);
  const length = samples.byteLength;
  const parts = [
    "RIFF",
    words(36 + length),
    "WAVEfmt ",
    format,
    "data",
    words(length),
    samples.slice(),
  ];
  return new Blob(parts, { type: "audio/wav" });
}
