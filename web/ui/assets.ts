// The page's other files: beside it on a site, or inside it in inspector.html.

import { fromBase64 } from "#internal";

const embedded = document.getElementById("files");
/** By path, in base64. */
const files = embedded && (JSON.parse(embedded.textContent) as Record<string, string>);

const embeddedFile = (path: string): Uint8Array<ArrayBuffer> | undefined =>
  files ? (fromBase64(files[path]!) as Uint8Array<ArrayBuffer>) : undefined;

export const ICON = files ? `data:image/svg+xml;base64,${files["icon.svg"]}` : "icon.svg";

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
