/** Emscripten's factory. It returns the instance at once; wasm/src/engine/bindings.ts describes that. */
export default function createModule(settings: object): unknown;
