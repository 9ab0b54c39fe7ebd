// The arrays of a .npz file, which is a ZIP file of .npy files.

import { configure, type FileEntry, Reader, ZipReader } from "@zip.js/zip.js";
import { badInput, bytesAt, type File } from "./common.js";

configure({ useWebWorkers: false });

export interface Member {
  /** Without .npy. */
  name: string;
  size: number;
  /** Its checksum is checked at the end. */
  read(take: (chunk: Uint8Array) => void): Promise<void>;
}

class InputReader extends Reader<File> {
  constructor(private readonly file: File) {
    super(file);
    this.size = file.input.size!;
  }

  override readUint8Array(begin: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    return bytesAt(this.file, begin, begin + length);
  }
}

export async function membersOf(file: File): Promise<Member[]> {
  const refuse =
    (what: string) =>
    (cause: unknown): never => {
      file.retry.signal?.throwIfAborted();
      const isOurs = (cause as Error).name === "TensorwireError";
      throw badInput(
        file.name,
        undefined,
        isOurs ? cause : `${what} (${(cause as Error).message})`,
      );
    };
  const entries = await new ZipReader(new InputReader(file))
    .getEntries()
    .catch(refuse("it is not a whole ZIP file, as a .npz file is"));
  return entries
    .filter((entry): entry is FileEntry => !entry.directory)
    .map((entry) => ({
      name: entry.filename.replace(/\.npy$/, ""),
      size: entry.uncompressedSize,
      async read(take) {
        await entry
          .getData(new WritableStream({ write: take }), { checkSignature: true })
          .catch(refuse(`its member ${entry.filename} is damaged`));
      },
    }));
}
