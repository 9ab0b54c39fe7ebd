// Tensors as programs print them.

import { test } from "node:test";
import { example, strings } from "../package/support.js";
import { button, detail, newPage, openFiles, paste, rows, shows } from "./inspector.js";
import { FACTS, inString, MATRIX, pasteLarge, longPrint, python, triple } from "./tensors.js";

const each = (encoding) => MATRIX.map((part) => Buffer.from(part).toString(encoding));
const asBytes = (texts, separator) => `[${texts.map((text) => `b'${text}'`).join(separator)}]`;
/** tf.print escapes only ASCII, and writes other bytes as they are. */
const printed = `[${MATRIX.map((part) => `"${[...part].map((byte) => (byte < 128 ? `\\${byte.toString(8).padStart(3, "0")}` : String.fromCharCode(byte))).join("")}"`).join(" ")}]`;
const BATCH = [1, 2, 3].map((value) => triple([[value]], [value], [7]));
const rowText = (row) => `[${row.map(python).join("\n  ")}]`;

test("a triple is read in each way that it is printed", async (t) => {
  const page = await newPage(t);
  for (const text of [
    each("base64").join("\n"),
    JSON.stringify(each("base64url")),
    each("hex")
      .map((digits) => digits.toUpperCase().replace(/../g, "$& "))
      .join("\r\n"),
    `<tf.Tensor: shape=(3,), dtype=string, numpy=array([${MATRIX.map(python).join(",\n")}], dtype=object)>`,
    Buffer.from(inString(MATRIX)).toString("base64").replace(/.{76}/g, "$&\n"),
    python(example({ m: strings(...MATRIX) })),
    asBytes(each("base64"), ", "),
    asBytes(each("hex"), ", "),
    `tf.Tensor(\n${asBytes(each("base64url"), "\n ")}, shape=(3,), dtype=string)`,
    `b'${Buffer.from(inString(MATRIX)).toString("base64")}'`,
    `[${MATRIX.map((part) => `${python(part.subarray(0, 9))}\n ${python(part.subarray(9))}`).join(",\n ")}]`,
    printed,
  ]) {
    await paste(page, text);
    await shows(page.locator(".tensor .facts"), FACTS);
    await shows(rows(page, "Entries"), "0 [0, 1] 1.5 | 1 [1, 0] -2 | 2 [2, 3] 0.1");
    await shows(page.getByRole("status"), "");
    await button(page, "Close").click();
  }
  await paste(page, "not bytes!");
  await shows(page.getByRole("alert"), /^This is not base64, hex, a Python bytes literal or/);
});

test("a tensor, or a print of one, opens as a file", async (t) => {
  for (const data of [inString(MATRIX), Buffer.from(printed, "latin1")])
    await shows((await openFiles(t, { m: data })).locator(".tensor .facts"), FACTS);
});

test("a print that has lost something says so", async (t) => {
  const page = await newPage(t);
  await paste(
    page,
    `tf.Tensor(\n[${rowText(BATCH[0])}\n ...\n ${rowText(BATCH[2])}], shape=(400, 3), dtype=string)`,
  );
  await shows(page.getByRole("alert"), /^This print is shortened.*tolist\(\)/);

  await paste(page, Buffer.from(printed, "latin1").toString("utf8"));
  await shows(page.getByRole("alert"), /^The terminal has replaced 5 of the bytes .*tolist\(\)/);

  const whole = `[${BATCH.map(rowText).join("\n ")}]`;
  for (const text of [
    whole.slice(0, -20),
    whole.slice(0, whole.lastIndexOf("\n")),
    BATCH.flat()
      .map((part) => Buffer.from(part).toString("hex"))
      .join("\n")
      .slice(0, -8),
  ]) {
    await paste(page, text);
    await shows(
      page.getByRole("alert"),
      "Not a valid sparse tensor: in row 2, it has only 2 of its 3 parts.",
    );
    await shows(detail(page).locator(".part h4"), "indices | values");
    await button(page, "Previous tensor").click();
    await shows(rows(page, "Entries"), "0 [2] 2");
    await button(page, "Close").click();
  }
});

test("a print is found in a dict, after words, and where a terminal wrapped it", async (t) => {
  const page = await newPage(t);
  const list = `[${MATRIX.map(python).join(", ")}]`;
  for (const text of [
    `{'m': <tf.Tensor: shape=(3,), dtype=string, numpy=array(${list}, dtype=object)>}`,
    `Here's the tensor: ${list}`,
    list.replace(/.{80}/g, "$&\n"),
  ]) {
    await paste(page, text);
    await shows(page.locator(".tensor .facts"), FACTS);
    await button(page, "Close").click();
  }
});

test("an Example opens as Python prints it", async (t) => {
  const page = await newPage(t);
  const list = (key, kind, value) =>
    `  feature {\n    key: "${key}"\n    value {\n      ${kind}_list {\n        value: ${value}\n      }\n    }\n  }\n`;
  await paste(
    page,
    `features {\n${list("id", "int64", 7)}${list("name", "bytes", '"f\\303\\266x"')}}\n`,
  );
  await shows(detail(page), /id int64 7 name bytes föx/);
});

test("a print of 600,000 entries opens", async (t) => {
  const page = await newPage(t);
  await pasteLarge(page, longPrint(600_000));
  await shows(page.locator(".tensor .facts"), /shape 600,000 entries 600,000 /);
});
