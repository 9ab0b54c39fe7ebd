// Files and folders, from a picker or a drop.

import type { Picked } from "../inspect/index.js";
import type { JSX } from "preact";

export const pickedOf = (files: Iterable<File>): Picked[] =>
  [...files].map((file) => ({ name: file.webkitRelativePath || file.name, source: file }));

async function filesBelow(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const source = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), source }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readSome = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const found: Picked[][] = [];
  for (let entries; (entries = await readSome()).length > 0;)
    found.push(...(await Promise.all(entries.map(filesBelow))));
  return found.flat();
}

/** Call it in the event's handler, after which the browser takes the items away. */
export async function droppedFiles({ items }: DataTransfer): Promise<Picked[]> {
  const found = [...items]
    .filter(({ kind }) => kind === "file")
    .map(async (item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesBelow(entry) : pickedOf([item.getAsFile()!]);
    });
  return (await Promise.all(found)).flat();
}

export function FilePicker(props: {
  class?: string;
  label: string;
  isFolder?: boolean;
  onPick: (files: Picked[]) => void;
}): JSX.Element {
  return (
    <label class={`button ${props.class ?? ""}`}>
      {props.label}
      <input
        type="file"
        multiple
        class="unseen"
        {...(props.isFolder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) props.onPick(pickedOf(currentTarget.files));
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
