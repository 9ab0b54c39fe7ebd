// Inputs for tests, built from the formats' definitions and not by the library.

import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.cjs");
export const sample = (name) => join(ROOT, "examples", `${name}.tfrecord`);

/** Files from other projects, which are not ours to distribute. */
export const REAL_FILES = process.env.TENSORWIRE_REAL_FILES ?? join(ROOT, "../shared/real-files");
export const REAL_DATA = process.env.TENSORWIRE_REAL_DATA ?? join(ROOT, "../shared/real-data");
export const withRealFiles = { skip: !existsSync(REAL_FILES) && "no folder of real files" };

export const hex = (digits) => new Uint8Array(Buffer.from(digits.replaceAll(" ", ""), "hex"));
export const bytes = (...parts) =>
  new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part))));
export const text = (data) => Buffer.from(data).toString();

const CRC_TABLE = Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

function maskedCrc(data) {
  let crc = -1;
  for (let i = 0; i < data.length; i++) crc = CRC_TABLE[(crc ^ data[i]) & 255] ^ (crc >>> 8);
  crc = ~crc;
  return Buffer.from(Uint32Array.of(((crc >>> 15) | (crc << 17)) + 0xa282ead8).buffer);
}

const withCrc = (data) => Buffer.concat([data, maskedCrc(data)]);

export const header = (length) => withCrc(Buffer.from(BigUint64Array.of(BigInt(length)).buffer));

export function frames(payloads) {
  return new Uint8Array(
    Buffer.concat(
      payloads
        .map((payload) => bytes(payload))
        .flatMap((payload) => [header(payload.length), withCrc(payload)]),
    ),
  );
}

export const ABC = frames(["aaaa", "bbbb", "cccc"]);

export function flip(data, at, bit = 0) {
  const copy = new Uint8Array(data);
  copy[at] ^= 1 << bit;
  return copy;
}

export function varint(value) {
  const out = [];
  for (value = BigInt.asUintN(64, BigInt(value)); value > 127n; value >>= 7n)
    out.push(Number(value & 127n) | 128);
  return [...out, Number(value)];
}

export function field(number, ...parts) {
  const body = bytes(...parts);
  return bytes(varint(number * 8 + 2), varint(body.length), body);
}

export const ints = (...values) => field(3, values.length ? field(1, values.flatMap(varint)) : "");
export const floats = (...values) =>
  field(2, values.length ? field(1, new Float32Array(values).buffer) : "");
export const steps = (...features) => bytes(...features.map((feature) => field(1, feature)));
export const strings = (...values) => field(1, steps(...values));

const map = (number, entries) =>
  field(
    number,
    Buffer.concat(
      Object.entries(entries).map(([key, value]) => field(1, field(1, key), field(2, value))),
    ),
  );
export const example = (features) => map(1, features);
export const sequenceExample = (context, lists) => bytes(map(1, context), map(2, lists));

/** Feature "a": absent, with no kind, empty, and [7]. */
export const FOUR_STATES = [
  hex(""),
  hex("0a070a050a01611200"),
  hex("0a090a070a016112021a00"),
  example({ a: ints(7) }),
];

/** An object with no prototype, as the library's records are. */
export const record = (entries) => Object.setPrototypeOf({ ...entries }, null);

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The items that came before an error, and the error. */
export async function untilError(items) {
  const all = [];
  try {
    for await (const item of items) all.push(item);
  } catch (error) {
    return [all, error];
  }
  throw new Error("no error was thrown");
}

export async function* inChunks(data, size) {
  for (let at = 0; at < data.length; at += size) yield data.subarray(at, at + size);
}

/** Integers below a bound, the same ones on every run. */
export function randomIntegers(state) {
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const scratch = mkdtempSync(join(tmpdir(), "tensorwire-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files in it. */
export function folder(files = {}) {
  const path = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

export const file = (content, name = "data.tfrecord") => join(folder({ [name]: content }), name);

export function cli(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  return { status, stdout, stderr };
}

/** Runs a bash script, in which `tw` is the command. */
export function shell(script, cwd) {
  const prelude = `tw() { '${process.execPath}' '${CLI}' "$@"; }`;
  const { status, stdout, stderr } = spawnSync("bash", ["-c", `${prelude}; ${script}`], {
    cwd,
    encoding: "utf8",
    timeout: 60_000,
  });
  return { status, stdout, stderr };
}

/** Runs an ES module's text in a process of its own, and returns what it prints. */
export function runModule(code, flags = [], options = {}) {
  const result = spawnSync(process.execPath, [...flags, "--input-type=module", "-e", code], {
    cwd: ROOT,
    encoding: "utf8",
    ...options,
  });
  if (result.status !== 0) throw new Error(result.stderr);
  return result.stdout.trim();
}

/** A file of records that are all zeros, which takes next to no room where files can have holes. */
export function fileOfZeros(length, count) {
  const path = file("");
  const crc = maskedCrc(new Uint8Array(length));
  for (let i = 1; i <= count; i++) {
    appendFileSync(path, header(length));
    truncateSync(path, i * (length + 16) - 4);
    appendFileSync(path, crc);
  }
  return path;
}
