// From the options `message` and `proto` to the types that the core prints records with.

import { invalid, mustBe } from "../../base/errors.js";
import { nearestName } from "../../engine/nearest.js";
import { platform } from "../../base/platform.js";
import { tryDecodeText } from "../../base/text.js";
import type { CoreMessageType } from "../../engine/bindings.js";
import { readWhole } from "../../io/input.js";
import { folderAndFile } from "../../io/file-names.js";
import { listInputs } from "../../io/source.js";
import type { Access, Input } from "../../base/types/io.js";
import type { Source } from "../../base/types/source.js";
import { BUILT_IN } from "./built-in.js";
import { type Definitions, tableOf } from "./definitions.js";
import { parseDescriptorSet } from "./descriptor-set.js";
import { parseProto, wellKnown } from "./proto-text.js";

const NAMES_IN_MESSAGE = 8;

/** An import is written from the root of its project, which is the file's own folder or one above it. */
function findImport(path: string, importer: Input): Input | undefined {
  const { files } = platform;
  if (!files || importer.path === undefined) return undefined;
  const [folder] = folderAndFile(importer.path);
  const found = files
    .partsOf(importer.path)
    .map((_, up) => folder + "../".repeat(up) + path)
    .find((name) => files.exists(name));
  return found === undefined ? undefined : files.input(found);
}

class Schemas {
  /** Of the files that were given, and of those together with all that they import. */
  readonly own: Definitions = new Map();
  readonly all: Definitions = new Map();
  readonly absentImports = new Set<string>();
  private readonly seen = new Set<unknown>();

  constructor(private readonly access: Access) {}

  async add(inputs: readonly Input[], areOwn: boolean): Promise<void> {
    const fresh = inputs.filter(
      (input) => this.seen.size < this.seen.add(input.identity ?? input).size,
    );
    for (const input of fresh) {
      const bytes = await readWhole(input, this.access);
      const text = tryDecodeText(bytes)?.replace(/^\ufeff/, "");
      const { definitions, imports } =
        text === undefined || /[^\P{Cc}\s]/u.test(text)
          ? { definitions: await parseDescriptorSet(bytes, input.name), imports: [] }
          : await parseProto(text, input.name);
      for (const [name, definition] of definitions) {
        this.all.set(name, definition);
        if (areOwn) this.own.set(name, definition);
      }
      for (const path of imports) {
        const file = findImport(path, input);
        const known = file ? undefined : await wellKnown(path);
        if (file) await this.add([file], false);
        else if (!known) this.absentImports.add(path);
        known?.forEach((definition, name) => this.all.set(name, definition));
      }
    }
  }
}

const messagesIn = (definitions: Definitions): string[] =>
  [...definitions].filter(([, { form }]) => form === "plain").map(([name]) => name);

const listOf = (names: string[]): string =>
  names.slice(0, NAMES_IN_MESSAGE).join(", ") + (names.length > NAMES_IN_MESSAGE ? ", …" : "");

/** The one message that no other holds. It may hold itself, also through a map or a nested type. */
function onlyRoot(definitions: Definitions): string {
  const used = [...definitions].flatMap(([owner, { fields }]) =>
    fields.map(({ type = "" }) => ({ owner, ending: `.${type.replace(/^\./, "")}` })),
  );
  const all = messagesIn(definitions);
  const roots = all.filter(
    (name) =>
      !used.some(
        ({ owner, ending }) => !`${owner}.`.startsWith(`${name}.`) && `.${name}`.endsWith(ending),
      ),
  );
  if (roots.length === 1) return roots[0]!;
  throw invalid(
    all.length === 0
      ? "--proto defines no message"
      : `give --message, since the records could be any of ${listOf(roots.length > 0 ? roots : all)}`,
  );
}

/** By its full name or its last parts; failing that, in any letter case. Earlier sets win. */
function named(wanted: string, sets: Definitions[], offered: string[]): string {
  const ending = `.${wanted.replace(/^\./, "")}`;
  const tests = [
    (name: string) => `.${name}` === ending,
    (name: string) => `.${name}`.endsWith(ending),
    (name: string) => `.${name}`.toLowerCase().endsWith(ending.toLowerCase()),
  ];
  const found = sets
    .flatMap((set) => tests.map((test) => messagesIn(set).filter(test)))
    .find((names) => names.length > 0);
  if (found?.length === 1) return found[0]!;
  if (found)
    throw invalid(`the message ${wanted} could be ${found.join(" or ")}; give its full name`);
  const meant = nearestName(
    wanted,
    offered.map((name) => name.replace(/.*\./, "")),
  );
  const advice = meant
    ? `did you mean ${meant}?`
    : sets.length > 1
      ? `there are ${listOf(offered)}`
      : `${listOf(offered)} are built in, and --proto gives any other`;
  throw invalid(`there is no message ${JSON.stringify(wanted)}; ${advice}`);
}

/** The full names of the messages that these files define. */
export async function messagesDefinedIn(
  inputs: readonly Input[],
  access: Access,
): Promise<string[]> {
  const schemas = new Schemas(access);
  await schemas.add(inputs, true);
  return messagesIn(schemas.own);
}

export async function messageTypes(
  message: string | undefined,
  proto: Source | undefined,
  access: Access,
): Promise<CoreMessageType[]> {
  if (message !== undefined && typeof message !== "string")
    throw mustBe("message", "a message's name", message);
  const builtIn: Definitions = new Map();
  for (const text of BUILT_IN)
    for (const [name, definition] of (await parseProto(text, undefined)).definitions)
      builtIn.set(name, definition);
  if (proto === undefined)
    return tableOf(
      named(message!, [builtIn], ["Event", "PredictionLog", "ExampleListWithContext"]),
      builtIn,
    );

  const schemas = new Schemas(access);
  const inputs = await listInputs(proto, access);
  await schemas.add(
    inputs.filter(({ listed, name }) => !listed || /\.proto$/i.test(name!)),
    true,
  );
  const { own, all, absentImports } = schemas;
  const root = message === undefined ? onlyRoot(own) : named(message, [own, all], messagesIn(own));
  const whyAbsent =
    absentImports.size > 0
      ? `; also give --proto for what it imports: ${listOf([...absentImports])}`
      : "";
  return tableOf(root, new Map([...builtIn, ...all]), whyAbsent);
}
