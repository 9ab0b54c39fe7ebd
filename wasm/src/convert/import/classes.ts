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

/** Without the folders that say a file's split or its type, which are no classes. */
function classFolders(paths: Paths): Paths {
  // One class may well be called "train", but not all of them.
  const hasSplits = paths.every(([first]) => first === undefined || SPLIT_FOLDER.test(first));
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

/** If `root` is one split, such as pets/val, the classes of the splits beside it. */
function classesBeside(root: string): string[] {
  if (!SPLIT_FOLDER.test(basename(root))) return [];
  try {
    return readdirSync(dirname(root))
      .filter((name) => name !== basename(root) && SPLIT_FOLDER.test(name))
      .map((name) => join(dirname(root), name))
      .filter(isFolder)
      .flatMap((split) => classFolders(foldersWithMedia(split)).flatMap((path) => path.slice(-1)));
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
  const all = new Set(own.length > 0 ? [...own, ...classesBeside(root)] : []);
  // In the order of their code points, as Python sorts them.
  return {
    labels,
    classes: [...all].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
  };
}
