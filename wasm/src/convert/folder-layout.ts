// The layout of a folder of images or sounds, as Hugging Face's ImageFolder and AudioFolder load it.
// docs/images.md describes it.

import { call, type Media } from "#internal";

const ENDINGS = {
  image:
    "jpg jpeg jpe jfif png apng gif webp bmp tif tiff avif heic heif jp2 ico pbm pgm ppm pnm tga".split(
      " ",
    ),
  audio: "wav flac mp3 ogg oga opus m4a aac aif aiff aifc au caf".split(" "),
};

/** What a file of that name holds, going by its ending. */
export function mediaTypeOf(name: string): Media["type"] | undefined {
  const ending = /\.(\w+)$/.exec(name.toLowerCase())?.[1] ?? "";
  return (["image", "audio"] as const).find((type) => ENDINGS[type].includes(ending));
}

export const mediaOf = (bytes: Uint8Array): Media | undefined =>
  call((core) => core.mediaOf(bytes));

/** A column of metadata that holds paths. The group is the name of what they lead to, if it has one. */
export const PATH_COLUMN = /^(?:(.*)_)?file_names?$/s;

/** The parts of a relative path, or undefined if it could lead out of its folder, here or on Windows. */
export function partsWithin(path: string): string[] | undefined {
  const parts = path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
  const escapes = /^([\\/]|[a-z]:)|\0/i.test(path) || parts.some((part) => /^[. ]+$/.test(part));
  return escapes || parts.length === 0 ? undefined : parts;
}

export const MANIFEST = ".tensorwire.json";

/** What an export writes beside its metadata, so that an import gives the same features again. */
export interface Manifest {
  version: 1;
  /** For each column of paths, the feature that the files' bytes go to. */
  media: Record<string, string>;
  /** For each column that has not its feature's name, that name. A column of paths that is not here is dropped. */
  names: Record<string, string>;
  /** DDL for the columns of lists, whose kinds the JSON may not show. It may be empty. */
  schema: string;
}
