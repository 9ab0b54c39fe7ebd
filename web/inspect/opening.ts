// From what was dropped, pasted or named to the files that are read.

import {
  accessOf,
  asSource,
  bytesInput,
  chunksOf,
  folderAndFile,
  formatName,
  type Input,
  listInputs,
  seekableInputs,
  sift,
  type TfdsFeatures,
  tfdsFeaturesOf,
} from "#internal";
import { countRecords, TensorwireError, type Warning } from "tensorwire";
import { ACCESS, choiceAmong, isInFolder, LOGS, rootOf, tableFormatAmong } from "./choosing.js";
import { asRecordFile } from "./loose.js";
import { readPasted } from "./pasted.js";
import { tableOptionsIn, tablesAsRecords } from "./tables.js";

export interface Picked {
  /** With the folders that it is in, of those that were picked. */
  name: string;
  source: File | string;
}

export type Request =
  | { pasted: string }
  | {
      files: Picked[];
      /** One split of a TFDS folder. */
      split?: string | undefined;
      /** Even a file that does not begin with a record is searched for some. */
      salvage?: boolean;
      /** How a table is read, as the command's flags. */
      flags?: string;
    };

export interface Opening {
  /** They can be read in ranges, and each has a name of its own. */
  inputs: Input[];
  /** Those that are not TFRecord files as they were given, and have been made into one. */
  loose: Set<Input>;
  skipped: string[];
  /** Something is missing, doubled or doubtful; and what else there is to say. */
  warnings: string[];
  notes: string[];
  protos: Input[];
  splits: string[];
  /** The format of tables that have been made into records. */
  converted?: string;
  declared: TfdsFeatures;
}

const LARGEST_LOOSE_FILE = 2 ** 28;
const LARGEST_PRINT = 2 ** 24;
const byName = new Intl.Collator("en", { numeric: true });

/** A view on the input, since a remote one learns its size later. */
const named = (input: Input, name: string): Input =>
  Object.create(input, { name: { value: name, enumerable: true } }) as Input;

export async function pickedInputs(files: Picked[]): Promise<Input[]> {
  const inputs = await listInputs(
    files.map(({ source }) => source),
    accessOf({}),
  );
  return inputs.map((input, i) => named(input, files[i]!.name));
}

/** Undefined if it is too large to be one tensor or Example. */
async function contentOf(input: Input): Promise<Uint8Array | undefined> {
  if (input.size! > LARGEST_LOOSE_FILE) return undefined;
  if (input.source instanceof Blob) return new Uint8Array(await input.source.arrayBuffer());
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of chunksOf(input, ACCESS)) {
    if ((size += chunk.length) > LARGEST_LOOSE_FILE) return undefined;
    parts.push(chunk);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** A file that is one tensor or Example, or a print of one. */
async function looseFile(input: Input, warnings: string[]): Promise<Input | undefined> {
  const bytes = await contentOf(input);
  if (!bytes) return undefined;
  let data = await asRecordFile([bytes]);
  if (!data && bytes.length <= LARGEST_PRINT) {
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    const printed = await readPasted(text).catch(() => undefined);
    warnings.push(...(printed?.warnings ?? []));
    data = printed?.data;
  }
  return data && bytesInput(data, input.name);
}

/** Why the file does not begin with a record, if it does not. */
async function refusalOf(input: Input): Promise<TensorwireError | undefined> {
  try {
    await countRecords(asSource([input]), { limit: 1, ...ACCESS });
  } catch (error) {
    if (!(error instanceof TensorwireError) || error.code === "IO") throw error;
    if (error.code === "NOT_TFRECORD" || error.code === "TRUNCATED") return error;
  }
  return undefined;
}

async function chooseFiles(
  all: Input[],
  split: string | undefined,
  opening: Opening,
): Promise<readonly Input[]> {
  const { isUnwanted, hasBoth } = await choiceAmong(all, split === LOGS, (input) =>
    looseFile(input, []),
  );
  const onWarning = ({ code, message, files }: Warning): void => {
    // The page lists skipped files, and offers the splits, by itself.
    if (code !== "NOTE") opening.warnings.push(message);
    else if (message.includes("has no file of") && files.length > 0) opening.notes.push(message);
  };
  const kept = await sift(all, ACCESS, onWarning, "TFRecord", isUnwanted);
  const isKept = new Set(kept);
  opening.skipped = all.filter((input) => !isKept.has(input)).map(({ name }) => name!);
  opening.splits = [
    ...new Set(all.flatMap(({ tfds }) => tfds?.split ?? [])),
    ...(hasBoth ? [LOGS] : []),
  ];
  opening.declared = await tfdsFeaturesOf(kept, onWarning);
  return kept;
}

export async function openRequest(request: Request): Promise<Opening> {
  const opening: Opening = {
    inputs: [],
    loose: new Set(),
    skipped: [],
    warnings: [],
    notes: [],
    protos: [],
    splits: [],
    declared: new Map(),
  };
  if ("pasted" in request) {
    const { data, warnings } = await readPasted(request.pasted);
    const inputs = [bytesInput(data, "Pasted")];
    return { ...opening, inputs, loose: new Set(inputs), warnings };
  }
  const isPicked = request.files.some(({ source }) => typeof source !== "string");
  const all = await pickedInputs(
    isPicked ? request.files.toSorted((a, b) => byName.compare(a.name, b.name)) : request.files,
  );
  const isProto = ({ name }: Input): boolean => /\.proto$/i.test(folderAndFile(name!)[1]);
  opening.protos = all.filter(isProto);
  if (opening.protos.length === all.length)
    throw new Error(
      all.length > 0
        ? "A .proto file names the fields of records; open those too."
        : "There are no files here.",
    );

  const files = all.filter((input) => !isProto(input));
  const root = rootOf(files);
  const split = request.split === LOGS ? undefined : request.split;
  const listed = { name: root || files[0]!.name!, root, split, lacks: () => true };
  for (const input of files) input.listed = listed;
  const format = await tableFormatAmong(files);
  if (format) {
    const options = tableOptionsIn(request.flags ?? "");
    const inputs = await tablesAsRecords(files, format, options, opening.warnings);
    const names = new Set(inputs.map(({ name }) => name));
    const skipped = files.map(({ name }) => name!).filter((name) => !names.has(name));
    return { ...opening, inputs, loose: new Set(inputs), skipped, converted: formatName(format) };
  }

  const refusals: TensorwireError[] = [];
  const uses = new Map<string, number>();
  for (const given of await chooseFiles(files, request.split, opening)) {
    const use = uses.set(given.name!, (uses.get(given.name!) ?? 0) + 1).get(given.name!)!;
    const input = use > 1 ? named(given, `${given.name} (${use})`) : given;
    const refusal = request.salvage ? undefined : await refusalOf(input);
    const loose = refusal && (await looseFile(input, opening.warnings));
    if (loose) opening.loose.add(loose);
    else if (refusal?.code === "NOT_TFRECORD") refusals.push(refusal);
    opening.inputs.push(loose ?? input);
  }
  // Among several files, a wrong one is shown as damage in its place.
  const [refusal] = refusals;
  const sound = opening.inputs.filter((input) => input.size !== 0).length - refusals.length;
  if (refusal && sound === 0) {
    const preface =
      files.length > 1 && isInFolder(files[0]!) ? "There are no TFRecord files here. " : "";
    throw new Error(`${preface}${refusal.file}: ${refusal.reason}`);
  }
  return { ...opening, inputs: await seekableInputs(opening.inputs, ACCESS) };
}
