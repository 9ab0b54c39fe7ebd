import type { DType } from "./dtype.js";

/** What the metadata of TensorFlow Datasets says of one feature, in one record. */
export interface TfdsFeature {
  dtype: DType;
  /** A size that varies is -1. */
  shape: number[];
  /** Present if each bytes value is the bare elements of one such tensor, or those compressed. */
  encoding?: "bytes" | "zlib";
  /** Present if each element is an encoded image. */
  imageShape?: number[];
  /** Present if each element is the number of a class: their names. */
  classes?: string[];
}

/** By the names that the records have. */
export type TfdsFeatures = ReadonlyMap<string, TfdsFeature>;
