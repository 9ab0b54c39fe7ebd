import { CELL_FORMS, csvLine, readCsvLines } from "#internal";
import { rowFields } from "tensorwire";
import { delimiterFor } from "../formats.js";
import type { Exporter } from "./common.js";

/** Whether an import would not take a column for text, if its cells have these forms. */
function passesForData(forms: number): boolean {
  const has = (form: (typeof CELL_FORMS)[number]): boolean =>
    ((forms >> CELL_FORMS.indexOf(form)) & 1) === 1;
  return !has("text") && !has("code") && (has("number") !== has("json") || has("localNumber"));
}

export const exportCsv: Exporter = async function* (source, schema, options, output) {
  const delimiter = delimiterFor(output);
  const fields = rowFields(schema);
  const forms = new Uint8Array(fields.length);
  yield csvLine(
    fields.map(({ name }) => name),
    delimiter,
  );
  for await (const [text, found] of readCsvLines(source, { ...options, schema, delimiter })) {
    (found.values as Uint8Array).forEach((bits, i) => (forms[i]! |= bits));
    yield text.values as Uint8Array;
  }
  const ddl = fields
    .filter((_, i) => passesForData(forms[i]!))
    .map(({ name }) => `\`${name.replaceAll("`", "``")}\` STRING`);
  const message = `some text looks like numbers or lists; to read it back as text, give --schema with ${ddl.join(", ")}`;
  if (ddl.length > 0) options.onWarning({ code: "VALUES", message, files: [] });
};
