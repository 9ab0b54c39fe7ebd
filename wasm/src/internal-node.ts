// "#internal" in Node: see internal.ts.

export * from "./internal.js";
export { identityOf } from "./io/disk/identity.js";
export { fileInput } from "./io/disk/input.js";
export { entriesOf, refuseOverwrite, refuseStandardOutputAmong } from "./io/disk/overwrite.js";
export { discardUnfinished, Staging } from "./io/disk/staging.js";
export { namesStandardOutput, standardOutput } from "./io/disk/standard-output.js";
