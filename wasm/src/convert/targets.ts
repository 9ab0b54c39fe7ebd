// Where a conversion writes: one output, or one for each part of a split.

import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  asArrayRecord,
  type Storage,
  storageOf,
  identityOf,
  invalid,
  mustBe,
  namesStandardOutput,
  type Output,
  type OutputRules,
  refuseOverwrite,
  refuseStandardOutputAmong,
  type Staging,
  standardOutput,
  toOutput,
} from "#internal";
import type { Compression, Destination } from "tensorwire";
import { refuseForgottenInput, refuseOldParts } from "./existing.js";
import { checkOutputName, isGzipName } from "./formats.js";
import type { Job } from "./job.js";
import type { Plan } from "./plan.js";

export interface Target {
  /** Its ending may choose a dialect. It is "-" for a stream. */
  name: string;
  output: Output;
  compression: Compression;
  /** Whether nothing of it is seen before it is complete. */
  isStaged: boolean;
  /** For files of images or sounds, the folder to write them into. */
  folder?: string;
}

/** The next bytes of one of a target's shards. */
export interface Piece {
  target: Target;
  shard: number;
  bytes: Uint8Array;
}

export function nameOfDestination(destination: Destination): string {
  if (destination === null || destination === undefined)
    throw mustBe("the output", 'a path, "-" or a writable stream', destination);
  if (destination instanceof URL)
    return destination.protocol === "file:" ? fileURLToPath(destination) : destination.href;
  return typeof destination === "string" ? destination : "-";
}

function folderTarget(name: string, staging: Staging): Target {
  staging.makeFoldersFor(name);
  const { path, commit } = staging.folder(name);
  const output: Output = {
    name,
    write: () => Promise.reject(invalid("a folder takes files, not bytes")),
    commit: () => Promise.resolve(commit()).then(() => ({ files: [name] })),
    discard: () => Promise.resolve(),
  };
  return { name, output, compression: "none", isStaged: true, folder: path };
}

function storageFor(name: string, { to, options }: Plan): Storage {
  if (to !== "tfrecord")
    return { isArrayRecord: false, compression: isGzipName(name) ? "gzip" : "none" };
  const format = options.to && (options.to === "array_record" ? options.to : "tfrecord");
  return storageOf(name, format, options.compress, "--to tfrecord");
}

const storedIn = (
  output: Output,
  { isArrayRecord, compression }: Storage,
): Pick<Target, "output" | "compression"> =>
  isArrayRecord
    ? { output: asArrayRecord(output, compression === "zstd"), compression: "none" }
    : { output, compression };

/** Nothing is written, and no folder is made, unless all the targets are sound. */
export async function openTargets(
  destination: Destination,
  plan: Plan,
  job: Job,
  staging: Staging,
): Promise<Target[]> {
  const { protectedFiles, options, to } = plan;
  const { overwrite, allow } = options;
  const given = nameOfDestination(destination);
  const shards = options.shards ?? (plan.shardSize && "some");
  const rules: OutputRules = {
    shards,
    isTable: to !== "tfrecord",
    overwrite,
    allow,
    onWarning: job.warn,
  };
  const sharded = shards !== undefined;
  const isStandardOutput = destination === process.stdout || namesStandardOutput(destination);
  if (given === "-" || isStandardOutput) {
    if (sharded) throw invalid("shards can only be written to a path");
    if (to === "files") throw invalid("files can only be written to a folder");
    if (isStandardOutput) refuseStandardOutputAmong(protectedFiles);
    const storage = storageFor("", plan);
    const output = isStandardOutput ? standardOutput() : toOutput(destination, {});
    return [{ name: "-", ...storedIn(output, storage), isStaged: false }];
  }

  const names =
    plan.parts.length > 0
      ? plan.parts.map(({ name }) => given.split("{split}").join(name))
      : [given];
  for (const name of names) {
    checkOutputName(name, to);
    refuseOverwrite(protectedFiles, name, rules);
    storageFor(name, plan);
  }
  if (plan.parts.length > 0) await refuseOldParts(given, plan, job);
  else if (overwrite === false) await refuseForgottenInput(given, plan);
  const existing = names.map(identityOf).filter((identity) => identity !== undefined);
  if (!sharded && new Set(existing).size < existing.length)
    throw invalid("two parts would be written to one file, through a link", { file: given });
  for (const identity of existing) job.outputs.add(identity);
  return names.map((name) => {
    if (to === "files") return folderTarget(name, staging);
    staging.makeFoldersFor(name);
    return {
      name,
      ...storedIn(staging.output(name, rules), storageFor(name, plan)),
      isStaged: sharded || (statSync(name, { throwIfNoEntry: false })?.isFile() ?? true),
    };
  });
}
