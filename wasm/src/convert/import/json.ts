// JSON Lines, or any objects one after another or in an array.

import type { TextSettings } from "#internal";
import {
  checkNameCount,
  type Context,
  type File,
  frameRules,
  type Frames,
  type Importer,
} from "./common.js";
import {
  type Column,
  type ColumnType,
  constantColumns,
  type Evidence,
  firstOf,
  kindOfValues,
  refuseMix,
  type Remarks,
  toCoreColumn,
} from "./evidence.js";
import { TextFile } from "./text-file.js";
import { importText, type TextTable } from "./text-import.js";
import { readText, type TextSource } from "./text-pass.js";

const FORMS = [undefined, "json", "proto-json"];

async function typeOf(column: Column, context: Context, remarks: Remarks): Promise<ColumnType> {
  const { name, object } = column;
  const given = context.given.get(name);
  if (object) {
    const value = firstOf(
      column.integer,
      column.float,
      column.exponentCode,
      column.notFiniteText,
      column.bytes,
    );
    if (value)
      await refuseMix(
        name,
        [
          ["an object", object],
          ["a plain value", value],
        ],
        "leave it out with --drop",
      );
    await kindOfValues(column); // Its lists may be too deep.
    return { name, form: "object" };
  }
  const isText = context.casts.get(name) === "bytes" && !column.tooDeep;
  const kind = given?.kind ?? (isText ? "bytes" : await kindOfValues(column));
  remarks.addLoss(column, kind);
  return {
    name,
    form: "json",
    kind,
    isFeatureList: given?.depth === 2 || column.listOfLists !== undefined,
  };
}

/** The columns that are wanted, and the objects around them. */
function chosenAmong({ columns }: Evidence, { selection }: Context): Column[] {
  const chosen = new Set<Column>();
  for (const column of columns.values()) {
    const within: string[] = [];
    for (let { parent } = column; parent !== undefined; { parent } = columns.get(parent)!)
      within.unshift(parent);
    if (selection.wants(column.name, within))
      for (const name of [...within, column.name]) chosen.add(columns.get(name)!);
  }
  return [...chosen];
}

/** With `member`, each file is an object, and the records are the items of its array of that name. */
function sourcesOf(
  files: TextFile[],
  types: ColumnType[],
  evidence: Evidence | undefined,
  context: Context,
  member?: string,
): TextSource[] {
  const { options, selection, given } = context;
  const positions = new Map(types.map(({ name }, i) => [name, i]));
  const columns = types.map((type) => ({
    ...toCoreColumn(type, context),
    parent: positions.get(evidence?.columns.get(type.name)!.parent as string),
  }));
  const isSequence =
    types.some((type) => type.isFeatureList) ||
    [...given.values()].some(({ depth }) => depth === 2);
  const form = options.format && FORMS.indexOf(options.format) - 1;
  const settings: TextSettings = {
    ...frameRules(context, isSequence),
    columns,
    fillNull: options.fillNull ?? false,
    json: { form, member, ...selection.jsonChoices() },
  };
  return files.map((file) => {
    const constants = evidence ? constantColumns(file.file, evidence, context) : [];
    return {
      file,
      begin: 0,
      settings:
        constants.length > 0 ? { ...settings, columns: [...columns, ...constants] } : settings,
    };
  });
}

/** The items of one array in a file that is an object, with every value of those names as text. */
export async function* importMember(
  file: File,
  member: string,
  names: string[],
  context: Context,
): AsyncGenerator<Frames> {
  const types = names.map((name) => ({ name, form: "json", kind: "bytes" }) as const);
  const sources = sourcesOf(
    [new TextFile(file, context.options.encoding)],
    types,
    undefined,
    context,
    member,
  );
  for await (const { arrays } of readText(
    sources,
    { observes: false, skip: 0, end: Infinity },
    context,
  ))
    yield arrays[0];
}

export const importJson: Importer = (inputs, context) => {
  const files = inputs.map((file) => new TextFile(file, context.options.encoding));
  const checked = (columns: Column[], { name }: TextFile): Column[] => {
    checkNameCount(columns.filter(({ object }) => !object).length, context, name);
    return columns;
  };
  let checkedAt = 0;
  const table: TextTable = {
    untyped: sourcesOf(files, [], undefined, context),
    onBlock(evidence, { source }) {
      // Objects that are used as maps may bring new names without end.
      if (evidence.columns.size <= 2 * checkedAt) return;
      checkedAt = evidence.columns.size;
      checked(chosenAmong(evidence, context), files[source]!);
    },
    async typed(evidence, remarks) {
      const types: ColumnType[] = [];
      for (const column of checked(chosenAmong(evidence, context), files[0]!))
        types.push(await typeOf(column, context, remarks));
      return sourcesOf(files, types, evidence, context);
    },
  };
  return importText(table, context);
};
