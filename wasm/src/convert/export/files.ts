// Each image or sound as a file, and the other features in metadata.jsonl.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { floatText, ioError, stringsOf } from "#internal";
import {
  type JSValue,
  readBatches,
  readRows,
  type RowField,
  rowFields,
  type RowSchema,
  type Source,
  TensorwireError,
} from "tensorwire";
import { MANIFEST, type Manifest, mediaOf, PATH_COLUMN } from "../folder-layout.js";
import type { ExportOptions } from "./common.js";
import { FileNames } from "./file-names.js";

const VALUES_TO_JUDGE_BY = 32;
const METADATA_PIECE = 2 ** 20;

const ddlOf = ({ name, type, depth }: RowField): string =>
  `\`${name.replaceAll("`", "``")}\` ${"array<".repeat(depth)}${type}${">".repeat(depth)}`;

/** The binary fields of which most of the first values that are not empty are images or sounds. */
export async function findMedia(
  source: Source,
  schema: RowSchema,
  options: ExportOptions,
): Promise<string[]> {
  const fields = rowFields(schema).filter(({ type }) => type === "binary");
  const votes = fields.map(() => ({ all: 0, media: 0 }));
  const quiet = {
    onProgress: undefined,
    onWarning: undefined,
    onDamage: options.onDamage && ((): void => undefined),
  };
  const settings = {
    ...options,
    ...quiet,
    schema: fields.map(ddlOf).join(),
    payload: undefined,
    features: undefined,
    threads: 1,
  };
  for await (const { columns, featureLists } of fields.length > 0
    ? readBatches(source, settings)
    : []) {
    fields.forEach(({ name }, i) => {
      const column = featureLists[name]?.steps ?? columns[name];
      const values =
        column?.kind === "bytes"
          ? stringsOf({ values: column.values, offsets: column.valueOffsets })
          : [];
      const vote = votes[i]!;
      for (const value of values
        .filter(({ length }) => length > 0)
        .slice(0, VALUES_TO_JUDGE_BY - vote.all)) {
        vote.all++;
        if (mediaOf(value)) vote.media++;
      }
    });
    if (votes.every(({ all }) => all >= VALUES_TO_JUDGE_BY)) break;
  }
  return fields
    .filter((_, i) => votes[i]!.media > 0 && 2 * votes[i]!.media >= votes[i]!.all)
    .map(({ name }) => name);
}

/** Every value of a column has the same JSON type, as pyarrow needs. NaN is bare, as Python writes it. */
function toJson(value: JSValue, type: RowField["type"]): string {
  if (Array.isArray(value)) return `[${value.map((item) => toJson(item, type)).join()}]`;
  if (value instanceof Uint8Array) return `{"base64":"${Buffer.from(value).toString("base64")}"}`;
  if (typeof value === "number" && type !== "integer") return floatText(value);
  return typeof value === "string" ? JSON.stringify(value) : `${value as number | bigint | boolean}`;
}

interface MetadataColumn extends RowField {
  key: string;
  isMedia: boolean;
}

/** Loaders take every column whose name ends in file_name for paths, so only the media may have such names. */
function columnsOf(
  fields: RowField[],
  media: string[],
  isNamedByFeature: boolean,
): MetadataColumn[] {
  const single = fields.filter(({ name, depth }) => media.includes(name) && depth === 0);
  const main = single.find(({ name }) => name === "image" || name === "audio") ?? single[0];
  const taken = new Set(fields.map(({ name }) => name));
  const columns = fields.map((field) => {
    const { name, depth } = field;
    const isMedia = media.includes(name);
    let key =
      field === main ? "file_name" : isMedia ? `${name}_file_name${depth > 0 ? "s" : ""}` : name;
    while (!isMedia && (PATH_COLUMN.test(key) || (key !== name && taken.has(key)))) key += "_";
    return { ...field, key, isMedia };
  });
  const kept = columns.filter(({ name }) => !(main && isNamedByFeature && name === "file_name"));
  return [
    ...kept
      .filter(({ isMedia }) => isMedia)
      .sort((a, b) => Number(b.key === "file_name") - Number(a.key === "file_name")),
    ...kept.filter(({ isMedia }) => !isMedia),
  ];
}

function manifestOf(columns: MetadataColumn[], fields: RowField[]): Manifest {
  const pairs = (some: MetadataColumn[]): Record<string, string> =>
    Object.fromEntries(some.map(({ key, name }) => [key, name]));
  const others = columns.filter(({ isMedia }) => !isMedia);
  const lists = columns.filter(({ depth }) => depth > 0);
  return {
    version: 1,
    media: pairs(columns.filter(({ isMedia }) => isMedia)),
    names: {
      ...pairs(others.filter(({ key, name }) => key !== name)),
      ...(columns.length < fields.length && { file_name: "file_name" }),
    },
    schema: lists
      .map((column) =>
        ddlOf({ ...column, name: column.key, type: column.isMedia ? "string" : column.type }),
      )
      .join(", "),
  };
}

/** Fills `folder`, which will be called `name`. */
export async function exportFiles(
  source: Source,
  schema: RowSchema,
  media: string[],
  options: ExportOptions,
  folder: string,
  name: string,
): Promise<void> {
  const fields = rowFields(schema);
  const hasNames =
    options.name === undefined &&
    fields.some(
      (field) => field.name === "file_name" && field.type === "string" && field.depth === 0,
    );
  const [names, numbers] = [options.name ?? (hasNames ? "{file_name}" : "{#}"), "{#}"].map(
    (pattern) => new FileNames(pattern, fields),
  );
  const columns = columnsOf(fields, media, hasNames);
  const folders = new Set<string>();
  const write = (parts: string[], bytes: Uint8Array | string): void => {
    const path = join(folder, ...parts);
    try {
      if (folders.size < folders.add(dirname(path)).size)
        mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytes, { flag: "wx" });
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "EEXIST")
        throw ioError(cause, join(name, ...parts));
      throw new Error(
        `${JSON.stringify(parts.join("/"))} would be the name of two files; give a --name that differs for each record, as with {#} for its number`,
        { cause },
      );
    }
  };

  write([MANIFEST], `${JSON.stringify(manifestOf(columns, fields), null, 2)}\n`);
  write(["metadata.jsonl"], "");
  let [record, lines] = [0, ""];
  const flush = (): void => {
    try {
      appendFileSync(join(folder, "metadata.jsonl"), lines);
    } catch (cause) {
      throw ioError(cause, join(name, "metadata.jsonl"));
    }
    lines = "";
  };
  for await (const row of readRows(source, schema, {
    ...options,
    features: undefined,
    payload: undefined,
  } as ExportOptions)) {
    const save = (value: JSValue, suffix: string): JSValue => {
      if (Array.isArray(value)) return value.map((item, i) => save(item, `${suffix}-${i}`));
      const parts = (hasNames && row.file_name === null ? numbers : names)!.of(
        row,
        record,
        suffix,
        value as Uint8Array,
      );
      write(parts, value as Uint8Array);
      return parts.join("/");
    };
    try {
      const members = columns.flatMap(({ name: feature, key, type, isMedia }) => {
        const value = row[feature]!;
        if (value === null) return [];
        const suffix = key === "file_name" ? "" : `-${feature.replace(/[^\p{L}\p{N}_-]+/gu, "_")}`;
        return `${JSON.stringify(key)}:${toJson(isMedia ? save(value, suffix) : value, type)}`;
      });
      lines += `{${members.join()}}\n`;
    } catch (error) {
      throw error instanceof TensorwireError
        ? error
        : new TensorwireError(
            "MISMATCH",
            `record ${record} of the output: ${(error as Error).message}`,
            { file: name },
          );
    }
    record++;
    if (lines.length >= METADATA_PIECE) flush();
  }
  flush();
}
