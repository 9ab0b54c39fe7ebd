// Which class each file of a folder of media has, and the number of each class.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { invalid, ioError, isHidden, namesIn } from "#internal";
import { mediaTypeOf } from "../folder-layout.js";
import type { ConvertOptions } from "../types.js";

/** As in `train`, `val2017` and `seg_test`. */
const SPLIT_FOLDER =
  /(^|[-_. ])(train(ing)?|val(id(ation)?)?|dev|test(ing)?|eval(uation)?)([-_. ]?(set|data|images|\d+))?$/i;
/** As in `n01/images/a.png`. */
const MEDIA_FOLDER = /^(images?|imgs?|jpegimages|audios?|wavs?|clips)$/i;

/** Each is the folders between the named one and a file. */
type Paths = readonly (readonly string[])[];

/** What comes before the split's word, such as `seg_`. Undefined if the name is no split's. */
function dataSetOf(folder: string): string | undefined {
  const found = SPLIT_FOLDER.exec(folder);
  return found ? folder.slice(0, found.index).toLowerCase() : undefined;
}

export function isFolderOfSplits(paths: Paths): boolean {
  // Classes may well be called "train", or "freight_train" and "night_train".
  const dataSets = new Set(
    paths.flatMap(([first]) => (first === undefined ? [] : [dataSetOf(first)])),
  );
  return dataSets.size <= 1 && !dataSets.has(undefined);
}

/** Without the folders that say a file's split or its type, which are no classes. */
function classFolders(paths: Paths): Paths {
  const hasSplits = isFolderOfSplits(paths);
  const splitOf = (path: readonly string[]): string | undefined => (hasSplits ? path[0] : "");
  const withClassLast = new Set(
    paths.filter((path) => !MEDIA_FOLDER.test(path.at(-1) ?? "images")).map(splitOf),
  );
  return paths.map((path) =>
    path.slice(hasSplits ? 1 : 0, withClassLast.has(splitOf(path)) ? undefined : -1),
  );
}

/** The innermost folder, unless its name is also used elsewhere: then a folder above it may be the class. */
function labelsOf(paths: Paths, root: string): (string | undefined)[] {
  const places = new Map<string, string>();
  return classFolders(paths).map((folders) => {
    const [label, place] = [folders.at(-1), folders.join("/")];
    if (label === undefined) return label;
    if ((places.get(label) ?? place) !== place)
      throw invalid(
        `${places.get(label)} and ${place} may be one class or two; name the folders that are classes with --classes`,
        { file: root },
      );
    places.set(label, place);
    return label;
  });
}

function foldersWithMedia(folder: string, path: string[] = [], depth = 16): string[][] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !isHidden(name, "all"),
  );
  const inner = entries
    .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && !mediaTypeOf(entry.name)))
    .filter(({ name }) => depth > 0 && isFolder(join(folder, name)))
    .flatMap(({ name }) => foldersWithMedia(join(folder, name), [...path, name], depth - 1));
  return entries.some(({ name }) => mediaTypeOf(name)) ? [path, ...inner] : inner;
}

const isFolder = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** If `root` is one split, such as pets/val or pets/val/images, the classes of the splits beside it. */
function classesBeside(root: string, own: ReadonlySet<string>): string[] {
  const split = MEDIA_FOLDER.test(basename(root)) ? dirname(root) : root;
  const dataSet = dataSetOf(basename(split));
  if (dataSet === undefined) return [];
  try {
    return (
      readdirSync(dirname(split))
        .filter((name) => name !== basename(split) && dataSetOf(name) === dataSet)
        .map((name) => join(dirname(split), name))
        .filter(isFolder)
        .map((other) => classFolders(foldersWithMedia(other)).flatMap((path) => path.slice(-1)))
        // A split that is one folder of another name, such as test/unknown, has no labels.
        .filter((classes) => classes.length > 1 || own.has(classes[0]!))
        .flat()
    );
  } catch (cause) {
    const { reason } = ioError(cause, undefined);
    throw invalid(
      `the splits beside it share its classes, but cannot be listed (${reason}); name the classes with --classes`,
      { file: root },
    );
  }
}

/** From a list, from text with commas, or from a file with a name on each line. */
function givenClasses({ classes }: ConvertOptions): string[] | undefined {
  const isFile = typeof classes === "string" && existsSync(classes) && !isFolder(classes);
  const names = isFile
    ? new TextDecoder()
        .decode(readFileSync(classes))
        .split(/\r?\n/)
        .filter((line) => line.trim())
    : namesIn(classes, "classes");
  const trimmed = names?.map((name) => name.trim());
  const twice = trimmed?.find((name, i) => trimmed.indexOf(name) < i);
  if (twice !== undefined) throw invalid(`--classes names ${JSON.stringify(twice)} twice`);
  return trimmed;
}

/** `classes` are in the order of their numbers. `root` is the absolute path of the named folder. */
export function classify(
  paths: Paths,
  root: string,
  options: ConvertOptions,
): { labels: (string | undefined)[]; classes: string[] } {
  const given = givenClasses(options);
  if (given) {
    const known = new Set(given);
    const labels = paths.map((path) => {
      const label = [basename(root), ...path].reverse().find((folder) => known.has(folder));
      if (label !== undefined) return label;
      throw invalid("it has files, but is in no folder that --classes names", {
        file: join(root, ...path),
      });
    });
    return { labels, classes: given };
  }
  const labels = labelsOf(paths, root);
  const own = labels.filter((label) => label !== undefined);
  const all = new Set(own.length > 0 ? [...own, ...classesBeside(root, new Set(own))] : []);
  // In the order of their code points, as Python sorts them.
  return {
    labels,
    classes: [...all].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
  };
}
