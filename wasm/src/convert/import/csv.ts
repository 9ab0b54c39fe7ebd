// CSV and its kin. A column is numbers, or JSON lists, if all its cells are; otherwise it is text.

import { TensorwireError } from "tensorwire";
import { checkNameCount, type Context, frameRules, type Importer } from "./common.js";
import { readHeader } from "./csv-header.js";
import {
  type Column,
  type ColumnType,
  constantColumns,
  type Evidence,
  firstOf,
  kindOfValues,
  placesOf,
  type Remarks,
  toCoreColumn,
} from "./evidence.js";
import { TextFile } from "./text-file.js";
import { importText, type TextTable } from "./text-import.js";
import type { TextSource } from "./text-pass.js";

async function typeOf(column: Column, context: Context, remarks: Remarks): Promise<ColumnType> {
  const { name, numberCell, jsonCell, localNumberCell: local, textCell } = column;
  const quoted = JSON.stringify(name);
  const text = firstOf(textCell, column.codeCell);
  const form =
    text || Boolean(numberCell) === Boolean(jsonCell) ? "text" : numberCell ? "number" : "json";
  const given = context.given.get(name);
  if (given) {
    remarks.addLoss(column, given.kind);
    const isJson =
      given.depth > 0 || given.type === "vector" || (given.type === "binary" && form === "json");
    return {
      name,
      form: isJson ? "json" : given.kind === "bytes" ? "text" : "number",
      kind: given.kind,
      isFeatureList: given.depth === 2,
    };
  }
  if (context.casts.get(name) === "bytes" && form !== "json")
    return { name, form: "text", kind: "bytes" };
  if (local && !text) {
    const [{ file, line }] = (await placesOf([local])) as [{ file: string; line: string }];
    const advice = context.options.decimalComma
      ? "it does not fit --decimal-comma, so correct it"
      : "use --decimal-comma, remove separators of thousands";
    const reason = `${file}: ${line}: ${JSON.stringify(local.text)} in ${quoted} may be a number; ${advice}, or make it a STRING with --schema`;
    throw new TensorwireError("MISMATCH", reason, { feature: name });
  }
  if (form === "text") {
    if (text && text === textCell && column.numberLead > 0)
      remarks.add(
        text,
        `${JSON.stringify(text.text)} is not a plain number, so all of ${quoted} is text; --schema can say otherwise`,
      );
    return { name, form, kind: "bytes" };
  }

  const kind = (await kindOfValues(column)) ?? "bytes";
  const code =
    form === "number" && !column.float && !context.casts.has(name) && column.exponentCode;
  if (code)
    remarks.add(
      code,
      `${code.text} in ${quoted} is read as a float; if the column has codes, --cast ${name}=bytes keeps them`,
    );
  else remarks.addLoss(column, kind);
  return { name, form, kind, isFeatureList: column.listOfLists !== undefined };
}

export const importCsv: Importer = async function* (files, context) {
  const { options, selection } = context;
  const tables: (Awaited<ReturnType<typeof readHeader>> & { file: TextFile })[] = [];
  for (const file of files.map((one) => new TextFile(one, options.encoding)))
    tables.push({ file, ...(await readHeader(file, options)) });
  const all = new Set(tables.flatMap(({ names }) => names));
  const wanted = new Set([...all].filter((name) => selection.wants(name)));
  checkNameCount(wanted.size, context, files[0]!.name);
  const sourcesWith = (types: Map<string, ColumnType>, evidence?: Evidence): TextSource[] => {
    const rules = frameRules(
      context,
      [...types.values()].some((type) => type.isFeatureList),
    );
    return tables.map(({ file, names, dialect, begin }) => {
      const own = names.map((name) =>
        toCoreColumn(types.get(name) ?? { name, form: "skipped" }, context),
      );
      const columns = [...own, ...(evidence ? constantColumns(file.file, evidence, context) : [])];
      const csv = { ...dialect, decimalComma: options.decimalComma ?? false };
      return {
        file,
        begin,
        settings: { ...rules, columns, fillNull: options.fillNull ?? false, csv },
      };
    });
  };
  const table: TextTable = {
    untyped: sourcesWith(new Map([...wanted].map((name) => [name, { name, form: "text" }]))),
    onBlock(evidence, { source, arrays }) {
      const { names } = tables[source]!;
      (arrays[5].values as Int32Array).forEach(
        (lead, i) => (evidence.column(names[i]!).numberLead += lead),
      );
    },
    async typed(evidence, remarks) {
      const types = new Map<string, ColumnType>();
      for (const column of [...all].map((name) => evidence.column(name))) {
        if (column.swallowedRows)
          remarks.add(
            column.swallowedRows,
            "a quoted cell runs over lines that look like rows of their own; if quotes are ordinary characters in this file, give --no-quoting",
          );
        if (wanted.has(column.name)) types.set(column.name, await typeOf(column, context, remarks));
      }
      return sourcesWith(types, evidence);
    },
  };
  yield* importText(table, context);
};
