// What the address of the page says is open, and the request that opens it.

import type { Picked, Request } from "../inspect/index.js";
import { plural } from "../shared/format.js";
import { sampleAt } from "./assets.js";
import type { Source } from "./place.js";

export const SAMPLES = {
  sparse: ["sparse.tfrecord"],
  shapes: ["shapes.tfrecord"],
  weather: ["weather.tfrecord"],
  walks: ["walks.tfrecord"],
  logs: ["logs/train/events.out.tfevents.0", "logs/val/events.out.tfevents.0"],
};

/** What no address can lead back to, by its identity: picked files, pasted text and signed links. */
const local = new Map<string, Request>();

/** Of so many files, so much at each end is read to tell them from others of the same names and sizes. */
const SAMPLED = { files: 8, bytes: 2 ** 14 };

const absolute = (address: string): string => new URL(address, location.href).href;

/** The last part of an address, which leaves out a signed link's secret. */
function shortName(address: string): string {
  const { pathname, host } = new URL(address);
  const last = pathname.split("/").at(-1) || host;
  try {
    return decodeURIComponent(last);
  } catch {
    return last;
  }
}

export function titleOf(names: string[]): string {
  const first = names[0]!.split(/[/\\]/).at(-1)!;
  return names.length > 1 ? `${first} and ${plural(names.length - 1, "other file")}` : first;
}

/** FNV-1a. A page that is not served securely has no hash of the browser's. */
function hashOf(parts: Uint8Array[]): string {
  let hash = 0x811c9dc5;
  for (const part of parts)
    for (let i = 0; i < part.length; i++) hash = Math.imul(hash ^ part[i]!, 0x01000193);
  return (hash >>> 0).toString(36);
}

async function identityOf(request: Request): Promise<string> {
  const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
  if ("pasted" in request) return hashOf([encode(request.pasted)]);
  const files = request.files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  // A link that is signed anew leads to the same data.
  const facts = files.map(({ name, source }) => [
    name,
    typeof source === "string" ? source.split("?")[0] : source.size,
  ]);
  const step = Math.ceil(files.length / SAMPLED.files);
  const ends = files.flatMap(({ source }, i) =>
    typeof source === "string" || i % step !== 0
      ? []
      : [source.slice(0, SAMPLED.bytes), source.slice(-SAMPLED.bytes)],
  );
  // If a file cannot be read, opening it says so.
  const content = await new Blob(ends).arrayBuffer().catch(() => new ArrayBuffer(0));
  return hashOf([encode(JSON.stringify([facts, request.flags])), new Uint8Array(content)]);
}

/** The same for the same data, and another for other data of the same name. */
export async function localSource(request: Request): Promise<Source> {
  const title =
    "pasted" in request ? "Pasted" : titleOf(request.files.map((file) => file.name).sort());
  const source: Source = ["local", title, await identityOf(request)];
  local.set(source.join(), request);
  return source;
}

const remote = (address: string): Request => ({
  files: [{ name: shortName(address), source: address }],
});

export const addressSource = (address: string): Source | Promise<Source> =>
  new URL(address).search || new URL(address).password
    ? localSource(remote(address))
    : ["url", address];

/** Undefined if the user has to open it again. */
export async function requestFor(source: Source): Promise<Request | undefined> {
  const [kind, name] = source;
  if (kind === "local") return local.get(source.join());
  if (kind === "url") return /^https?:/i.test(name) ? remote(name) : undefined;
  if (kind === "sample") {
    const names = Object.hasOwn(SAMPLES, name) ? SAMPLES[name as keyof typeof SAMPLES] : [];
    return { files: names.map((file) => ({ name: file, source: sampleAt(file) })) };
  }
  const { files, split } = (await (await fetch("listing.json")).json()) as {
    files: (Picked & { source: string })[];
    split?: string;
  };
  return { files: files.map((file) => ({ ...file, source: absolute(file.source) })), split };
}
