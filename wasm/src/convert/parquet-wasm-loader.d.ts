// Made by scripts/build.js.
declare module "parquet-wasm-loader" {
  export default function load(
    wasm: Uint8Array,
    queue: typeof queueMicrotask,
  ): typeof import("parquet-wasm/node");
}
