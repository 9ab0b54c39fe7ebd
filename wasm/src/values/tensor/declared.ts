// Features whose dtype and shape are stated: by the options `raw` and `sparse`, or by TFDS's metadata.

import { isObject } from "../../base/check.js";
import { invalid, mustBe } from "../../base/errors.js";
import { namesIn } from "../../base/flag-text.js";
import { encodeText } from "../../base/text.js";
import { ENCODINGS } from "../../engine/bindings.js";
import type { CoreDeclared } from "../../engine/stats-bindings.js";
import { checkRawLayout } from "./raw.js";
import { DTYPES } from "../../base/types/dtype.js";
import type { TfdsFeature } from "../../base/types/tfds.js";

/** Text such as `x=float32[2,3], y=uint8`, several such texts, or an object such as `{ x: "float32[2,3]" }`. */
export type RawLayouts = string | readonly string[] | Readonly<Record<string, string>>;

/** What the records do not say of their tensors. */
export interface TensorOptions {
  /** The dtypes and shapes of features that hold bare elements or lists of numbers. */
  raw?: RawLayouts | undefined;
  /** Sparse tensors whose parts have any names, as in `x=indices,values,shape` or `{ x: ["i", "v"] }`. */
  sparse?:
    string | readonly string[] | Readonly<Record<string, readonly string[] | string>> | undefined;
}

/** With `parts` it is a sparse tensor of those features, and the rest does not count. */
export type Declaration = TfdsFeature & { parts?: string[] };

const SPARSE_EXAMPLE = "a name and its features, as in x=indices,values,shape";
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
function parseRawLayouts(raw: RawLayouts | undefined): Map<string, TfdsFeature> {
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

function parsePairings(sparse: TensorOptions["sparse"] = []): [string, Declaration][] {
  const pairs = isObject(sparse)
    ? Object.entries(sparse)
    : [sparse].flat().map((text) => /^([^=]+)=(.*)$/s.exec(String(text))?.slice(1) ?? ["", text]);
  return pairs.map(([name, given]) => {
    const parts = name ? namesIn(given, "sparse") : [];
    if (!parts || parts.length < 2 || new Set(parts).size < parts.length)
      throw mustBe("sparse", SPARSE_EXAMPLE, given);
    return [name.trim(), { dtype: "float32", shape: [], parts }];
  });
}

export const declaredBy = ({ raw, sparse }: TensorOptions): Map<string, Declaration> =>
  new Map([...parseRawLayouts(raw), ...parsePairings(sparse)]);

export function toCoreDeclared(features: ReadonlyMap<string, Declaration>): CoreDeclared[] {
  const sizes = (shape: number[]): BigInt64Array => BigInt64Array.from(shape, BigInt);
  return [...features]
    .map(([name, { dtype, shape, encoding, imageShape = [], classes = [], parts = [] }]) => ({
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
        parts,
      },
    }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ declared }) => declared);
}
