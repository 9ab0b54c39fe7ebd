// Shard sets, whose files are named STEM-00000-of-00004 with any ending, and what can be wrong with them.

import { invalid } from "../base/errors.js";
import { groupBy } from "../base/names.js";
import { platform } from "../base/platform.js";
import { grouped, plural } from "../base/words.js";
import type { Input } from "../types/io.js";
import type { Warning } from "../types/warning.js";
import { isCompanionName } from "./names.js";

const MISSING_IN_MESSAGE = 5;
const MOST_LISTED = 1000;

export interface Shard {
  name: string;
  stem: string;
  index: number;
  count: number;
  /** How many digits the count is written with. */
  width: number;
  ending: string;
}

export function parseShard(name: string): Shard | undefined {
  const [, stem, index, count, ending] = /^(.*)-(\d{5,})-of-(\d{5,})([^/\\]*)$/s.exec(name) ?? [];
  if (stem === undefined) return undefined;
  const numbers = { index: Number(index), count: Number(count), width: count!.length };
  return { name, stem, ...numbers, ending: ending! };
}

export function shardName(stem: string, index: number, count: number, width = 5): string {
  const digits = (number: number): string => String(number).padStart(width, "0");
  return `${stem}-${digits(index)}-of-${digits(count)}`;
}

/** The name of a shard's whole set, as in `train@4.gz`. */
export const setName = ({ stem, count, ending }: Shard): string => `${stem}@${count}${ending}`;

/**
 * `train@4` is train-00000-of-00004 and so on, with any one ending, and their companions; `train@4.gz`
 * has that ending. `shardsOf` finds those that have a stem.
 */
export async function shardSet(
  name: string,
  shardsOf: (stem: string) => Shard[] | Promise<Shard[]>,
): Promise<string[]> {
  const [, stem, count, ending] = /^(.*)@(\d+)([^/\\]*)$/s.exec(name) ?? [];
  if (stem === undefined) return [];
  const shards = (await shardsOf(stem)).filter(
    (shard) => shard.count === Number(count) && (ending === "" || shard.ending === ending),
  );
  const all = groupBy(shards, setName).map(([first]) => first!);
  const data = all.filter((set) => !isCompanionName(set.name));
  const sets = data.length > 0 ? data : all;
  if (sets.length < 2) return shards.map((shard) => shard.name);
  const endings = sets.map((set) => (set.ending ? JSON.stringify(set.ending) : "none"));
  const choices = sets.map((set) =>
    set.ending ? setName(set) : `'${set.stem}-*-of-${set.name.slice(-set.width)}'`,
  );
  const reason = `its shards have ${sets.length} endings, ${endings.join(" and ")}, and would be read as many times; name one set, as ${choices.join(" or ")}`;
  throw invalid(reason, { file: name });
}

type InputShard = Shard & { input: Input };

function missingFrom(set: InputShard[]): Warning[] {
  const { stem, count, width, ending, input } = set[0]!;
  if (set.length === 1 && !input.listed) return []; // One shard that is named alone is meant.
  const present = new Set(set.map(({ index }) => index).filter((index) => index < count));
  const left: string[] = [];
  for (let i = 0; i < count && left.length < MOST_LISTED; i++)
    if (!present.has(i)) left.push(shardName(stem, i, count, width) + ending);
  if (left.length === 0) return [];
  // Only on the disk and in a listing can a shard that is gone be told from one that was not asked for.
  const canTell = input.path !== undefined || input.listed !== undefined;
  const gone = left.filter(
    (name) => input.listed?.lacks(name) ?? (canTell && !platform.files!.exists(name)),
  );
  // Names that leave out a shard which is there were chosen. All that are there may be a shell's glob.
  const isMissing = input.listed ? gone.length > 0 : gone.length === left.length;
  const files = isMissing ? gone : left;
  const total = count - present.size - (left.length - files.length);
  const names = files.slice(0, MISSING_IN_MESSAGE).join(", ");
  const more = total > MISSING_IN_MESSAGE ? ", …" : "";
  const message = `${plural(total, "shard")} ${isMissing ? "missing" : "not among the inputs"}: ${names}${more}`;
  return [{ code: isMissing ? "MISSING_SHARDS" : "SOME_SHARDS", message, files }];
}

/** What two copies of one data set have in common, even if one is compressed or is a single file. */
export const baseName = (name: string): string =>
  (parseShard(name)?.stem ?? name).replace(/\.(gz|zz|zlib|deflate)$/i, "");

/** The names of the sets and single files among these. */
export const copiesAmong = (names: string[]): string[] => [
  ...new Set(names.map((name) => ((shard) => (shard ? setName(shard) : name))(parseShard(name)))),
];

const doubled = (message: string, files: string[]): Warning[] => [
  { code: "DOUBLED_FILES", message, files: files.slice(0, MOST_LISTED) },
];

function sharingAStem(names: string[]): Warning[] {
  const copies = copiesAmong(names);
  if (copies.length < 2 || !names.some(parseShard)) return [];
  return doubled(
    `${copies.join(" and ")} have one stem, so records may be read twice; remove all but one, or name the one to read`,
    names,
  );
}

function reachedTwice(inputs: readonly Input[]): Warning[] {
  const files = inputs.filter(({ size, identity }) => size && identity);
  const way = ({ name, listed }: Input): string => (listed ? `${name} in ${listed.name}` : name!);
  // Whoever gives the same name twice means that, and so does whoever names a file and a link to it.
  const repeated = groupBy(files, ({ identity }) => identity!)
    .filter((same) => same.some(({ listed }) => listed))
    .map((same) => {
      const names = [...new Set(same.map(({ name }) => name!))];
      return names.length > 1 ? names : [...new Set(same.map(way))];
    })
    .filter((names) => names.length > 1);
  if (repeated.length === 0) return [];
  const more =
    repeated.length > 1 ? `, like those of ${plural(repeated.length - 1, "other file")}` : "";
  return doubled(
    `${repeated[0]!.join(" and ")} are one file, so its records are read twice${more}`,
    repeated.flat(),
  );
}

/** For a file that was read to its end with no damage. One that was cut between two records has none. */
export function wrongLength(
  { name, expectedRecords }: Input,
  records: number,
): Warning | undefined {
  if (records === (expectedRecords ?? records)) return undefined;
  const message = `${name} has ${plural(records, "record")}, and dataset_info.json says ${grouped(expectedRecords!)}`;
  return { code: "SHARD_LENGTH", message, files: [name!] };
}

/** Shards that are missing from the inputs, and files that repeat each other. */
export function shardWarnings(inputs: readonly Input[]): Warning[] {
  const whole = inputs.filter(({ name, once, start }) => name !== undefined && !once && !start);
  const shards = whole.flatMap((input) => {
    const shard = !input.tfds && parseShard(input.name!); // Of TFDS, the metadata decides.
    return shard ? [{ ...shard, input }] : [];
  });
  return [
    ...groupBy(shards, setName).flatMap(missingFrom),
    ...groupBy(
      // Whoever names two sets, one after the other, means both.
      whole
        .filter(({ listed }) => !listed || !/@\d+[^/\\]*$/.test(listed.name))
        .map(({ name }) => name!),
      baseName,
    ).flatMap(sharingAStem),
    ...reachedTwice(whole),
  ];
}
