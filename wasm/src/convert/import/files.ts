// A folder of images or sounds: in a folder for each class, or beside a table of metadata.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  asSource,
  decodeText,
  invalid,
  KINDS,
  parseSchema,
  recordsInput,
  type RecordSource,
} from "#internal";
import {
  encodeExample,
  encodeSequenceExample,
  type Feature,
  readSequenceExamples,
  type SequenceExample,
} from "tensorwire";
import { MANIFEST, type Manifest, mediaTypeOf, PATH_COLUMN } from "../folder-layout.js";
import { inClassFolders } from "./class-folders.js";
import { badInput, type Context, type File, type Importer } from "./common.js";
import { importCsv } from "./csv.js";
import { importJson } from "./json.js";
import { readManifest } from "./manifest.js";
import { MediaFolder, noteSkipped, sourceOfRecords } from "./media.js";

const METADATA = /^metadata\.(csv|jsonl|parquet)$/i;

/** The row, with the bytes of the files that it names. */
function withMedia(
  row: SequenceExample,
  manifest: Manifest | undefined,
  read: (name: string) => Uint8Array,
): SequenceExample {
  const own = (map: Record<string, string> | undefined, key: string): string | undefined =>
    map && Object.hasOwn(map, key) ? map[key] : undefined;
  const load = (column: string, paths: Feature): Feature => {
    if (paths !== null && !Array.isArray(paths))
      throw new Error(`${JSON.stringify(column)} has numbers, not the names of files`);
    return paths && paths.map((path) => read(decodeText(path)));
  };
  const convert = <T extends Feature | Feature[]>(
    columns: Record<string, T>,
    loadAll: (column: string, value: T) => T,
  ): Record<string, T> => {
    const features = Object.create(null) as Record<string, T>;
    const set = (name: string, value: T): void => {
      if (name in features)
        throw new Error(`two columns would both be named ${JSON.stringify(name)}`);
      features[name] = value;
    };
    for (const [column, value] of Object.entries(columns)) {
      const [isPath, stem] = PATH_COLUMN.exec(column) ?? [];
      const media = own(manifest?.media, column);
      if (!media || own(manifest?.names, column) !== undefined)
        set(own(manifest?.names, column) ?? column, value);
      if (isPath === undefined || value === null) continue;
      const first = [value].flat(2)[0];
      const type = (first instanceof Uint8Array && mediaTypeOf(decodeText(first))) || "image";
      set(media ?? stem ?? (column.endsWith("s") ? `${type}s` : type), loadAll(column, value));
    }
    return features;
  };
  return {
    context: convert(row.context, load),
    featureLists: convert(row.featureLists, (column, steps) =>
      steps.map((step) => load(column, step)),
    ),
  };
}

function encode({ context, featureLists }: SequenceExample, limits: object): Uint8Array {
  // An empty array of strings does not say its kind by itself.
  const all = [
    ...Object.entries(context).map(([name, value]) => [name, [value]] as const),
    ...Object.entries(featureLists),
  ];
  const kinds = Object.fromEntries(
    all.filter(([, steps]) => steps.some(Array.isArray)).map(([name]) => [name, "bytes" as const]),
  );
  if (Object.keys(featureLists).length === 0) return encodeExample(context, { ...limits, kinds });
  return encodeSequenceExample({ context, featureLists }, { ...limits, kinds });
}

async function besideMetadata(
  tables: File[],
  others: File[],
  context: Context,
): Promise<RecordSource> {
  const formats = new Set(
    tables.map(({ name }) => METADATA.exec(basename(name))![1]!.toLowerCase()),
  );
  if (formats.size > 1)
    throw invalid(`the metadata must have one format, not ${[...formats].join(" and ")}`, {
      file: tables[0]!.name,
    });
  const importer = formats.has("csv")
    ? importCsv
    : formats.has("jsonl")
      ? importJson
      : (await import("./parquet.js")).importParquet;
  const manifestPath = join(dirname(tables[0]!.name), MANIFEST);
  const manifest = existsSync(manifestPath) ? readManifest(manifestPath) : undefined;
  const schema = context.options.schema ?? (manifest?.schema || undefined);

  // The edits come later, since they may name a feature that is made from a column.
  const { drop, cast } = context.rules;
  const rules = {
    ...context.rules,
    keep: undefined,
    drop: drop.filter((name) => !PATH_COLUMN.test(name)),
    ddl: schema === undefined ? "" : parseSchema(schema).ddl,
    cast: [...cast, { name: "file_name", kind: KINDS.indexOf("bytes") }],
  };
  const options = {
    ...context.options,
    format: "json",
    onProgress: undefined,
    threads: 1,
  } as const;
  // All the tables are imported together, for one type in each column.
  const rows = await importer(
    tables.map((table) => ({ ...table, folders: [] })),
    { job: context.job, options, rules },
  );
  if (rows.names.length > 0 && !rows.names.some((name) => PATH_COLUMN.test(name)))
    throw badInput(
      tables[0]!.name,
      undefined,
      'it has no column "file_name", to say which file each row is about',
    );

  const folders = tables.map(({ name }) => new MediaFolder(dirname(name), context));
  async function* records(): AsyncGenerator<Uint8Array> {
    const { limits } = rules;
    const reading = { ...limits, payload: "SequenceExample" } as const;
    for (const [i, { name }] of tables.entries()) {
      const table = asSource([recordsInput({ name, size: undefined }, rows, i)]);
      let number = 0;
      for await (const row of readSequenceExamples(table, reading)) {
        let record;
        try {
          record = encode(
            withMedia(row, manifest, (path) => folders[i]!.read(path)),
            limits,
          );
        } catch (error) {
          throw badInput(name, `row ${number}`, error);
        }
        number++;
        yield record;
      }
    }
    const isUnused = ({ name, input }: File): boolean =>
      mediaTypeOf(name) !== undefined && folders.every(({ used }) => !used.has(input.identity));
    noteSkipped(others.filter(isUnused), "that the metadata does not name", context);
  }
  return { ...sourceOfRecords(records, rows.names), texts: rows.texts, doubles: rows.doubles };
}

export const importFiles: Importer = (files, context) => {
  const stream = files.find(({ input }) => input.path === undefined);
  if (stream)
    throw invalid("--from files takes folders and files on the disk", { file: stream.name });
  const tables = files.filter(({ name }) => METADATA.test(basename(name)));
  if (tables.length > 0 && context.options.classes !== undefined)
    throw invalid("--classes is for class folders, and these files have metadata", {
      file: tables[0]!.name,
    });
  if (tables.length > 0) return besideMetadata(tables, files, context);
  return Promise.resolve(sourceOfRecords(() => inClassFolders(files, context)));
};
