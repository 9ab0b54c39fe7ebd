// Each image or sound as a file, and the other features in metadata.jsonl.

import { asSource, floatText, type Input, stringsOf, toBase64 } from "#internal";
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
import { type ExportOptions, quietOnDamage } from "./common.js";
import { featuresIn, FileNames, misreadPath } from "./name-pattern.js";

const VALUES_TO_JUDGE_BY = 32;
const METADATA_PIECE = 2 ** 20;

const ddlOf = ({ name, type, depth }: RowField): string =>
  `\`${name.replaceAll("`", "``")}\` ${"array<".repeat(depth)}${type}${">".repeat(depth)}`;

/** The binary fields of which most of the first values that are not empty are images or sounds. */
export async function findMedia(
  inputs: readonly Input[],
  schema: RowSchema,
  options: ExportOptions,
): Promise<string[]> {
  const fields = rowFields(schema).filter(({ type }) => type === "binary");
  const votes = fields.map(() => ({ all: 0, media: 0 }));
  const quiet = {
    onProgress: undefined,
    onWarning: undefined,
    onDamage: quietOnDamage(options),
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
    ? readBatches(asSource(inputs), settings)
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
  const media = fields
    .filter((_, i) => votes[i]!.media > 0 && 2 * votes[i]!.media >= votes[i]!.all)
    .map(({ name }) => name);
  if (media.length > 0) return media;
  throw new TensorwireError(
    "MISMATCH",
    "no feature holds images or sounds as files have them; raw pixels need --tensors, and base64 is not converted",
    { file: inputs[0]?.name },
  );
}

const hasFileNames = (fields: RowField[]): boolean =>
  fields.some(({ name, type, depth }) => name === "file_name" && type === "string" && depth === 0);

/**
 * The option `name`, once it is known that loaders will find every file. Without it, the records' own
 * file names are used, or numbers if a loader would misread any of those.
 */
export async function choosePattern(
  inputs: readonly Input[],
  schema: RowSchema,
  options: ExportOptions,
): Promise<string | undefined> {
  const fields = rowFields(schema);
  const pattern = options.name ?? (hasFileNames(fields) ? "{file_name}" : "{#}");
  const names = new FileNames(pattern, fields);
  const used = fields.filter(({ name }) => featuresIn(pattern).includes(name));
  if (used.length === 0) return options.name;
  const onDamage = quietOnDamage(options);
  const quiet = { ...options, onProgress: undefined, onWarning: undefined, onDamage };
  for await (const row of readRows(asSource(inputs), used.map(ddlOf).join(), quiet)) {
    let fault;
    try {
      fault = misreadPath(names.of(row, 0, "", new Uint8Array(0)));
    } catch {
      continue; // Writing says which record cannot be named.
    }
    if (!fault) continue;
    if (options.name === undefined) return "{#}";
    throw new TensorwireError("MISMATCH", `--name: ${fault}`);
  }
  return options.name;
}

/** Every value of a column has the same JSON type, as pyarrow needs. NaN is bare, as Python writes it. */
function toJson(value: JSValue, type: RowField["type"]): string {
  if (Array.isArray(value)) return `[${value.map((item) => toJson(item, type)).join()}]`;
  if (value instanceof Uint8Array) return `{"base64":"${toBase64(value)}"}`;
  if (typeof value === "number" && type !== "integer") return floatText(value);
  return typeof value === "string"
    ? JSON.stringify(value)
    : `${value as number | bigint | boolean}`;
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

/** A file of the folder, with the number of its record; or more text for its metadata. */
export type FolderPart =
  { path: string[]; bytes: Uint8Array; record: number } | { metadata: string };

export const METADATA = "metadata.jsonl";

export const inRecord = (record: number, error: Error, folder: string): TensorwireError =>
  new TensorwireError("MISMATCH", `record ${record} of the output: ${error.message}`, {
    file: folder,
  });

/** What a folder called `name` is to hold. */
export async function* filesOf(
  source: Source,
  schema: RowSchema,
  media: string[],
  options: ExportOptions,
  name: string,
): AsyncGenerator<FolderPart> {
  const fields = rowFields(schema);
  const hasNames = options.name === undefined && hasFileNames(fields);
  const [names, numbers] = [options.name ?? (hasNames ? "{file_name}" : "{#}"), "{#}"].map(
    (pattern) => new FileNames(pattern, fields),
  );
  const columns = columnsOf(fields, media, hasNames);
  const manifest = `${JSON.stringify(manifestOf(columns, fields), null, 2)}\n`;
  yield { path: [MANIFEST], bytes: new TextEncoder().encode(manifest), record: 0 };
  let [record, lines] = [0, ""];
  for await (const row of readRows(source, schema, {
    ...options,
    features: undefined,
    payload: undefined,
  } as ExportOptions)) {
    const files: FolderPart[] = [];
    const save = (value: JSValue, suffix: string): JSValue => {
      if (Array.isArray(value)) return value.map((item, i) => save(item, `${suffix}-${i}`));
      const parts = (hasNames && row.file_name === null ? numbers : names)!.of(
        row,
        record,
        suffix,
        value as Uint8Array,
      );
      const fault = misreadPath(parts);
      if (fault) throw new Error(fault);
      files.push({ path: parts, bytes: value as Uint8Array, record });
      return parts.join("/");
    };
    try {
      const members = columns.flatMap(({ name: feature, key, type, isMedia }) => {
        const value = row[feature]!;
        if (value === null) return [];
        const suffix =
          key === "file_name"
            ? ""
            : `-${feature.replace(/[^\p{L}\p{N}_-]+/gu, "_").replace(/train|val|dev|test/g, (word) => word.toUpperCase())}`;
        return `${JSON.stringify(key)}:${toJson(isMedia ? save(value, suffix) : value, type)}`;
      });
      lines += `{${members.join()}}\n`;
    } catch (error) {
      throw error instanceof TensorwireError ? error : inRecord(record, error as Error, name);
    }
    yield* files;
    record++;
    if (lines.length < METADATA_PIECE) continue;
    yield { metadata: lines };
    lines = "";
  }
  yield { metadata: lines };
}
