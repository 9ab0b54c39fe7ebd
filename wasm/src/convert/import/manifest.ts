import { readFileSync } from "node:fs";
import { isObject } from "#internal";
import type { Manifest } from "../folder-layout.js";
import { badInput } from "./common.js";

export function readManifest(path: string): Manifest {
  try {
    const manifest = JSON.parse(readFileSync(path, "utf8")) as Manifest;
    if (manifest.version !== 1)
      throw new Error(`it has version ${String(manifest.version)}, and only 1 is known here`);
    const isNames = (map: unknown): boolean =>
      isObject(map) && Object.values(map).every((name) => typeof name === "string");
    if (isNames(manifest.media) && isNames(manifest.names) && typeof manifest.schema === "string")
      return manifest;
    throw new Error("it is damaged; without it the folder is read as any other");
  } catch (error) {
    throw badInput(path, undefined, error);
  }
}
