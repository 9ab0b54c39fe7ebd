// What the names of files say of their format (core/dataset/formats.h).

import type { Input } from "../base/types/io.js";
import { call } from "../engine/runtime.js";

/** In the order of the core's MatrixFormat. */
export const MATRIX_FORMATS = ["npz", "npy", "mtx", "libsvm"] as const;
export type MatrixFormat = (typeof MATRIX_FORMATS)[number];

export const isMatrixFormat = (format: unknown): format is MatrixFormat =>
  MATRIX_FORMATS.includes(format as MatrixFormat);

/** All whose rows become records. */
export const TABLE_FORMATS = ["jsonl", "csv", "arrow", "parquet", ...MATRIX_FORMATS] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** Without that of its compression. */
export const endingOf = (name: string): string =>
  /\.(\w+?)(\.gz|\.zstd?)?$/.exec(name.toLowerCase())?.[1] ?? "";

/** In the order of the core's Format. */
const FORMATS = ["tfrecord", ...TABLE_FORMATS] as const;

export const formatOf = (name: string): TableFormat | "tfrecord" =>
  FORMATS[call((core) => core.formatOfName(name))]!;

/** As messages give it. */
export const formatName = (format: TableFormat): string =>
  call((core) => core.formatName(FORMATS.indexOf(format)));

const asFound = ({ listed, name = "", size }: Input) => ({
  name,
  search: listed && 0,
  size,
  identity: "",
  isHidden: listed?.hidden?.has(name) ?? false,
});

export const mayBeCompanion = (input: Input): boolean =>
  call((core) => core.mayBeCompanion(asFound(input)));

export const formatsOf = (inputs: readonly Input[]): (TableFormat | "tfrecord")[] =>
  call((core) => core.formatsOf(inputs.map(asFound))).map((format) => FORMATS[format]!);

export const liesBesideTables = (name: string, format: TableFormat, isGiven: boolean): boolean =>
  call((core) => core.liesBesideTables(name, FORMATS.indexOf(format), isGiven));
