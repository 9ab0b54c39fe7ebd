// From the command line's inputs to a source for the library, which knows what their names mean.

import {
  asSource,
  deferredSource,
  listInputs,
  refuseStandardOutputAmong,
  streamInput,
  withContext,
} from "#internal";
import { type SingleSource, TensorwireError } from "tensorwire";
import { wrongCall } from "./terminal.js";

/** An input that cannot be found is a wrong call, and not bad data. */
export function sourceNamed(names: string[]): SingleSource {
  // Here "-" is standard input even beside a file of that name.
  const sources = names.map((name) =>
    name === "-" ? asSource([streamInput(process.stdin, "standard input")]) : name,
  );
  return deferredSource(async (access, listing) => {
    const inputs = await listInputs(sources, access, listing).catch((error: unknown) => {
      if (!(error instanceof TensorwireError) || error.code !== "IO") throw error;
      throw wrongCall(
        error.message.replace(/no such file or directory$/, "no such file or folder"),
      );
    });
    refuseStandardOutputAmong(inputs);
    return inputs;
  });
}

/** A program may select a name that no record has, but a name that was typed is then a mistake. */
export const sourceWithFeatures = (
  names: string[],
  features: readonly string[] = [],
): SingleSource => withContext(sourceNamed(names), { needs: features.map((name) => ({ name })) });
