// JSON Lines, or any objects one after another or in an array.

import type { RecordSource } from "#internal";
import type { Context, File } from "./common.js";
import { TextFile } from "./text-file.js";
import { importText } from "./text-import.js";

const FORMS = ["json", "proto-json"];

/** With `member`, each file is an object, and the records are the items of its array of that name. */
export async function importJson(
  files: File[],
  context: Context,
  member?: string,
): Promise<RecordSource> {
  const { format, encoding } = context.options;
  const json = { form: format && format !== "rows" ? FORMS.indexOf(format) : undefined, member };
  const source = await importText(
    files.map((file) => ({ file: new TextFile(file, encoding), begin: 0, json })),
    context,
  );
  // Records in protobuf's own JSON come whole, and may be of any message.
  const isWhole = format === "proto-json" || source.names.length === 0;
  return isWhole ? { ...source, hasOtherNames: true, payload: undefined } : source;
}
