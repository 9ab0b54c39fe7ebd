// What the tests of imports share.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readJsonLines } from "tensorwire";
import { convert } from "tensorwire/convert";
import { collect, folder, ROOT } from "./support.js";

export const table = (name) => readFileSync(join(ROOT, "tests/fixtures/tables", name));

export async function linesOf(source) {
  return String(Buffer.concat(await collect(readJsonLines(source))))
    .split("\n")
    .slice(0, -1);
}

/**
 * Converts files, or the first of them, to TFRecord. Gives the records' `bytes`, their `lines` as `cat` prints them, and
 * the `warnings`; or else the `error`, after which there must be no output. Messages are without the folder.
 */
export async function imported(files, options = {}, input = Object.keys(files)[0]) {
  const cwd = folder(files);
  const [output, warnings] = [join(cwd, "out"), []];
  const before = readdirSync(cwd);
  const shown = ({ message }) => message.replaceAll(`${cwd}/`, "");
  try {
    await convert(join(cwd, input), output, {
      ...options,
      onWarning: (warning) => warnings.push(shown(warning)),
    });
  } catch (error) {
    if (error.name !== "TensorwireError") throw error;
    assert.deepEqual(readdirSync(cwd), before);
    return { error: shown(error) };
  }
  return { bytes: readFileSync(output), lines: await linesOf(output), warnings };
}

/** Through a table and back. */
export async function roundTrip(records, ending, options = {}) {
  const path = join(folder(), `table.${ending}`);
  await convert(records, path, options);
  return imported({ [`table.${ending}`]: readFileSync(path) }, options);
}
