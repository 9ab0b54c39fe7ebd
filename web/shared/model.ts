// What the worker tells the page. It is all plain data.

import type { MessageValue, RowDamage, TensorChoice } from "../inspect/index.js";
import type { Compression, Damage, DType, KnownMessage, Payload, Tensor } from "tensorwire";

export type { FeatureOverview, Filter, Overview } from "../inspect/index.js";

/** Rows are the intact records with each damaged stretch in its place, numbered from 0. */
export interface Status {
  names: string[];
  skipped: string[];
  /** Those of a TFDS folder. */
  splits: string[];
  /** The format of tables that have been made into records. */
  converted: string | undefined;
  payload: Payload;
  known: KnownMessage | undefined;
  compression: Compression | "mixed";
  bytes: number;
  totalBytes: number | undefined;
  records: number;
  rows: number;
  /** Of what is missing, doubled or doubtful. */
  warnings: string[];
  notes: string[];
  damageCount: number;
  /** The first few stretches. */
  damage: RowDamage[];
  indexing: "running" | "done" | "stopped";
  /** Why indexing stopped, unless it was cancelled. */
  failure: string | undefined;
}

/** The message that records are read as, and those that there are. */
export interface Naming {
  name: string | undefined;
  choices: string[];
  hasProtos: boolean;
}

export interface Cell {
  text: string;
  /** The text describes the value, and is not the value itself. */
  described?: boolean;
  numeric?: boolean;
  /** It has no values. */
  blank?: boolean;
  thumbnail?: ImageBitmap | ImageData | undefined;
  trend?: number[] | undefined;
  /** It is the content of an image or a sound file. */
  isMedia?: boolean | undefined;
  /** Finds the records that have this value. */
  condition?: string | undefined;
}

/** The keys of the columns that have been seen. */
export interface Columns {
  keys: string[];
  pictures: string[];
  hasMedia: boolean;
}

export interface Row {
  number: number;
  /** By column. A key is a letter that keeps features and feature lists apart, then the name. */
  cells: Map<string, Cell>;
  problems: string[];
  /** Shown across the row, in place of cells. */
  fault?: string;
}

export interface Box {
  /** As fractions of the stored pixels. */
  xmin: number;
  ymin: number;
  xmax: number;
  ymax: number;
  label: string;
  /** The same for all boxes of one class. */
  colour: number;
  bad: boolean;
}

export interface Annotations {
  boxes: Box[];
  masks: ImageBitmap[];
}

export interface Tile {
  number: number;
  picture: ImageBitmap | ImageData | undefined;
  boxes: Box[];
  caption: string;
  problems: string[];
}

/** The keys of the columns that a gallery shows. */
export interface TileChoice {
  picture: string;
  caption: string | undefined;
}

export interface Layout {
  dtype: DType;
  shape: number[];
}

/** One bytes value, by what it holds. */
export type Content = { label: string; bytes: Uint8Array; isMedia?: boolean } & (
  | { type: "image"; image: ImageBitmap; layout?: Layout }
  | { type: "audio"; audio: Blob }
  | { type: "text"; text: string }
  | { type: "protobuf"; value: MessageValue }
  | { type: "bytes"; layout?: Layout | undefined }
);

export type FeatureDetail = { name: string; summary: string } & (
  | { type: "none" }
  | {
      type: "numbers";
      values: BigInt64Array | Float32Array;
      audio: Blob | undefined;
      classes: string[] | undefined;
    }
  | { type: "texts"; values: string[] }
  | { type: "bytes"; count: number; annotations: Annotations | undefined; isImage: boolean }
  | {
      type: "tensor";
      key: string;
      count: number;
      sparse: boolean;
      hasCode: boolean;
      invalid: string | undefined;
      /** Of several rows, the first of those that have bad indices, and how many there are in all. */
      faultyRows: FaultyRow[];
      faultyRowCount: number;
    }
  | { type: "message"; value: MessageValue }
);

export type TensorFeature = FeatureDetail & { type: "tensor" };

/** One of a batch's sparse tensors, and its first bad entry in words. */
export interface FaultyRow {
  row: number;
  text: string;
  isOutOfRange: boolean;
}

/** A record, or one step of its feature lists. */
export interface Address {
  row: number;
  step?: number | undefined;
}

/** Stands for the builder's record. */
export const BUILT: Address = { row: -1 };

export interface Detail {
  row: number;
  isExample?: boolean;
  /** The features that could be the parts of a sparse tensor. */
  lists: { name: string; isInt64: boolean }[];
  summary: string;
  damage?: Damage;
  problems: string[];
  features: FeatureDetail[];
  steps: number;
}

export const FAULTS = [undefined, "out of range", "out of order", "repeated"] as const;

/** A sparse tensor, or the non-zero elements of a dense one. */
export interface TensorModel {
  sparse: boolean;
  dtype: DType;
  shape: bigint[];
  shapeInferred: boolean;
  /** A row of the tensor's rank for each entry. */
  indices: BigInt64Array;
  values: Tensor;
  /** What each entry is coloured by, and the range of the finite ones. */
  numbers: Float64Array;
  range: [min: number, max: number];
  /** For each entry, a position in FAULTS. */
  faults: Uint8Array;
}

/** A sparse tensor whose parts do not fit together is shown as those parts. */
export type ShownTensor = TensorModel | { parts: { title: string; tensor: TensorModel }[] };

/** The edit that puts entries in order. Any other is the text of a range. */
export const REORDER = "";

export interface TensorRequest {
  address: Address;
  key: string;
  choice: TensorChoice;
  edits: string[];
}

export interface TensorBytes {
  /** False where the bytes are what serializing would give. */
  stored: boolean;
  protos: Proto[];
}

export interface Proto {
  title: string;
  bytes: Uint8Array;
  fields: ProtoNode[];
}

export interface SparseDraft {
  kind: "Sparse tensor";
  dtype: DType;
  shape: string;
  text: string;
}

/** What is typed in the builder. */
export type Draft = SparseDraft | { kind: "Example"; text: string };

export interface Mistake {
  field: "text" | "shape";
  /** From 1. */
  line?: number;
  reason: string;
}

/** All but `records` is about the first of them. */
export type Built =
  | { mistake: Mistake }
  | { records: Uint8Array[]; protos: Proto[]; tensors: TensorFeature[]; remarks: string[] };

export interface ProtoNode {
  name: string;
  /** From the start of the outermost message. */
  offset: number;
  /** The first bytes of the field, in hex: its tag and size, and its value. */
  head: string;
  body: string;
  text: string;
  children?: ProtoNode[];
}
