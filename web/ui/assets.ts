// The page's other files: beside it on a site, or inside it in inspector.html.

import { fromBase64 } from "#internal";
import { gunzipSync } from "fflate";

const embedded = document.getElementById("files");
/** By path, gzipped and in base64. */
const files = embedded && (JSON.parse(embedded.textContent) as Record<string, string>);

const embeddedFile = (path: string): Uint8Array<ArrayBuffer> | undefined =>
  files ? gunzipSync(fromBase64(files[path]!)) : undefined;

export const ICON = document.querySelector("link[rel=icon]")!.getAttribute("href")!;

/** Undefined where the library is to fetch it. */
export const MODULE = embeddedFile("tensorwire.wasm");

const WORKER =
  files && URL.createObjectURL(new Blob([embeddedFile("worker.js")!], { type: "text/javascript" }));

/** A page that was opened from the disk cannot start a worker as a module. */
export const startWorker = (): Worker =>
  WORKER ? new Worker(WORKER) : new Worker("worker.js", { type: "module" });

export function sampleAt(name: string): File | string {
  const bytes = embeddedFile(`samples/${name}`);
  return bytes ? new File([bytes], name) : new URL(`samples/${name}`, location.href).href;
}
