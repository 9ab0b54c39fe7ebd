import { invalid, ioError, mustBe } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { Output, OutputRules } from "../base/types/io.js";
import type { Destination, NodeWritable } from "../base/types/source.js";

export function nodeStreamOutput(stream: NodeWritable, name?: string): Output {
  const finished = (start: (done: (error?: Error | null) => void) => void): Promise<void> =>
    new Promise((resolve, reject) => start((error) => (error ? reject(error) : resolve())));
  stream.on("error", () => undefined); // It also reaches the callback of the call that met it.
  return {
    name,
    write: (_, bytes) => finished((done) => stream.write(bytes, done)),
    commit: () => finished((done) => stream.end(done)).then(() => ({ files: name ? [name] : [] })),
    discard: () => Promise.resolve(void stream.destroy()),
  };
}

function webStreamOutput(stream: WritableStream<Uint8Array>): Output {
  if (stream.locked) throw invalid("the stream is locked by another writer");
  const writer = stream.getWriter();
  return {
    name: undefined,
    write: (_, bytes) => writer.write(bytes),
    commit: () => writer.close().then(() => ({ files: [] })),
    // Not awaited, since it waits for a write that may never end.
    discard: (reason) => Promise.resolve(void writer.abort(reason).catch(() => undefined)),
  };
}

function memoryOutput(): Output {
  let chunks: Uint8Array[] = [];
  return {
    name: undefined,
    write: (_, bytes) => Promise.resolve(void chunks.push(bytes)),
    async commit() {
      return {
        files: [],
        data: new Uint8Array(await new Blob(chunks as Uint8Array<ArrayBuffer>[]).arrayBuffer()),
      };
    },
    discard: () => Promise.resolve(void (chunks = [])),
  };
}

export function toOutput(destination: Destination | undefined, rules: OutputRules): Output {
  const file = destination ? platform.files?.output(destination, rules) : undefined;
  if (file) return file;
  if (destination === "") throw invalid("the path to write to is empty");
  if (typeof destination === "string" || destination instanceof URL)
    throw invalid("only Node can write to a path; use a WritableStream, or null for memory");
  if (rules.shards) throw invalid("shards can only be written to a path");
  if (destination === null || destination === undefined) return memoryOutput();
  if (typeof destination === "object" && "getWriter" in destination)
    return webStreamOutput(destination);
  if (typeof destination.end === "function") return nodeStreamOutput(destination);
  throw mustBe("the destination", "a path, a writable stream or null", destination);
}

/** A stream to a file that, like a writer's, appears under its name only once it is closed. Node only. */
export function createAtomicFile(path: string | URL): WritableStream<Uint8Array> {
  if (typeof path !== "string" && !(path instanceof URL))
    throw mustBe("the path", "a string or a URL", path);
  const output = toOutput(path, { allow: "doubled-files" }); // It need not be data at all.
  const orDiscard = async (step: Promise<unknown>): Promise<void> => {
    try {
      await step;
    } catch (cause) {
      await output.discard();
      throw ioError(cause, output.name);
    }
  };
  return new WritableStream({
    start: () => orDiscard(output.write(0, new Uint8Array(0))),
    write: (bytes) => orDiscard(output.write(0, bytes)),
    close: () => orDiscard(output.commit()),
    abort: () => output.discard(),
  });
}
