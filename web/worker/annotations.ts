// Boxes, labels and masks, as they are drawn.

import type { Example } from "tensorwire";
import { colourOfName, objectColour } from "../shared/colours.js";
import { bytesText } from "../shared/format.js";
import type { Annotations, Box } from "../shared/model.js";
import { decodeImage, tinted } from "./images.js";
import { type Decoded, numbersOf } from "./record.js";

const EDGES = ["xmin", "ymin", "xmax", "ymax"] as const;
const MASKS = "image/object/mask";
const SEGMENTATION = "image/segmentation/class/encoded";
const MOST_DRAWN = 200;

export const isMask = (name: string): boolean => name === MASKS || name === SEGMENTATION;

function stringsOf(features: Example, name: string): Uint8Array[] {
  const values = features[name];
  return Array.isArray(values) ? values : [];
}

/** Under the Object Detection API's names, or as TFDS has them: ymin, xmin, ymax and xmax in a row. */
function cornersOf({ features }: Decoded): number[][] {
  const flat = numbersOf(features["objects/bbox"]);
  if (flat.length > 0) return [1, 0, 3, 2].map((edge) => flat.filter((_, i) => i % 4 === edge));
  return EDGES.map((edge) => numbersOf(features[`image/object/bbox/${edge}`]));
}

/** As they are stored, in fractions of the image, even where that puts them outside it. */
export function boxesOf(record: Decoded): Box[] {
  const { features, badBoxes, declared } = record;
  const edges = cornersOf(record);
  const labels = numbersOf(features["image/object/class/label"] ?? features["objects/label"]);
  const texts = stringsOf(features, "image/object/class/text").map(bytesText);
  const classes = declared.get("objects/label")?.classes ?? [];
  const length = Math.min(...edges.map((values) => values.length), MOST_DRAWN);
  return Array.from({ length }, (_, i) => {
    const corners = edges.map((values) => values[i]!);
    const [xmin, ymin, xmax, ymax] = corners as [number, number, number, number];
    const label = texts[i] || (classes[labels[i]!] ?? String(labels[i] ?? ""));
    return {
      xmin: Math.min(xmin, xmax),
      xmax: Math.max(xmin, xmax),
      ymin: Math.min(ymin, ymax),
      ymax: Math.max(ymin, ymax),
      label,
      colour: Math.abs(labels[i] ?? colourOfName(label)),
      bad: badBoxes.includes(i),
    };
  });
}

export async function annotationsOf(features: Example, boxes: Box[]): Promise<Annotations> {
  const masks: ImageBitmap[] = [];
  for (const name of [SEGMENTATION, MASKS]) {
    for (const [object, bytes] of stringsOf(features, name).slice(0, MOST_DRAWN).entries()) {
      const mask = await decodeImage(bytes);
      if (mask)
        masks.push(
          await tinted(mask, (value) =>
            objectColour(name === MASKS ? (boxes[object]?.colour ?? object) : value),
          ),
        );
    }
  }
  return { boxes, masks };
}
