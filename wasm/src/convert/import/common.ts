// What the importers of each format have in common.

import {
  chunksOf,
  type Decision,
  type ImportRules,
  type Input,
  type Pairs,
  type RetryOptions,
  type RecordSource,
  SHORTER,
} from "#internal";
import { TensorwireError } from "tensorwire";
import type { Job } from "../job.js";
import type { Settings } from "../types.js";

/** An input to import. Unless its format takes only one pass, it can be read again and in ranges. */
export interface File {
  name: string;
  input: Input;
  retry: RetryOptions;
  /** What its folders that are named key=value say. */
  folders: Pairs;
}

export interface Context {
  job: Job;
  options: Settings;
  rules: ImportRules;
  /** Whether the records may be encoded by what the first rows show, at the risk of a WrongGuess. */
  mayGuess?: ((names: readonly string[]) => boolean) | undefined;
}

/** Says that the records so far are wrong, and that the conversion must begin again without guessing. */
export class WrongGuess extends Error {}

/** Types are settled over all the files, before any record. */
export type Importer = (files: File[], context: Context) => Promise<RecordSource>;

/** Of two plans, or two lists of names. */
export const isSame = (a: Uint8Array | string[], b: Uint8Array | string[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

/** `latest` gives the decision, which the pass that encodes may add to. */
export function sourceOf(latest: () => Decision, blocks: RecordSource["blocks"]): RecordSource {
  const { names, columns, message } = latest();
  const features = new Set(columns.flatMap(({ name, kind }) => (kind > 0 ? name : [])));
  const groups = new Set(names.map((name) => name.slice(0, Math.max(name.lastIndexOf("/"), 0))));
  return {
    // A column of objects is no feature, but its members are.
    names: names.filter((name) => features.has(name) || !groups.has(name)),
    payload: message === 0 ? "Example" : "SequenceExample",
    get texts() {
      return latest().texts;
    },
    doubles: latest().doubles,
    forms: latest().forms,
    kept: latest().kept,
    blocks,
  };
}

export async function bytesAt(
  { input, retry }: Pick<File, "input" | "retry">,
  begin: number,
  end: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(
    Buffer.allocUnsafeSlow(Math.max(Math.min(end, input.size!) - begin, 0)).buffer,
  );
  let size = 0;
  const room = (wanted: number): Uint8Array<ArrayBuffer> => bytes.subarray(size, size + wanted);
  for await (const { length } of chunksOf(input, retry, { begin, end: begin + bytes.length }, room))
    size += length;
  if (size < bytes.length) throw new TensorwireError("IO", SHORTER, { file: input.name });
  return bytes;
}

/** A fault of an input, at a place such as "line 3". `cause` is its text, or an error that has it. */
export function badInput(file: string, place: string | undefined, cause: unknown): TensorwireError {
  const known = cause instanceof TensorwireError ? cause : undefined;
  if (known?.file !== undefined) return known;
  const reason = known?.reason ?? (cause instanceof Error ? cause.message : String(cause));
  const code =
    known?.code === "LIMIT" || known?.code === "OUT_OF_MEMORY" ? known.code : "MALFORMED";
  return new TensorwireError(code, place === undefined ? reason : `${place}: ${reason}`, {
    file,
    feature: known?.feature,
  });
}
