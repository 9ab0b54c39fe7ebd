// COCO's boxes and their images, under the names of TensorFlow's Object Detection API.

import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { asSource, decodeText, invalid, KINDS, plainRules, plural, recordsInput } from "#internal";
import { encodeExample, type ExampleInput, readExamples } from "tensorwire";
import { mediaOf } from "../folder-layout.js";
import { badInput, type Context, type File, type Importer } from "./common.js";
import { importJson } from "./json.js";
import { MediaFolder, sourceOfRecords } from "./media.js";

interface Box {
  /** In pixels: left, top, width and height. */
  sides: [number, number, number, number];
  category: Category;
  isCrowd: boolean;
  area: number;
}

interface Category {
  id: bigint;
  name: string;
}

interface Image {
  id: string;
  fileName: string;
  width: number;
  height: number;
  boxes: Box[];
}

/** Visits each item of one of the file's arrays, with its values as text, so that none is rounded. */
async function forEachItem<Name extends string>(
  file: File,
  member: string,
  names: Name[],
  context: Context,
  visit: (one: (name: Name) => string, all: (name: Name) => string[]) => void,
): Promise<void> {
  const options = { encoding: context.options.encoding, format: "json" } as const;
  const cast = names.map((name) => ({ name, kind: KINDS.indexOf("bytes") }));
  const rules = { ...plainRules(context.options), keep: names, cast };
  const source = await importJson(
    [{ ...file, folders: [] }],
    { ...context, options, rules, mayGuess: undefined },
    member,
  );
  let index = 0;
  for await (const item of readExamples(
    asSource([recordsInput({ name: file.name, size: undefined }, source)]),
  )) {
    // Some tools write the id 7 as 7.0.
    const all = (name: Name): string[] =>
      ((item[name] ?? []) as Uint8Array[])
        .map(decodeText)
        .map((text) => (/id$|^iscrowd$/.test(name) ? text.replace(/^(-?\d+)\.0+$/, "$1") : text));
    const one = (name: Name): string => {
      const [value] = all(name);
      if (value === undefined) throw new Error(`it has no "${name}"`);
      return value;
    };
    try {
      visit(one, all);
    } catch (error) {
      throw badInput(file.name, `${member}[${index}]`, error);
    }
    index++;
  }
}

function addOnce<T>(map: Map<string, T>, id: string, item: T): void {
  if (map.size === map.set(id, item).size) throw new Error(`the id ${id} is there twice`);
}

async function readImages(file: File, context: Context): Promise<Image[]> {
  const [categories, images] = [new Map<string, Category>(), new Map<string, Image>()];
  await forEachItem(file, "images", ["id", "file_name", "width", "height"], context, (one, all) => {
    const [width, height] = [Number(all("width")[0] ?? 0), Number(all("height")[0] ?? 0)];
    if (![width, height].every((side) => Number.isInteger(side) && side >= 0))
      throw new Error("its width and height must be whole numbers");
    addOnce(images, one("id"), {
      id: one("id"),
      fileName: one("file_name"),
      width,
      height,
      boxes: [],
    });
  });
  if (images.size === 0)
    throw badInput(
      file.name,
      undefined,
      'it has no "images", so it is not a COCO file of annotations',
    );
  await forEachItem(file, "categories", ["id", "name"], context, (one) => {
    if (!/^-?\d{1,18}$/.test(one("id")))
      throw new Error(`its id must be an integer, not ${JSON.stringify(one("id"))}`);
    addOnce(categories, one("id"), { id: BigInt(one("id")), name: one("name") });
  });
  await forEachItem(
    file,
    "annotations",
    ["image_id", "category_id", "bbox", "iscrowd", "area"],
    context,
    (one, all) => {
      const sides = all("bbox").map(Number) as Box["sides"];
      if (sides.length !== 4 || !sides.every(Number.isFinite))
        throw new Error('its "bbox" must be four numbers: x, y, width and height');
      const [image, category] = [images.get(one("image_id")), categories.get(one("category_id"))];
      if (!image) throw new Error(`no image has its image_id, ${one("image_id")}`);
      if (!category) throw new Error(`no category has its category_id, ${one("category_id")}`);
      const isCrowd = ["1", "true"].includes(all("iscrowd")[0] ?? "0");
      image.boxes.push({
        sides,
        category,
        isCrowd,
        area: Number(all("area")[0] ?? sides[2] * sides[3]),
      });
    },
  );
  return [...images.values()];
}

/** For each thing that was not as it should be: how often, and the first file. */
type Faults = Map<"clipped" | "empty" | "size", { count: number; fileName: string }>;

/** Boxes fit an image that was scaled after it was annotated, but not one that was turned or cropped. */
function checkShape(name: string, said: [number, number], found: [number, number]): void {
  const isScaled = ([width, height]: [number, number]): boolean =>
    Math.abs(width * found[1] - height * found[0]) <= Math.max(width, height);
  if (isScaled(said)) return;
  const sizes = `${JSON.stringify(name)} is stored as ${found.join(" × ")}, and annotated as ${said.join(" × ")}`;
  throw new Error(
    isScaled([said[1], said[0]])
      ? `${sizes}: it has an EXIF rotation, which TensorFlow does not apply; turn the pixels first, as with mogrify -auto-orient`
      : `${sizes}, so its boxes may be misplaced; correct its width and height, or use the images that were annotated`,
  );
}

function toExample(image: Image, bytes: Uint8Array, faults: Faults): ExampleInput {
  const { id, fileName } = image;
  const note = (fault: Parameters<Faults["get"]>[0]): unknown =>
    faults.set(fault, {
      fileName,
      ...faults.get(fault),
      count: (faults.get(fault)?.count ?? 0) + 1,
    });
  const header = mediaOf(bytes);
  if (header?.type !== "image") throw new Error(`${JSON.stringify(fileName)} is not an image`);
  const [width, height] = [image.width || header.width, image.height || header.height];
  if (!width || !height) throw new Error(`${JSON.stringify(fileName)} has no width or no height`);
  const stored: [number, number] =
    header.width > 0 ? [header.width, header.height] : [width, height];
  if (width !== stored[0] || height !== stored[1]) {
    checkShape(fileName, [width, height], stored);
    note("size");
  }
  const areaScale = (stored[0] * stored[1]) / (width * height);

  const boxes = image.boxes.flatMap((box) => {
    const [x, y, w, h] = box.sides;
    const exact = [x / width, y / height, (x + w) / width, (y + h) / height].map(Math.fround);
    const corners = exact.map((value) => Math.min(Math.max(value, 0), 1));
    const hasArea = corners[0]! < corners[2]! && corners[1]! < corners[3]!;
    if (!hasArea || corners.some((value, i) => value !== exact[i]))
      note(hasArea ? "clipped" : "empty");
    return hasArea ? [{ ...box, corners }] : [];
  });
  const corner = (i: number): Float32Array =>
    Float32Array.from(boxes, ({ corners }) => corners[i]!);
  return {
    "image/encoded": bytes,
    "image/format": header.format,
    "image/filename": fileName,
    "image/source_id": id,
    "image/key/sha256": createHash("sha256").update(bytes).digest("hex"),
    "image/width": stored[0],
    "image/height": stored[1],
    "image/object/bbox/xmin": corner(0),
    "image/object/bbox/ymin": corner(1),
    "image/object/bbox/xmax": corner(2),
    "image/object/bbox/ymax": corner(3),
    "image/object/class/label": BigInt64Array.from(boxes, ({ category }) => category.id),
    "image/object/class/text": boxes.map(({ category }) => category.name),
    "image/object/is_crowd": BigInt64Array.from(boxes, ({ isCrowd }) => BigInt(isCrowd)),
    "image/object/area": Float32Array.from(boxes, ({ area }) => area * areaScale),
  };
}

const FAULTS = {
  clipped: "boxes that reach outside their image were cut at its edge",
  empty: "boxes with no area inside their image were left out",
  size: "images have been scaled since they were annotated, and their boxes are scaled with them",
};

async function* records(files: File[], context: Context): AsyncGenerator<Uint8Array> {
  for (const file of files) {
    const given = context.options.images ?? (file.input.path && dirname(file.input.path));
    if (!given) throw invalid("--images must name the folder of the images", { file: file.name });
    const folder = new MediaFolder(given, context);
    const faults: Faults = new Map();
    const encode = (image: Image, index: number): Uint8Array => {
      try {
        const example = toExample(image, folder.read(image.fileName), faults);
        return encodeExample(example, {
          ...context.rules.limits,
          kinds: { "image/object/class/text": "bytes" },
        });
      } catch (error) {
        const { message } = error as Error;
        const isElsewhere = !context.options.images && folder.used.size === 0;
        throw badInput(
          file.name,
          `images[${index}]`,
          isElsewhere ? `${message}; --images names the folder of the images` : error,
        );
      }
    };
    try {
      for (const [index, image] of (await readImages(file, context)).entries())
        yield encode(image, index);
    } finally {
      // Also where a limit ends the import early.
      for (const [fault, { count, fileName }] of faults) {
        const message = `${file.name}: ${FAULTS[fault]}: ${plural(count, "case")}, the first in ${JSON.stringify(fileName)}`;
        context.job.warn({ code: "VALUES", message, files: [file.name] });
      }
    }
  }
}

export const importCoco: Importer = (files, context) =>
  Promise.resolve(sourceOfRecords(() => records(files, context)));
