// The flags that several commands have. Each is named as the library's option is.

import { availableParallelism } from "node:os";
import { ALLOWANCES, headersOf, namesIn, parseSize, TABLE_FORMATS } from "#internal";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { PayloadOptions, TensorwireError, ThreadOptions } from "tensorwire";
import { describeDamage, printable } from "./format.js";
import { note, showProgress, showWarning } from "./terminal.js";

export type ReadFlags = PayloadOptions &
  ThreadOptions & { skipDamage?: boolean; json?: boolean; header?: string[] };

export function count(text: string): number {
  if (!/^\d+$/.test(text) || !Number.isSafeInteger(Number(text))) {
    throw new InvalidArgumentError("It must be a whole number.");
  }
  return Number(text);
}

export function byteSize(text: string): number {
  const bytes = parseSize(text);
  if (bytes === undefined)
    throw new InvalidArgumentError("It must be a size, such as 5000, 100MB or 2GiB.");
  return bytes;
}

/** For a flag that takes names with commas between, and may be repeated. */
export const names = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...namesIn(text, "names")!,
];

/** For a flag that takes pairs with commas between, and may be repeated. */
export const pairs = (text: string, earlier?: string): string =>
  earlier === undefined ? text : `${earlier},${text}`;

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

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

const size = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(byteSize);

const OPTIONS = {
  where: () =>
    new Option(
      "-w, --where <expression>",
      "only records for which this holds; if repeated, all must",
    ).argParser((text, earlier?: string) =>
      earlier === undefined ? text : `(${earlier}) and (${text})`,
    ),
  limit: () => number("-n, --limit <count>", "read at most this many records"),
  skip: () => number("--skip <count>", "skip this many records first"),
  features: () =>
    new Option(
      "-f, --features <names>",
      "only these features, with commas between; may be repeated",
    ).argParser(names),
  payload: () =>
    choice("--payload <type>", "what the records are, in place of detection", [
      "Example",
      "SequenceExample",
      "protobuf",
      "text",
      "bytes",
    ]),
  compression: () =>
    choice("--compression <type>", "of the input, in place of detection", [
      "none",
      "gzip",
      "zlib",
      "snappy",
      "zstd",
      "array_record",
    ]),
  message: () =>
    new Option(
      "--message <name>",
      "print field names: Event, PredictionLog, ExampleListWithContext, or one of --proto",
    ),
  proto: () =>
    new Option("--proto <file>", "a .proto file or a descriptor set; may be repeated").argParser(
      repeated,
    ),
  header: () =>
    new Option(
      "--header <header>",
      "for http(s) inputs, as in 'Authorization: Bearer …'; may be repeated",
    ).argParser(repeated),
  skipDamage: () =>
    new Option("--skip-damage", "read on after damage, with a warning for each byte range lost"),
  allow: () =>
    new Option(
      "--allow <what>",
      `say that this is meant: ${ALLOWANCES.join(", ")}; with commas between`,
    ).argParser(names),
  overwrite: () =>
    new Option(
      "--overwrite",
      "replace a file that is in the inputs' format, or a shard set of another count",
    ).default(false, "no"),
  json: () => new Option("--json", "print the report as JSON"),
  maxRecordBytes: () =>
    size("--max-record-bytes <n>", "limit on one record's size (default: 536870912)"),
  maxFeatureNames: () =>
    number("--max-feature-names <n>", "limit on distinct names (default: 100000)"),
  maxImpliedElements: () =>
    number("--max-implied-elements <n>", "limit on repeats and padding (default: 67108864)"),
  threads: () =>
    number("--threads <n>", "use at most so many, where the input is large enough").default(
      availableParallelism(),
      "all cores",
    ),
  splitBytes: () => size("--split-bytes <n>", "size of the parts that a plain file is read in"),
  maxRetries: () =>
    number(
      "--max-retries <n>",
      "limit on retries in a row that get no further (default: a minute's worth)",
    ),
  maxDepth: () => number("--max-depth <n>", "limit on nesting (default: 64)"),
  from: () =>
    choice("--from <format>", "of the inputs, in place of their names", [
      "tfrecord",
      ...TABLE_FORMATS,
    ]),
  drop: () => new Option("--drop <names>", "leave out these columns of a table").argParser(names),
  cast: () =>
    new Option(
      "--cast <pairs>",
      "columns of a table to int64, float or bytes, as in label=int64",
    ).argParser(pairs),
  schema: () =>
    new Option(
      "--schema <schema>",
      "types in place of inference: Spark DDL or JSON, or a file of either",
    ),
  columns: () =>
    new Option("--columns <names>", "of CSV input that has no header").argParser(names),
  delimiter: () => new Option("--delimiter <character>", "of CSV input, in place of detection"),
  headerLine: () =>
    number("--header-line <number>", "of CSV input that has a title above its header"),
  decimalComma: () => new Option("--decimal-comma", "read 1,5 in CSV input as one and a half"),
  encoding: () => new Option("--encoding <name>", "of CSV or JSON input (default: utf-8)"),
  quoting: () =>
    new Option("--quoting", "in CSV input a quoted cell may span lines that look like rows"),
  noQuoting: () => new Option("--no-quoting", "take quotes in CSV input for ordinary characters"),
  sparseAs: () =>
    choice(
      "--sparse-as <form>",
      "store a sparse matrix's rows as a serialized tensor, or as three features",
      ["serialized", "features"],
    ),
  width: () => number("--width <n>", "of libsvm input (default: its largest index plus one)"),
  raw: () =>
    new Option(
      "--raw <layout>",
      "the dtype and shape of a feature, as in 'x=float32[2,3]'; may be repeated",
    ).argParser(repeated),
  sparse: () =>
    new Option(
      "--sparse <parts>",
      "a sparse tensor's features, as in 'x=indices,values,shape'; may be repeated",
    ).argParser(repeated),
  fillNull: () => new Option("--fill-null", 'write 0, NaN or "" for a null inside a list'),
};

/** How tables are read. */
export const TABLE_FLAGS = [
  "schema",
  "columns",
  "delimiter",
  "headerLine",
  "decimalComma",
  "encoding",
  "quoting",
  "noQuoting",
  "fillNull",
  "sparseAs",
  "width",
] as const;

/** For a command that reads tables as well as TFRecord. */
export const addTableOptions = (command: Command): Command =>
  addOptions(command, "from", "drop", "cast", ...TABLE_FLAGS);

/** Of the commands that report on every feature. */
export const REPORT_OPTIONS = [
  "json",
  "where",
  "limit",
  "features",
  "raw",
  "sparse",
  "skipDamage",
  "allow",
  "payload",
  "compression",
  "threads",
  "splitBytes",
  "maxRecordBytes",
  "header",
  "maxRetries",
  "maxFeatureNames",
  "maxDepth",
] as const;

export function addOptions(command: Command, ...names: (keyof typeof OPTIONS)[]): Command {
  for (const name of names) command.addOption(OPTIONS[name]());
  return command;
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  tensorwire ${line}`).join("\n")}`;
}

/** The library's options for these flags, with progress and warnings. */
export function withReporting<Flags extends ReadFlags>({
  header,
  ...flags
}: Flags): Omit<Flags, "header"> {
  const onDamage: PayloadOptions["onDamage"] = (damage) =>
    note(`warning: ${describeDamage(damage)}`);
  return {
    ...flags,
    // Not in an argParser, whose error would repeat the secret.
    headers:
      header &&
      headersOf(
        header.map(
          (line) =>
            (/^([^:]*):(.*)$/s.exec(line)?.slice(1) as [string, string] | undefined) ?? ["", ""],
        ),
      ),
    onProgress: showProgress,
    onWarning: showWarning,
    onDamage: flags.skipDamage ? onDamage : undefined,
  };
}

/** An error's message, with a limit named as its flag. */
export function asFlags({ code, message }: TensorwireError): string {
  if (!["LIMIT", "INVALID_ARGUMENT", "IO"].includes(code)) return message;
  return message.replace(
    /\bmax(RecordBytes|FeatureNames|ImpliedElements|Depth|Retries)\b/,
    (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
  );
}

/** The expression around a mistake, with a mark under it. */
export function showMistake(expression: string, column: number): void {
  const characters = [...expression.replace(/\s/g, " ")];
  const first = Math.max(column - 60, 0);
  note(`  ${characters.slice(first, column + 30).join("")}`);
  note(`  ${" ".repeat([...printable(characters.slice(first, column - 1).join(""))].length)}^`);
}
