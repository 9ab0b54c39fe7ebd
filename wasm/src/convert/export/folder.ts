import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ioError } from "#internal";
import { type FolderPart, inRecord, METADATA } from "./files.js";

/** Fills `folder`, which will be called `name`. */
export async function writeFolder(
  parts: AsyncIterable<FolderPart>,
  folder: string,
  name: string,
): Promise<void> {
  const made = new Set<string>();
  for await (const part of parts) {
    const within = "path" in part ? part.path : [METADATA];
    const path = join(folder, ...within);
    try {
      if (made.size < made.add(dirname(path)).size) mkdirSync(dirname(path), { recursive: true });
      if ("path" in part) writeFileSync(path, part.bytes, { flag: "wx" });
      else appendFileSync(path, part.metadata);
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "EEXIST" || !("path" in part))
        throw ioError(cause, join(name, ...within));
      const reason = `${JSON.stringify(within.join("/"))} would be the name of two files; give a --name that differs for each record, as with {#} for its number`;
      throw inRecord(part.record, new Error(reason), name);
    }
  }
}
