// What the address of the page says is open, and the request that opens it.

import type { Picked, Request } from "../inspect/index.js";
import { plural } from "../shared/format.js";
import type { Source } from "./place.js";

export const SAMPLES = {
  sparse: ["sparse.tfrecord"],
  shapes: ["shapes.tfrecord"],
  weather: ["weather.tfrecord"],
  walks: ["walks.tfrecord"],
  logs: ["logs/train/events.out.tfevents.0", "logs/val/events.out.tfevents.0"],
};

/** What no address can lead back to: picked files, pasted text and signed links. */
const local = new Map<string, Request>();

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

/** A name that is taken gets a number, so that Back finds each. */
export function localSource(request: Request): Source {
  const title =
    "pasted" in request ? "Pasted" : titleOf(request.files.map((file) => file.name).sort());
  let name = title;
  for (let number = 2; local.has(name); number++) name = `${title} (${number})`;
  local.set(name, request);
  return ["local", name];
}

const remote = (address: string): Request => ({
  files: [{ name: shortName(address), source: address }],
});

export const addressSource = (address: string): Source =>
  new URL(address).search || new URL(address).password
    ? localSource(remote(address))
    : ["url", address];

/** Undefined if the user has to open it again. */
export async function requestFor([kind, name]: Source): Promise<Request | undefined> {
  if (kind === "local") return local.get(name);
  if (kind === "url") return /^https?:/i.test(name) ? remote(name) : undefined;
  if (kind === "sample") {
    const names = Object.hasOwn(SAMPLES, name) ? SAMPLES[name as keyof typeof SAMPLES] : [];
    return { files: names.map((file) => ({ name: file, source: absolute(`samples/${file}`) })) };
  }
  const { files, split } = (await (await fetch("listing.json")).json()) as {
    files: (Picked & { source: string })[];
    split?: string;
  };
  return { files: files.map((file) => ({ ...file, source: absolute(file.source) })), split };
}
