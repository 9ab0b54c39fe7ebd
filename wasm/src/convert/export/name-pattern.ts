// The paths that exported images and sounds get, from a pattern such as {label}/{id}.

import { floatText, invalid, unknownFeature } from "#internal";
import type { Row, RowField } from "tensorwire";
import { mediaOf, mediaTypeOf, partsWithin } from "../folder-layout.js";

const FIELD = /\{([^{}]*)\}/g;
const NUMBER = "#";

/** Hugging Face's loaders take a path with such a word for one split's, and leave out the files that have none. */
const SPLIT_WORD =
  /(?<=^|[-._ \d/])(train(ing)?|val(id(ation)?)?|dev|test(ing)?|eval(uation)?)(?=[-._ \d/])|(?<=^|\/)__[^/]*(?=\/)/;

/** Why a loader would not find the file at this path with its metadata, if it would not. */
export function misreadPath(parts: readonly string[]): string | undefined {
  const [word] = SPLIT_WORD.exec(parts.join("/")) ?? [];
  if (word === undefined) return word;
  const reading = word.startsWith("__") ? "skip" : `take ${JSON.stringify(word)} for a split in`;
  return `Hugging Face would ${reading} ${JSON.stringify(parts.join("/"))}, and load only some of the rows; give a --name without it, such as '{#}'`;
}

export const featuresIn = (pattern: string): string[] =>
  [...pattern.matchAll(FIELD)].map(([, name]) => name!);

export class FileNames {
  /** `pattern` has names of features in braces, and {#} for the record's number. */
  constructor(
    private readonly pattern: string,
    fields: RowField[],
  ) {
    const known = fields.map(({ name }) => name);
    for (const name of featuresIn(pattern).filter((one) => one !== NUMBER && !known.includes(one)))
      throw invalid(`--name: ${unknownFeature(name, known).message}`);
    if (!partsWithin(pattern.replace(FIELD, "x")))
      throw invalid("--name must be a path inside the output's folder");
  }

  /** `suffix` tells apart the files of one record. An ending is added unless the name has one already. */
  of(row: Row, record: number, suffix: string, bytes: Uint8Array): string[] {
    const path = this.pattern.replace(FIELD, (_, name: string) => {
      if (name === NUMBER) return String(record).padStart(6, "0");
      const values = [row[name] ?? []].flat(2);
      const [value] = values;
      if (values.length !== 1 || typeof value === "object")
        throw new Error(
          `${JSON.stringify(name)} must have one number or text to name a file by, but has ${values.length === 1 ? "other bytes" : values.length}`,
        );
      return typeof value === "number" ? floatText(value).replace(/\.0$/, "") : String(value);
    });
    const parts = partsWithin(path);
    // Loaders skip hidden files.
    if (!parts || parts.some((part) => part.startsWith(".")))
      throw new Error(
        `${JSON.stringify(path)} is not the path of a visible file inside the folder; give a --name without it, such as '{#}'`,
      );
    const last = parts.pop()!;
    const stem = mediaTypeOf(last) ? last.slice(0, last.lastIndexOf(".")) : last;
    const keepsEnding = stem !== last && suffix === "";
    const ending = keepsEnding
      ? last.slice(stem.length)
      : `.${mediaOf(bytes)?.format.replace("jpeg", "jpg") ?? "bin"}`;
    return [...parts, stem + suffix + ending];
  }
}
