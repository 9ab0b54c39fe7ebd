// Which of the files that were dropped are read, and as what. A folder goes by the command's rules,
// except that the page opens what it can.

import {
  ALLOWANCES,
  endingOf,
  formatOf,
  formatsOf,
  type Input,
  isCompanionName,
  isEventLogName,
  isHidden,
  lacksHeader,
  parseShard,
  type TableFormat,
} from "#internal";

export const ACCESS = { maxRetries: 2, signal: undefined, allow: ALLOWANCES };
/** Stands in place of a TFDS split, for the logs of a folder that also has other records. */
export const LOGS = "event logs";

const FILES_TRIED = 3;

const partsOf = ({ name }: Input): string[] => name!.split("/");
export const isInFolder = (input: Input): boolean =>
  input.source instanceof Blob && partsOf(input).length > 1;
const isHiddenInFolder = (input: Input): boolean =>
  isInFolder(input) &&
  partsOf(input)
    .slice(1)
    .some((part) => isHidden(part));
const isLog = ({ name }: Input): boolean => isEventLogName(name);
/** A shard's number is not part of it. */
const extensionOf = ({ name }: Input): string => (parseShard(name!) ? "-" : endingOf(name!));

/** The folder that was dropped, or else the innermost one that has all the files. */
export function rootOf(inputs: Input[]): string {
  const { name, source } = inputs[0]!;
  const folders = [...name!.matchAll(/[/\\]/g)].map(({ index }) => name!.slice(0, index + 1));
  const shared = folders.filter((folder) =>
    inputs.every((input) => input.name!.startsWith(folder)),
  );
  return shared.at(source instanceof Blob ? 0 : -1) ?? "";
}

/** A folder of source code may have a JSON file too, so tables must be half of what there is. */
export async function tableFormatAmong(inputs: Input[]): Promise<TableFormat | undefined> {
  const [format, ...others] = formatsOf(inputs);
  const visible = inputs.filter((input) => !isHiddenInFolder(input));
  const tables = visible.filter(({ name }) => formatOf(name!) === format);
  if (format === "tfrecord" || others.length > 0 || tables.length === 0) return undefined;
  return 2 * tables.length >= visible.length && (await lacksHeader(tables[0]!, ACCESS))
    ? format
    : undefined;
}

/** The extensions under which there are records, other than logs. */
async function recordExtensions(inputs: Input[]): Promise<Set<string>> {
  const [found, tries] = [new Set<string>(), new Map<string, number>()];
  for (const input of inputs.filter(
    (one) => !isLog(one) && !isHiddenInFolder(one) && one.size !== 0,
  )) {
    const extension = extensionOf(input);
    const tried = tries.get(extension) ?? 0;
    if (found.has(extension) || tried === FILES_TRIED) continue;
    tries.set(extension, tried + 1);
    if (!(await lacksHeader(input, ACCESS))) found.add(extension);
  }
  return found;
}

export interface Choice {
  isUnwanted: (input: Input) => boolean | Promise<boolean>;
  /** There are both logs and other records. */
  hasBoth: boolean;
}

/** A file that was picked by itself is kept, whatever its name, if it has records or `isLoose`. */
export async function choiceAmong(
  inputs: Input[],
  wantsLogs: boolean,
  isLoose: (input: Input) => Promise<unknown>,
): Promise<Choice> {
  const hasLogs = inputs.some(isLog);
  const extensions =
    hasLogs || inputs.some(isInFolder) ? await recordExtensions(inputs) : undefined;
  const hasBoth = hasLogs && extensions!.size > 0;
  if (hasLogs && (wantsLogs || !hasBoth)) return { isUnwanted: (input) => !isLog(input), hasBoth };
  async function isUnwanted(input: Input): Promise<boolean> {
    if (isLog(input) || isHiddenInFolder(input)) return true;
    // One that is named as the record files are may be one of them, with a damaged beginning.
    const isUnlike = extensions !== undefined && !extensions.has(extensionOf(input));
    if (!isUnlike && !isCompanionName(input.name!) && !isHidden(partsOf(input).at(-1)!))
      return false;
    return (
      (await lacksHeader(input, ACCESS)) && !(/\.pb$/i.test(input.name!) && (await isLoose(input)))
    );
  }
  return { isUnwanted, hasBoth };
}
