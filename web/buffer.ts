// The importers of tables use Node's Buffer, which the build gives the worker from here.

export { Buffer } from "buffer";
