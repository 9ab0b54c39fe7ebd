// "#internal" in Node: see internal.ts.

export * from "./internal.js";
export { identityOf } from "./files/identity.js";
export { fileInput } from "./files/input.js";
export { entriesOf, refuseOverwrite, refuseStandardOutputAmong } from "./files/overwrite.js";
export type { ScratchFile } from "./files/scratch.js";
export { discardUnfinished, Staging } from "./files/staging.js";
export { namesStandardOutput, standardOutput } from "./files/standard-output.js";
