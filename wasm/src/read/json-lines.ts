import { checkChoice } from "../check.js";
import { PAYLOADS } from "../engine/bindings.js";
import { type Source, toInputs } from "../io/source.js";
import { repeatable } from "./iterate.js";
import { parseOptions, type PayloadOptions } from "./options.js";
import { pumpBatches } from "./pump.js";

export interface JsonLinesOptions extends PayloadOptions {
  /** "json", the default, is for people and jq. "proto-json" is protobuf's own, and loses nothing. */
  format?: "json" | "proto-json" | undefined;
  /** Cuts long lists and strings of the "json" format, for display. */
  abbreviate?: boolean | undefined;
  /** Shows stored tensors and sparse tensors decoded, in the "json" format. */
  tensors?: boolean | undefined;
}

/** The records as JSON, one to a line. Each chunk is UTF-8 that ends at the end of a line. */
export function readJsonLines(
  source: Source,
  options: JsonLinesOptions = {},
): AsyncIterable<Uint8Array> {
  return repeatable(() =>
    pumpBatches(() => toInputs(source), options, {
      eager: true,
      sink: (core) =>
        core.jsonSink({
          ...parseOptions(options, PAYLOADS),
          protoJson: checkChoice(options.format ?? "json", "format", ["json", "proto-json"]) === 1,
          abbreviate: Boolean(options.abbreviate),
          tensors: Boolean(options.tensors),
        }),
    }),
  );
}
