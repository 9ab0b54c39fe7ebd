// Files that appear only when they are complete: each is written under a hidden name beside its own,
// flushed to the disk, and then renamed. All the files of one Staging appear together or not at all.

import {
  closeSync,
  constants,
  createWriteStream,
  promises as fs,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  write,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { invalid, ioError, TensorwireError } from "../../base/errors.js";
import { nodeStreamOutput } from "../output.js";
import { shardName } from "../file-names.js";
import type { Output, OutputRules } from "../../base/types/io.js";
import { pathOf } from "./input.js";
import { replacedShards } from "./overwrite.js";

/** Without O_CREAT, so that a write still under way cannot bring back a file that has been removed. */
const APPEND = constants.O_WRONLY | constants.O_APPEND;

const unfinished = new Set<Staging>();

/** Removes the hidden files of all writes that are under way. It runs by itself when the process exits. */
export function discardUnfinished(): void {
  for (const staging of unfinished) staging.discard();
}

/**
 * The file is opened anew each time, so that a thousand shards need not be a thousand open files. The
 * write is one request, which goes on while this thread is busy.
 */
async function append(path: string, bytes: Uint8Array): Promise<void> {
  const descriptor = openSync(path, APPEND);
  try {
    for (let at = 0; at < bytes.length;)
      at += (await promisify(write)(descriptor, bytes, at)).bytesWritten;
  } finally {
    closeSync(descriptor);
  }
}

async function flushToDisk(path: string, mode: number | undefined): Promise<void> {
  const file = await fs.open(path, "r+");
  try {
    if (mode !== undefined) await file.chmod(mode);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Does all the renames, or undoes those that it has done. */
function renameAll(moves: { from: string; to: string; name: string }[]): void {
  for (const [done, { from, to, name }] of moves.entries()) {
    try {
      renameSync(from, to);
    } catch (cause) {
      for (const earlier of moves.slice(0, done).reverse()) renameSync(earlier.to, earlier.from);
      throw ioError(cause, name);
    }
  }
}

const hiddenName = (path: string): string =>
  resolve(dirname(path), `.${basename(path).slice(0, 40)}.${crypto.randomUUID()}`);

export class Staging {
  private readonly parts: string[] = [];
  /** Those that were made for the outputs, each after the one that holds it. */
  private readonly folders: string[] = [];
  private readonly ready: { from: string; to: string; name: string }[] = [];
  /** Earlier shards that go when the new files appear. */
  private readonly replaced: string[] = [];
  private discarded = false;

  /** Makes the folders above a path that are missing. They go again if the output is discarded. */
  makeFoldersFor(path: string): void {
    const folder = dirname(resolve(path));
    try {
      if (statSync(folder, { throwIfNoEntry: false })) return;
      this.makeFoldersFor(folder);
      mkdirSync(folder);
    } catch (cause) {
      throw ioError(cause, path);
    }
    this.track(this.folders, folder);
  }

  /** An output whose `commit` readies its files for `publish`. */
  output(name: string, rules: OutputRules): Output {
    const sharded = rules.shards !== undefined;
    let existing;
    try {
      existing = sharded ? undefined : statSync(name, { throwIfNoEntry: false });
    } catch (cause) {
      throw ioError(cause, name);
    }
    // A device or a pipe must not be replaced by a file, nor a link by its target's new content.
    if (existing && !existing.isFile()) return nodeStreamOutput(createWriteStream(name), name);
    const replaced = replacedShards(name, rules);
    const target = existing ? realpathSync(name) : name;
    const hidden = hiddenName(target);
    const parts: string[] = [];
    let appending = Promise.resolve();
    return {
      name,
      write: async (shard, bytes) => {
        if (this.discarded) return;
        parts[shard] ??= this.create(`${hidden}.${shard}.part`);
        await (appending = append(parts[shard], bytes));
      },
      commit: async () => {
        const files = parts.map((_, i) =>
          sharded ? shardName(name, i, parts.length, rules.isTable) : name,
        );
        for (const [i, from] of parts.entries()) {
          await flushToDisk(from, existing?.mode);
          this.ready.push({ from, to: sharded ? files[i]! : target, name: files[i]! });
        }
        for (const file of replaced) this.replaced.push(file);
        return { files };
      },
      discard: async () => {
        this.discarded = true;
        await appending.catch(() => undefined);
        this.discard();
      },
    };
  }

  /** A hidden folder to fill. Its content appears as the folder `name`, which must be new or empty. */
  folder(name: string): { path: string; commit: () => void } {
    try {
      const exists = statSync(name, { throwIfNoEntry: false }) !== undefined;
      if (exists && readdirSync(name).length > 0)
        throw invalid("the folder is not empty; name a new one", { file: name });
      const target = resolve(name);
      const path = join(
        exists ? target : dirname(target),
        `.tensorwire.${crypto.randomUUID()}.part`,
      );
      mkdirSync(path);
      this.track(this.parts, path);
      // One that exists may be a mount point or someone's working folder, so it is not replaced.
      const commit = (): void => {
        for (const entry of exists ? readdirSync(path) : [""])
          this.ready.push({ from: join(path, entry), to: join(target, entry), name });
      };
      return { path, commit };
    } catch (cause) {
      throw ioError(cause, name);
    }
  }

  /** In one synchronous step, so that an abort comes before all the files or after them. */
  publish(): void {
    if (this.discarded) return;
    // Earlier files all go aside first: a kill must not leave a set that is half old and half new.
    const isSet = this.ready.length + this.replaced.length > 1;
    const earlier = new Map([
      ...this.replaced.map((file) => [resolve(file), file] as const),
      ...this.ready.map(({ to, name }) => [resolve(to), name] as const),
    ]);
    const aside = (isSet ? [...earlier] : []).flatMap(([from, name]) => {
      const stats = lstatSync(from, { throwIfNoEntry: false });
      if (stats?.isDirectory())
        throw new TensorwireError("IO", "is a folder, not a file", { file: name });
      return stats ? [{ from, to: `${hiddenName(from)}.part.old`, name }] : [];
    });
    renameAll([...aside, ...this.ready]);
    unfinished.delete(this);
    this.folders.length = 0;
    this.removeParts(); // Only an emptied folder can be left.
    for (const { to } of aside) rmSync(to, { force: true });
  }

  discard(): void {
    this.discarded = true;
    unfinished.delete(this);
    this.removeParts();
    for (const folder of this.folders.splice(0).reverse()) {
      try {
        rmdirSync(folder);
      } catch {
        // Something else has been put in it meanwhile.
      }
    }
  }

  private removeParts(): void {
    for (const part of this.parts.splice(0)) rmSync(part, { force: true, recursive: true });
  }

  private create(part: string): string {
    closeSync(openSync(part, "wx"));
    this.track(this.parts, part);
    return part;
  }

  private track(paths: string[], path: string): void {
    if (!process.listeners("exit").includes(discardUnfinished))
      process.on("exit", discardUnfinished);
    unfinished.add(this);
    paths.push(path);
  }
}

/** A file, or a set of shards, that appears when it is committed. */
export function fileOutput(path: string | URL, rules: OutputRules): Output {
  const staging = new Staging();
  const output = staging.output(pathOf(path), rules);
  return {
    ...output,
    async commit() {
      const report = await output.commit();
      staging.publish();
      return report;
    },
  };
}
