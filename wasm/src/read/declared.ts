// Features whose dtype and shape are stated: by the option `raw`, or by TFDS's metadata.

import { isObject } from "../base/check.js";
import { invalid, mustBe } from "../base/errors.js";
import { encodeText } from "../base/text.js";
import { ENCODINGS } from "../engine/bindings.js";
import type { CoreDeclared } from "../engine/stats-bindings.js";
import { checkRawLayout } from "../values/tensor/raw.js";
import { DTYPES } from "../base/types/dtype.js";
import type { TfdsFeature, TfdsFeatures } from "../base/types/tfds.js";

/** Text such as `x=float32[2,3], y=uint8`, several such texts, or an object such as `{ x: "float32[2,3]" }`. */
export type RawLayouts = string | readonly string[] | Readonly<Record<string, string>>;

const EXAMPLE = "a name, a dtype and perhaps a shape, as in x=float32[2,3]";

function pairsOf(raw: unknown): [string, unknown][] {
  if (isObject(raw)) return Object.entries(raw);
  return [raw].flat().flatMap((text) => {
    if (typeof text !== "string") throw mustBe("raw", EXAMPLE, text);
    // At commas that are not inside a shape.
    return text.split(/,(?![\s\d,?-]*[\])])/).map((item): [string, string] => {
      const at = item.lastIndexOf("=");
      return [item.slice(0, Math.max(at, 0)).trim(), item.slice(at + 1)];
    });
  });
}

/** By name. The empty name is that of a whole record that is not an Example. */
export function parseRawLayouts(raw: RawLayouts | undefined): Map<string, TfdsFeature> {
  const layouts = new Map<string, TfdsFeature>();
  for (const [name, text] of raw === undefined ? [] : pairsOf(raw)) {
    const [, dtype, sizes = "-1"] =
      /^\s*(\w+)\s*(?:[[(]([\s\d,?-]*)[\])])?\s*$/.exec(typeof text === "string" ? text : "") ?? [];
    if (dtype === undefined) throw mustBe("raw", EXAMPLE, text);
    if (layouts.has(name)) throw invalid(`raw names ${JSON.stringify(name)} twice`);
    const shape = sizes
      .replaceAll("?", "-1")
      .replace(/,?\s*$/, "")
      .split(",")
      .filter((_, __, all) => all.join("") !== "")
      .map((size) => (size.trim() ? Number(size) : NaN));
    layouts.set(name, { ...checkRawLayout(dtype.toLowerCase(), shape), encoding: "bytes" });
  }
  return layouts;
}

export function toCoreDeclared(features: TfdsFeatures): CoreDeclared[] {
  const sizes = (shape: number[]): BigInt64Array => BigInt64Array.from(shape, BigInt);
  return [...features]
    .map(([name, { dtype, shape, encoding, imageShape = [], classes = [] }]) => ({
      // In UTF-16 some characters sort otherwise than in the core's UTF-8.
      order: encodeText(name, "a feature's name").reduce(
        (text, byte) => text + String.fromCharCode(byte),
        "",
      ),
      declared: {
        name,
        dtype: DTYPES[dtype].code,
        shape: sizes(shape),
        encoding: ENCODINGS.indexOf(encoding ?? "none"),
        imageShape: sizes(imageShape),
        classes,
      },
    }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ declared }) => declared);
}
