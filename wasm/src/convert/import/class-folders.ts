// Images or sounds with no metadata: each is a record, and its folder is its class.

import { closeSync, openSync, readSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { allows, isCompanionName, type Media, plural, relativeNames } from "#internal";
import { encodeExample } from "tensorwire";
import { mediaOf, mediaTypeOf } from "../folder-layout.js";
import { classify } from "./classes.js";
import { badInput, type Context, type File } from "./common.js";
import { noteSkipped, OUTSIDE_LINK, readMedia, realFolder } from "./media.js";

const CLASSES_IN_NOTE = 20;
const HEAD_BYTES = 4096;

/** By its extension, or else by its first bytes. */
function typeOf({ name }: File): Media["type"] | undefined {
  if (mediaTypeOf(name) ?? isCompanionName(name)) return mediaTypeOf(name);
  const head = new Uint8Array(HEAD_BYTES);
  try {
    const descriptor = openSync(name, "r");
    const size = readSync(descriptor, head);
    closeSync(descriptor);
    return mediaOf(head.subarray(0, size))?.type;
  } catch (error) {
    throw badInput(name, undefined, error);
  }
}

function describeClasses(classes: string[]): string {
  const shown = classes.slice(0, CLASSES_IN_NOTE).map((name, i) => `${i} ${name}`);
  const rest = classes.length > shown.length ? `, … ${classes.length - 1} ${classes.at(-1)}` : "";
  return `the classes are numbered ${shown.join(", ")}${rest}`;
}

export function* inClassFolders(files: File[], context: Context): Generator<Uint8Array> {
  const { job, options } = context;
  const names = relativeNames(files.map(({ input }) => input));
  const all = files.map((file, i) => ({ file, type: typeOf(file), parts: names[i]! }));
  const media = all.filter(({ type }) => type);
  if (media.length === 0)
    throw badInput(
      files[0]!.input.listed?.root ?? files[0]!.name,
      undefined,
      "it has no images or sounds, and no metadata.csv or metadata.jsonl",
    );
  const others = all.flatMap(({ file, type }) => (type ? [] : file));
  noteSkipped(others, "with no image or sound", context);
  const root = resolve(files[0]!.name, ...names[0]!.map(() => ".."));
  const folders = media.map(({ parts }) => parts.slice(0, -1));
  const { labels, classes } = classify(folders, root, options);
  const numbers = new Map(classes.map((name, i) => [name, i]));
  if (classes.length > 0) job.note(describeClasses((job.classes = classes)));
  const loose = media.filter((_, i) => classes.length > 0 && labels[i] === undefined);
  if (loose.length > 0) {
    const message = `${plural(loose.length, "file")} outside the class folders, such as ${loose[0]!.file.name}, will have no label`;
    job.warn({ code: "VALUES", message, files: [] });
  }
  const inside = allows(options, "outside-links") ? "" : realFolder(root);
  for (const [i, { file, type, parts }] of media.entries()) {
    let record;
    try {
      const bytes = readMedia(file.name, context);
      // Class folders are often made of links. But a link named cat.png must not bring in a private key.
      if (!realpathSync.native(file.name).startsWith(inside) && !mediaOf(bytes))
        throw new Error(OUTSIDE_LINK);
      const example = {
        [type!]: bytes,
        file_name: parts.join("/"),
        label: numbers.get(labels[i]!),
        "label/text": labels[i],
      };
      record = encodeExample(example, context.rules.limits);
    } catch (error) {
      throw badInput(file.name, undefined, error);
    }
    yield record;
  }
}
