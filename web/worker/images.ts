// Pixels, from files that the browser decodes and from raw bytes.

import type { Layout } from "../shared/model.js";

const METADATA_BYTES = 2 ** 17;

/** Boxes refer to the stored pixels, and no browser option reliably turns EXIF rotation off. */
function withoutExif(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const copy = bytes.slice();
  const head = new TextDecoder("latin1").decode(copy.subarray(0, METADATA_BYTES));
  // In JPEG and in PNG. With a letter changed, it is a block that decoders pass over.
  const at = head.search(/(?<=ÿá..E)xif\0|(?<=\0\0..e)XIf(II|MM)/s);
  if (at >= 0) copy[at] = "z".charCodeAt(0);
  return copy;
}

export function decodeImage(bytes: Uint8Array): Promise<ImageBitmap | undefined> {
  return createImageBitmap(new Blob([withoutExif(bytes)])).catch(() => undefined);
}

/** Undefined unless the layout is that of 8-bit grey, RGB or RGBA pixels. */
export async function imageOfPixels(
  bytes: Uint8Array,
  { dtype, shape }: Layout,
): Promise<ImageBitmap | undefined> {
  const [height = 0, width = 0, channels = 1] = shape;
  if (
    dtype !== "uint8" ||
    shape.length > 3 ||
    height <= 0 ||
    width <= 0 ||
    ![1, 3, 4].includes(channels)
  )
    return undefined;
  const image = new ImageData(width, height);
  const { data } = image;
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let c = 0; c < 3; c++) data[4 * pixel + c] = bytes[pixel * channels + (c % channels)]!;
    data[4 * pixel + 3] = channels === 4 ? bytes[4 * pixel + 3]! : 255;
  }
  return createImageBitmap(image).catch(() => undefined);
}

/** Takes over the image. */
export async function thumbnailOf(image: ImageBitmap, side: number): Promise<ImageBitmap> {
  const scale = side / Math.max(image.height, image.width);
  if (scale >= 1) return image;
  const thumbnail = await createImageBitmap(image, {
    resizeWidth: Math.ceil(image.width * scale),
    resizeHeight: Math.ceil(image.height * scale),
    resizeQuality: "medium",
  });
  image.close();
  return thumbnail;
}

/** Paints each pixel that is not black in the colour that `colourOf` gives for its value. */
export function tinted(
  mask: ImageBitmap,
  colourOf: (value: number) => readonly number[],
): Promise<ImageBitmap> {
  const context = new OffscreenCanvas(mask.width, mask.height).getContext("2d")!;
  context.drawImage(mask, 0, 0);
  const image = context.getImageData(0, 0, mask.width, mask.height);
  mask.close();
  const { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    const value = data[at]! + 3 * data[at + 1]! + 7 * data[at + 2]!;
    if (value > 0) data.set(colourOf(value), at);
    data[at + 3] = value > 0 ? 255 : 0;
  }
  return createImageBitmap(image);
}
