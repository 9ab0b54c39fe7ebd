// The flags that several commands have. Each is named as the library's option is.

import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { PayloadOptions, TensorwireError, ThreadOptions } from "tensorwire";
import { describeDamage } from "./format.js";
import { note, showProgress } from "./terminal.js";

export type ReadFlags = PayloadOptions & ThreadOptions & { skipDamage?: boolean; json?: boolean };

export function count(text: string): number {
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(Number(text))) {
    throw new InvalidArgumentError("It must be a whole number.");
  }
  return Number(text);
}

/** Takes any letter case. */
export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    const found = choices.find((item) => item.toLowerCase() === text.toLowerCase());
    if (found === undefined)
      throw new InvalidArgumentError(`It must be one of ${choices.join(", ")}.`);
    return found;
  });
}

const number = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(count);

const OPTIONS = {
  limit: () => number("-n, --limit <count>", "read at most this many records"),
  skip: () => number("--skip <count>", "pass over this many records first"),
  features: () =>
    new Option(
      "-f, --features <names>",
      "only these features, with commas between; may be repeated",
    ).argParser((text, earlier: string[] = []) => [
      ...earlier,
      ...text.split(/(?<!\\),/).map((name) => name.replaceAll("\\,", ",")),
    ]),
  payload: () =>
    choice("--payload <type>", "what the records are, in place of detection", [
      "Example",
      "SequenceExample",
      "protobuf",
      "text",
      "bytes",
    ]),
  compression: () =>
    choice("--compression <type>", "of the input, in place of detection", ["none", "gzip", "zlib"]),
  skipDamage: () =>
    new Option("--skip-damage", "read on after damage, with a warning for each stretch lost"),
  json: () => new Option("--json", "print the report as JSON"),
  maxRecordBytes: () =>
    number("--max-record-bytes <n>", "limit on one record's size (default: 536870912)"),
  maxFeatureNames: () =>
    number("--max-feature-names <n>", "limit on distinct names (default: 100000)"),
  maxImpliedElements: () =>
    number("--max-implied-elements <n>", "limit on repeats and padding (default: 67108864)"),
  threads: () =>
    number("--threads <n>", "use at most so many, where the input is large enough").default(
      availableParallelism(),
      "all cores",
    ),
  splitBytes: () => number("--split-bytes <n>", "size of the parts that a plain file is read in"),
  maxRetries: () => number("--max-retries <n>", "limit on resuming one download (default: 5)"),
  maxDepth: () => number("--max-depth <n>", "limit on nesting (default: 64)"),
};

export function addOptions(command: Command, ...names: (keyof typeof OPTIONS)[]): Command {
  for (const name of names) command.addOption(OPTIONS[name]());
  return command;
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  tensorwire ${line}`).join("\n")}`;
}

/** The library's options for these flags, with progress and warnings. */
export function withReporting<Flags extends ReadFlags>(flags: Flags): Flags {
  const onDamage: PayloadOptions["onDamage"] = (damage) =>
    note(`warning: ${describeDamage(damage)}`);
  return { ...flags, onProgress: showProgress, onDamage: flags.skipDamage ? onDamage : undefined };
}

/** An error's message, with a limit named as its flag. */
export function asFlags({ code, message }: TensorwireError): string {
  if (!["LIMIT", "INVALID_ARGUMENT", "IO"].includes(code)) return message;
  return message.replace(
    /\bmax(RecordBytes|FeatureNames|ImpliedElements|Depth|Retries)\b/,
    (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
  );
}
