import { tryDecodeText } from "./text.js";
import type {
  FileVersion,
  Access,
  Fetch,
  Input,
  Listing,
  Output,
  OutputRules,
  Scratch,
} from "./types/io.js";
import type { Destination } from "./types/source.js";
import type { WorkerHandle } from "./types/threads.js";

/** The file system, where there is one. */
export interface Files {
  /** Opens what a name stands for: a file, a folder, a glob, a shard set or "-". */
  inputs(name: string | URL, listing: Listing): Promise<Input[]>;
  /** Opens one file. With a version, it must still be that. */
  input(path: string | URL, version?: FileVersion): Input;
  /** The identity of the file behind a stream, if there is one. */
  identityOf(stream: object): string | undefined;
  exists(path: string): boolean;
  /** The folders and the name of a path, from the root. */
  partsOf(path: string): string[];
  scratch(): Scratch;
  read(path: string | URL): Uint8Array;
  /** Undefined unless the destination is a file. */
  output(destination: Destination, rules: OutputRules): Output | undefined;
}

/** Object stores, where the environment can give their credentials. */
export interface Buckets {
  inputs(address: string, listing: Listing, access: Access): Promise<Input[]>;
  /** Opens one object, and asks nothing until it is read. */
  input(address: string, access: Access): Input;
}

/** What differs between Node and browsers. These are a browser's; node.ts puts in its own. */
export interface Platform {
  /** Gets the module's bytes, or those of another that lies beside it, where that can be done without `init`. */
  readWasm?: (name?: string) => Uint8Array;
  files?: Files;
  buckets?: Buckets;
  /** Like `fetch`, but a compressed body that ends early is an error. It follows no redirect. */
  fetchCompressed?: Fetch;
  /** What to add to the message about a connection that failed. */
  connectionHint?: () => string;
  /** Makes tables into inputs that give records. It loads `tensorwire/convert`. */
  openTables?: (
    found: readonly Input[],
    format: string,
    options: object,
    isExact: boolean,
  ) => Promise<readonly Input[]>;
  /** Gets a function that makes a zstd frame. */
  loadZstd?: () => Promise<(plain: Uint8Array) => Uint8Array>;
  startWorker?: <Order, Report>(setup: object) => WorkerHandle<Order, Report>;
  isUtf8: (bytes: Uint8Array) => boolean;
  /** Memory that the caller will overwrite whole. */
  allocate: (size: number) => ArrayBuffer;
  /** Lets the event loop run. */
  pause: () => Promise<unknown>;
}

/** By a message where it can, since browsers hold a timer back by 4 ms, and by a second in a hidden tab. */
function nextTask(then: (value?: unknown) => void): void {
  if (typeof MessageChannel === "undefined") return void setTimeout(then);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => then(port1.close());
  port2.postMessage(null);
}

export const platform: Platform = {
  isUtf8: (bytes) => tryDecodeText(bytes) !== undefined,
  allocate: (size) => new ArrayBuffer(size),
  pause: () => new Promise(nextTask),
};
