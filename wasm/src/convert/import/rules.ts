// From the options to the rules by which the core imports a table.

import {
  checkChoice,
  checkCount,
  type ImportRules,
  invalid,
  ioError,
  isMatrixFormat,
  KINDS,
  mustBe,
  namesIn,
  namesInExpression,
  parseSchema,
  plainRules,
  platform,
} from "#internal";
import type { RowSchema } from "tensorwire";
import { editsOf, isSet, namesReadBy } from "../edits.js";
import type { Format, Settings } from "../types.js";

export function checkTableOptions(options: Settings): void {
  for (const name of ["decimalComma", "quoting", "fillNull"] as const)
    checkChoice(options[name] ?? false, name, [true, false]);
  for (const name of ["delimiter", "encoding"] as const)
    if (typeof (options[name] ?? "") !== "string") throw mustBe(name, "a string", options[name]);
  if (/["\r\n]/.test(options.delimiter ?? ""))
    throw invalid("the delimiter cannot have a quote or a line end");
  checkCount(options.headerLine ?? 1, "headerLine");
  namesIn(options.columns, "columns");
}

export function checkMatrixOptions(from: Format, { sparseAs, width, schema }: Settings): void {
  checkChoice(sparseAs ?? "features", "sparseAs", ["serialized", "features"]);
  checkCount(width ?? 0, "width");
  if (width !== undefined && from !== "libsvm") throw invalid("--width is for libsvm input");
  if (sparseAs !== undefined && !isMatrixFormat(from))
    throw invalid("--sparse-as is for a sparse matrix as the input");
  if (schema !== undefined && isMatrixFormat(from))
    throw invalid("a matrix has its own types, and takes no --schema");
}

/** The option may be the path of a file that has the schema. */
export function schemaOf({ schema }: Settings): RowSchema | undefined {
  if (typeof schema !== "string" || !platform.files?.exists(schema)) return schema;
  try {
    return new TextDecoder().decode(platform.files.read(schema));
  } catch (cause) {
    throw ioError(cause, schema);
  }
}

/** What the job does with the records, beyond what its options say. */
export interface Use {
  /** The names that tell records apart, or "all" for whole records. */
  keys: readonly string[] | "all";
  splitKeys?: readonly string[];
  /** Other names that it looks at. */
  tested?: readonly string[];
  /** The values go to another table, so none may be rounded. */
  isExact: boolean;
}

export function rulesOf(
  options: Settings,
  { keys, splitKeys = [], tested = [], isExact }: Use,
): ImportRules {
  const edits = editsOf(options);
  const { keep, drop } = edits;
  // The cast of a feature that is set is for its new values. One to float also lets the old be rounded.
  const cast = edits.cast.filter(
    ({ name, kind }) => !isSet(name, edits) || KINDS[kind] === "float",
  );
  const read = namesReadBy(edits).map(({ name }) => name);
  // A column that is cast to its digits is computed with as text, through number().
  const isText = (name: string): boolean =>
    cast.some((one) => one.name === name && KINDS[one.kind] === "bytes");
  const filtered = [...namesInExpression(options), ...read.filter((name) => !isText(name))];
  const named = keys === "all" ? [] : keys;
  return {
    ...plainRules(options),
    keep,
    drop,
    tested: [...filtered, ...read, ...named, ...splitKeys, ...tested],
    testsAll: keys === "all",
    ddl: options.schema === undefined ? "" : parseSchema(options.schema).ddl,
    cast,
    filtered,
    keys: named,
    splitKeys,
    // Where whole records are compared, every column is a key.
    isExact: isExact || keys === "all",
    decimalComma: options.decimalComma ?? false,
    isQuotingGiven: options.quoting !== undefined,
    fillNull: options.fillNull ?? false,
  };
}
