// What a bytes value holds, going by its content and never by its name.

import { anyBase64, declaredBytes, unnamedValue } from "../inspect/index.js";
import { filetypeinfo } from "magic-bytes.js";
import { encodeExample, type Example, type Feature, findTensors, protobufFields } from "tensorwire";
import { asText, shapeText, size } from "../shared/format.js";
import type { Content, Layout } from "../shared/model.js";
import { decodeImage, imageOfPixels } from "./images.js";
import { type Decoded, LIMITS } from "./record.js";

const SHORTEST_MEDIA = 24;
const SHORTEST_BASE64 = 64;

function mediaType(bytes: Uint8Array): { mime: string; name: string } | undefined {
  if (bytes.length < SHORTEST_MEDIA) return undefined;
  const found = filetypeinfo(bytes.subarray(0, 64)).find(({ mime }) =>
    /^(image\/(png|jpeg|gif|webp|bmp|avif|tiff)|audio\/.*)$/.test(mime ?? ""),
  );
  return found && { mime: found.mime!, name: found.typename.toUpperCase().replace("JPG", "JPEG") };
}

/** The core's reading of the value, from the small features around it. */
function layoutOf(bytes: Uint8Array, name: string, features: Example): Layout | undefined {
  const isSmall = (values: Feature): boolean =>
    values !== null &&
    values.length > 0 &&
    values.length <= 64 &&
    !(Array.isArray(values) && values.some((value) => value.length > 64));
  const siblings = Object.entries(features).filter(([, values]) => isSmall(values));
  const record = encodeExample(Object.fromEntries([...siblings, [name, [bytes]]]));
  const [tensor] =
    findTensors(record, LIMITS).find((one) => one.form === "raw" && one.features[0] === name)
      ?.dense ?? [];
  return tensor && { dtype: tensor.dtype, shape: tensor.shape };
}

/** Undefined unless the bytes are an image, a sound or a raw array. */
async function mediaIn(
  bytes: Uint8Array,
  findLayout: () => Layout | undefined,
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
  const layout = isText ? undefined : findLayout();
  const image = layout && (await imageOfPixels(bytes, layout));
  if (image)
    return { type: "image", image, layout, bytes, label: `pixels ${shapeText(layout.shape)}` };
  if (layout)
    return { type: "bytes", layout, bytes, label: `${layout.dtype}? ${shapeText(layout.shape)}` };
  if (!media?.mime.startsWith("audio")) return undefined;
  const audio = new Blob([bytes as Uint8Array<ArrayBuffer>], { type: media.mime });
  return { type: "audio", audio, bytes, label: `${media.name} audio` };
}

/** The record, if the value has one, may give raw bytes a shape. */
export async function contentOf(bytes: Uint8Array, name = "", record?: Decoded): Promise<Content> {
  const declared = record?.declared.get(name);
  if (declared?.encoding) {
    const elements = await declaredBytes(bytes, declared);
    const content = (await mediaIn(elements, () => declared, false))!;
    return { ...content, label: `${content.label.replace("?", "")} · ${size(bytes.length)}` };
  }
  const text = asText(bytes);
  const isBase64 = text !== undefined && text.length >= SHORTEST_BASE64 && !/[^\w+/=-]/.test(text);
  const inner = isBase64 && anyBase64(text);
  const media = await mediaIn(
    inner || bytes,
    () => record && layoutOf(inner || bytes, name, record.features),
    !inner && text !== undefined,
  );
  const isMedia = media?.type !== "bytes" && !(media && "layout" in media);
  if (media && !inner)
    return { ...media, isMedia, label: `${media.label} · ${size(bytes.length)}` };
  if (media && media.type !== "bytes") return { ...media, label: `${media.label} · base64` };

  // The tag of a delimited first field is a line feed, so a message may pass for text.
  const mayBeMessage = bytes.length > 0 && (text === undefined || text.startsWith("\n"));
  if (mayBeMessage && protobufFields(bytes))
    return {
      type: "protobuf",
      value: await unnamedValue(bytes),
      bytes,
      label: `protobuf · ${size(bytes.length)}`,
    };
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
