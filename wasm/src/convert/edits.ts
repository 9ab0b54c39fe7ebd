// The options `set`, `features`, `drop`, `rename` and `cast`, as the core's editor takes them.

import {
  type CoreDeclared,
  type CoreEdits,
  type CoreSetting,
  invalid,
  isObject,
  parseSetting,
  KINDS,
  mustBe,
  type NeededName,
  namesIn,
  pairsIn,
} from "#internal";
import type { Settings } from "./types.js";

const OTHER_SPELLINGS = new Map([
  ["int", "int64"],
  ["float32", "float"],
  ["string", "bytes"],
  ["text", "bytes"],
]);

function kindOf(name: string, given: unknown): number {
  const spelled = typeof given === "string" ? given.toLowerCase() : "";
  const kind = KINDS.findIndex((one) => one === (OTHER_SPELLINGS.get(spelled) ?? spelled));
  if (kind < 0) throw mustBe(`the cast of ${JSON.stringify(name)}`, "int64, float or bytes", given);
  return kind;
}

/** Whether it is one of these names, or in its group, as `meta/a` is in `meta`. */
export const isUnder = (name: string, groups: readonly string[]): boolean =>
  groups.some((group) => name === group || name.startsWith(`${group}/`));

function settingsOf(options: Settings): CoreSetting[] {
  const { set = [] } = options;
  const texts: unknown[] = isObject(set)
    ? Object.entries(set).map(([name, value]) =>
        typeof value === "string" ? `\`${name.replaceAll("`", "``")}\` = ${value}` : value,
      )
    : [set].flat();
  return texts.map((text) => {
    if (typeof text === "string") return parseSetting(text, options);
    throw mustBe("set", 'text such as "n = len(ids)", or { n: "len(ids)" }', text);
  });
}

export const isSet = (name: string, { set }: Pick<CoreEdits, "set">): boolean =>
  set.some((one) => one.name === name);

/** The features of the input that `set` computes with. */
export const namesReadBy = ({ set }: CoreEdits): CoreSetting["reads"] =>
  set.flatMap(({ reads }, i) => reads.filter(({ name }) => !isSet(name, { set: set.slice(0, i) })));

export function editsOf(options: Settings): CoreEdits {
  const keep = namesIn(options.features, "features");
  const drop = namesIn(options.drop, "drop") ?? [];
  const rename = pairsIn(options.rename, "rename", "old=new").map(([from, to]) => {
    if (typeof to === "string" && to !== "") return { from, to };
    throw mustBe(`the new name of ${JSON.stringify(from)}`, "a name", to);
  });
  // A cast comes last, so it goes by the new name. The old one does too, where nothing else has it.
  const cast = pairsIn(options.cast, "cast", "label=int64").flatMap(([name, kind]) => {
    const renamed = rename.filter(({ to }) => to === name).map(({ from }) => from);
    return (renamed.length > 0 ? renamed : [name]).map((old) => ({
      name: old,
      kind: kindOf(name, kind),
    }));
  });
  const set = settingsOf(options);
  // A table's column may be cast only to say how `set` is to read it.
  const isRead = (name: string, first = 0): boolean =>
    set.slice(first).some(({ reads }) => reads.some((one) => one.name === name));
  const onlyCast = cast.map(({ name }) => name).filter((name) => !isRead(name));
  for (const name of [...rename.map(({ from }) => from), ...onlyCast]) {
    if (drop.includes(name) || (keep && !isUnder(name, keep)))
      throw invalid(
        `${JSON.stringify(name)} is left out by --features or --drop, which go by the input's names, so it cannot be renamed or cast`,
      );
  }
  for (const [i, { name }] of set.entries()) {
    if (keep && !isUnder(name, keep) && !isRead(name, i + 1))
      throw invalid(`${JSON.stringify(name)} is set, but --features leaves it out; add it there`);
  }
  return { set, keep, drop, rename, cast };
}

/** An import gives an array `x` the feature `x/shape`, which goes where `x` goes. `names` are the import's. */
export function withShapes(edits: CoreEdits, names: readonly string[]): CoreEdits {
  const named = new Set(namesInEdits(edits).map(({ name }) => name));
  const hasShape = (name: string): boolean =>
    names.includes(name) && names.includes(`${name}/shape`) && !named.has(`${name}/shape`);
  const widened = (some: readonly string[]): string[] =>
    some.flatMap((name) => (hasShape(name) ? [name, `${name}/shape`] : name));
  const shapes = edits.rename
    .filter(({ from }) => hasShape(from))
    .map(({ from, to }) => ({ from: `${from}/shape`, to: `${to}/shape` }));
  return {
    ...edits,
    keep: edits.keep && widened(edits.keep),
    drop: widened(edits.drop),
    rename: [...edits.rename, ...shapes],
  };
}

/** What the input must have. To `keep` and `drop`, a name such as `meta` also stands for `meta/a` and `meta/b`. */
export function namesInEdits(edits: CoreEdits): NeededName[] {
  const { set, keep = [], drop, rename, cast } = edits;
  const exact = [...rename.map(({ from }) => from), ...cast.map(({ name }) => name)];
  return [
    ...namesReadBy(edits).filter(({ mayBeAbsent }) => !mayBeAbsent),
    ...[...keep, ...drop]
      .filter((name) => !set.some((one) => isUnder(one.name, [name])))
      .map((name) => ({ name, isGroup: true })),
    ...exact.filter((name) => !isSet(name, edits)).map((name) => ({ name })),
  ];
}

/** Whether it does more than `features`, which every reader can do by itself. */
export const changesFeatures = ({ set, drop, rename, cast }: CoreEdits): boolean =>
  set.length + drop.length + rename.length + cast.length > 0;

/** Whether the feature gets new values, so that what was known of its type no longer holds. */
export const isSetOrCast = (name: string, { set, cast }: CoreEdits): boolean =>
  [...set, ...cast].some((one) => one.name === name);

/** What is declared of the features after the edits. */
export function renamedDeclarations(
  declared: readonly CoreDeclared[],
  renamed: (name: string) => string,
  edits: CoreEdits,
): CoreDeclared[] {
  return declared
    .filter(({ name }) => !isSetOrCast(name, edits))
    .map((one) => ({ ...one, name: renamed(one.name), parts: one.parts.map(renamed) }))
    .sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)));
}

/** The shapes of what is exploded lose their first size, unless they are those of one raw value. */
export function declarationsOfSteps(
  declared: readonly CoreDeclared[],
  names: readonly string[],
): CoreDeclared[] {
  return declared.map((one) => {
    const hasSteps = one.encoding === 0 || (one.shape[0] === -1n && one.shape.length > 1);
    return isUnder(one.name, names) && hasSteps ? { ...one, shape: one.shape.slice(1) } : one;
  });
}
