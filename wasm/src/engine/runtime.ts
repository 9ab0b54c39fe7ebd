// The WebAssembly module's life: loading it, calling it, and replacing it after it ran out of memory.

import createModule from "../../prebuilt/tensorwire.js";
import { invalid, placed, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { CODES, type Core } from "./bindings.js";
import { Host } from "./host.js";
import type { Failure, Handle, Result, Sink } from "./results.js";

let wasmBinary: Uint8Array | undefined;
let current: Core | undefined;

export function isLoaded(): boolean {
  return wasmBinary !== undefined;
}

export function load(binary: Uint8Array): Core {
  const core = createModule({
    wasmBinary: binary,
    host: new Host((): Uint8Array => core.HEAPU8),
    locateFile: (name: string) => name,
    printErr: () => undefined, // An abort is thrown as well.
  }) as Core;
  wasmBinary = binary;
  return (current = core);
}

/** The instance for new work. Work in progress keeps the one that it began with. */
export function currentCore(): Core {
  if (current) return current;
  const binary = wasmBinary ?? platform.readWasm?.();
  if (!binary) throw invalid("outside Node, `await init()` must come before any other call");
  return load(binary);
}

function isFailure(result: unknown): result is Failure {
  return typeof result === "object" && result !== null && "failure" in result;
}

/** Enters the module, and throws its failure if it returns one. `files` names the inputs. */
export function callOn<T>(
  core: Core,
  action: (core: Core) => Result<T>,
  files: readonly (string | undefined)[] = [],
): T {
  let result: Result<T>;
  try {
    result = action(core);
  } catch (cause) {
    const aborted =
      cause instanceof WebAssembly.RuntimeError && cause.message.startsWith("Aborted");
    if (!aborted && !(cause instanceof RangeError)) throw cause;
    // The heap is sound, but what the call had allocated is lost. New work gets a new instance, and
    // this one is collected when its last user is done.
    if (current === core) current = undefined;
    throw new TensorwireError("OUT_OF_MEMORY", "out of memory; WebAssembly can use at most 4 GiB", {
      cause,
    });
  }
  if (!isFailure(result)) return result;
  throw toError(result, files);
}

/** The core serves C++ too, so it is here that its messages come to name this library's functions. */
const HINTS: [RegExp, string][] = [
  [
    /^this is a SequenceExample, with the feature list .*/s,
    '$&. Use readSequenceExamples, or payload: "Example" for its context alone',
  ],
  [
    /(?<=^Serialized sparse should be string here), not variant$/,
    "; `deserializeSparse` also takes variants",
  ],
  [/Reorder the entries(?= to create a correctly ordered copy\.$)/, "Use `reorderSparse`"],
];

export function toError(
  { failure }: Failure,
  files: readonly (string | undefined)[] = [],
): TensorwireError {
  const { code, reason, file, ...place } = failure;
  const hinted = HINTS.reduce((text, [pattern, hint]) => text.replace(pattern, hint), reason);
  return new TensorwireError(CODES[code]!, hinted, {
    ...place,
    file: file === undefined ? file : files[file],
  });
}

export function call<T>(action: (core: Core) => Result<T>): T {
  return callOn(currentCore(), action);
}

/** A failure is then about this file. */
export function callAbout<T>(file: string | undefined, action: (core: Core) => Result<T>): T {
  try {
    return call(action);
  } catch (error) {
    throw placed(error, { file });
  }
}

/** Makes a handle for the length of one synchronous use. */
export function using<H extends Handle, T>(
  create: (core: Core) => Result<H>,
  use: (handle: H, core: Core) => T,
): T {
  const core = currentCore();
  const handle = callOn(core, create);
  try {
    return use(handle, core);
  } finally {
    handle.delete();
  }
}

/** What a sink makes of records that are in memory. */
export function decodeAll<T>(create: (core: Core) => Sink<T>, records: Uint8Array[]): T {
  return using(create, (sink, core) => {
    callOn(core, () => sink.addRecords(records));
    return callOn(core, () => sink.take());
  });
}
