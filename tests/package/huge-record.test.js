// One record of 400 MiB through each job, within the bound of docs/limits.md.

import assert from "node:assert/strict";
import { closeSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { createWriter } from "tensorwire";
import { inChild } from "./child.js";
import { folder } from "./support.js";

const SIZE = 400 * 2 ** 20;
const cwd = folder();
const FOUR_TIMES = (4 * SIZE) / 1e6 + 150;

before(async () => {
  const value = new Uint8Array(SIZE);
  for (const name of ["a", "b"]) {
    value[SIZE - 1]++;
    const writer = createWriter(join(cwd, name));
    await writer.write({ blob: value });
    await writer.close();
  }
});

/* global convert, diff */
const inFolder = { shell: `export FOLDER='${cwd}'` };

test("it is copied and edited", () => {
  inChild(
    FOUR_TIMES,
    () => convert(`${process.env.FOLDER}/a`, `${process.env.FOLDER}/out`),
    inFolder,
  );
  assert.equal(statSync(join(cwd, "out")).size, statSync(join(cwd, "a")).size);
  inChild(
    FOUR_TIMES,
    () => convert(`${process.env.FOLDER}/a`, "/dev/null", { rename: "blob=b", shuffle: true }),
    inFolder,
  );
  writeFileSync(join(cwd, "out"), "");
});

test("it is exported as CSV", () => {
  inChild(
    FOUR_TIMES,
    () => convert(`${process.env.FOLDER}/a`, `${process.env.FOLDER}/out.csv`),
    inFolder,
  );
  const [head, tail] = ['blob\n"{""base64"":""', '""}"\n'];
  const size = head.length + 4 * Math.ceil(SIZE / 3) + tail.length;
  const [descriptor, end] = [openSync(join(cwd, "out.csv")), Buffer.alloc(100)];
  const length = readSync(descriptor, end, 0, 100, size - 13);
  closeSync(descriptor);
  assert.equal(end.toString("utf8", 0, length), `AAAAAQ==${tail}`);
});

test("it is compared with itself, and with one that differs in its last byte", () => {
  inChild(
    FOUR_TIMES,
    async () => assert.ok((await diff(`${process.env.FOLDER}/a`, `${process.env.FOLDER}/a`)).equal),
    inFolder,
  );
  inChild(
    2 * FOUR_TIMES,
    async () => {
      const { differences } = await diff(`${process.env.FOLDER}/a`, `${process.env.FOLDER}/b`);
      const [left, right] = ["Q", "g"].map((letter) => `…${"A".repeat(20)}${letter}==]`);
      assert.deepEqual(differences, [{ record: 0, feature: "blob", left, right }]);
    },
    inFolder,
  );
});
