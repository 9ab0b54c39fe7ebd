// From the command line's inputs to a source for the library, which knows what their names mean.

import {
  asSource,
  type Input,
  type Listing,
  refuseStandardOutputAmong,
  streamInput,
  toInputs,
} from "#internal";
import { type Source, TensorwireError, type Warning } from "tensorwire";
import { wrongCall } from "./terminal.js";

/** An input that cannot be found is a wrong call, and not bad data. */
export async function findInputs(
  names: string[],
  onWarning: (warning: Warning) => void,
  listing?: Listing,
): Promise<readonly Input[]> {
  // Here "-" is standard input even beside a file of that name.
  const sources = names.map((name) =>
    name === "-" ? asSource([streamInput(process.stdin, "standard input")]) : name,
  );
  const inputs = await toInputs(sources as Source, onWarning, listing).catch((error: unknown) => {
    if (!(error instanceof TensorwireError) || error.code !== "IO") throw error;
    throw wrongCall(error.message.replace(/no such file or directory$/, "no such file or folder"));
  });
  refuseStandardOutputAmong(inputs);
  return inputs;
}

export async function resolveInputs(names: string[], listing?: Listing): Promise<Source> {
  const warnings: Warning[] = [];
  return asSource(await findInputs(names, (warning) => warnings.push(warning), listing), warnings);
}
