// Labels, boxes and paths of images come out right, or the job stops.

import assert from "node:assert/strict";
import fs, { readdirSync, symlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { checkData, readExamples, toJS } from "tensorwire";
import { convert } from "tensorwire/convert";
import { png } from "./images.js";
import { cli, collect, example, file, folder, frames, strings } from "./support.js";

const IMAGE = png(40, 20);
const withImages = (names, more) =>
  folder({ ...Object.fromEntries(names.split(" ").map((name) => [name, IMAGE])), ...more });

async function imported(path, options) {
  const output = join(folder(), "out");
  await convert(path, output, { from: "files", ...options });
  return (await collect(readExamples(output))).map((record) => toJS(record));
}

const labelsOf = async (path, options) =>
  (await imported(path, options)).map((record) => `${record.label} ${record["label/text"]}`);

test("split folders side by side number their classes alike", async () => {
  const cwd = withImages(
    "train/bird/a.png train/cat/a.png train/dog/a.png val/bird/a.png val/dog/a.png test/images/a.png",
    { "names.txt": "dog\r\nbird\r\n" },
  );
  assert.deepEqual(await labelsOf(join(cwd, "train")), ["0 bird", "1 cat", "2 dog"]);
  assert.deepEqual(await labelsOf(join(cwd, "val")), ["0 bird", "2 dog"]);
  assert.match(
    cli(["convert", "--from=files", "val", "x"], { cwd }).stderr,
    /0 bird, 1 cat, 2 dog/,
  );
  for (const classes of [["dog", "bird"], "dog, bird", join(cwd, "names.txt")])
    assert.deepEqual(await labelsOf(join(cwd, "val"), { classes }), ["1 bird", "0 dog"]);
  await assert.rejects(labelsOf(join(cwd, "train"), { classes: "dog,bird" }), /cat: .*--classes/);
});

test("only the splits of one data set share classes, also through links and a folder of images", async () => {
  const cwd = withImages(
    "cars_train/audi/a.png cars_train/bmw/a.png pets_train/cat/a.png pets_train/dog/a.png pets_test/all/a.png " +
      "k/train/images/cat/a.png k/train/images/dog/a.png store/images/dog/a.png",
  );
  assert.deepEqual(await labelsOf(join(cwd, "pets_train")), ["0 cat", "1 dog"]);
  symlinkSync("../store", join(cwd, "k/val"));
  for (const root of ["k/val", "k/val/images"])
    assert.deepEqual(await labelsOf(join(cwd, root)), ["1 dog"]);
  assert.deepEqual(await labelsOf(withImages("freight_train/a.png night_train/a.png")), [
    "0 freight_train",
    "1 night_train",
  ]);
});

test("a folder that only says a file's type or split is no class", async () => {
  assert.deepEqual(await labelsOf(withImages("n01/images/a.png n02/images/a.png")), [
    "0 n01",
    "1 n02",
  ]);
  assert.deepEqual(await labelsOf(withImages("bus/a.png train/a")), ["0 bus", "1 train"]);
  assert.equal((await imported(withImages("train/a.png test/a.png")))[0].label, undefined);
  const unclear = withImages("ann/day1/a.png bob/day1/a.png");
  await assert.rejects(labelsOf(unclear), /ann\/day1 and bob\/day1.*--classes/);
  assert.deepEqual(await labelsOf(unclear, { classes: "ann,bob" }), ["0 ann", "1 bob"]);
});

test("a link out of the folder names the way on, and brings in no other kind of file", async () => {
  const cwd = withImages("blobs/x", {
    "snap/metadata.csv": "file_name\nx.png\n",
    key: "secret",
    "pets/cat/.keep": "",
  });
  symlinkSync("../blobs/x", join(cwd, "snap/x.png"));
  await assert.rejects(imported(join(cwd, "snap")), /--allow outside-links/);
  assert.equal((await imported(join(cwd, "snap"), { allow: "outside-links" })).length, 1);
  symlinkSync("../../blobs/x", join(cwd, "pets/cat/a.png"));
  assert.deepEqual(await labelsOf(join(cwd, "pets")), ["0 cat"]);
  symlinkSync("../../key", join(cwd, "pets/cat/b.png"));
  await assert.rejects(imported(join(cwd, "pets")), /b.png: .*--allow outside-links/);
});

test("images are found where the system spells a real path in another way than Node", async (t) => {
  const { native } = fs.realpathSync;
  const other = t.mock.method(fs, "realpathSync", (path) => native(path).toUpperCase());
  other.native = native;
  syncBuiltinESMExports();
  t.after(() => (other.mock.restore(), syncBuiltinESMExports()));
  const path = withImages("x.png", { "metadata.csv": "file_name\nx.png\n" });
  assert.equal((await imported(path)).length, 1);
});

test("no path is written that Hugging Face would take for a split", () => {
  const records = (name, values) =>
    file(frames(values.map((value) => example({ image: strings(IMAGE), [name]: strings(value) }))));
  const cwd = folder();
  for (const pattern of ["{kind}/{#}", "{#}_{kind}"]) {
    const args = [
      "convert",
      records("kind", ["bus", "train"]),
      "out",
      "--to=files",
      `--name=${pattern}`,
    ];
    assert.match(cli(args, { cwd }).stderr, /^error: .*take "train" for a split/);
    assert.deepEqual(readdirSync(cwd), []);
  }
  const named = records("file_name", ["a.png", "test/b.png"]);
  assert.equal(cli(["convert", named, "out", "--to=files"], { cwd }).status, 0);
  assert.deepEqual(readdirSync(join(cwd, "out")).slice(1), [
    "000000.png",
    "000001.png",
    "metadata.jsonl",
  ]);
  cli(["convert", "--from=files", "out", "back"], { cwd });
  assert.equal(cli(["diff", named, "back"], { cwd }).status, 0);
});

async function fromCoco({ size = [40, 20], category = 1, bbox = [0, 0, 10, 10] }, options) {
  const [width, height] = size;
  const coco = {
    images: [1, 2].map((id) => ({ id, file_name: "a.png", width, height })),
    categories: [{ id: category, name: "cat" }],
    annotations: [{ image_id: 1, category_id: category, bbox }],
  };
  const cwd = withImages("a.png", { "coco.json": JSON.stringify(coco) });
  await convert(join(cwd, "coco.json"), join(cwd, "out"), { from: "coco", ...options });
  return join(cwd, "out");
}

test("COCO stops at an image that was turned or cropped, and follows one that was scaled", async () => {
  await assert.rejects(fromCoco({ size: [20, 40] }), /images\[0\].*EXIF rotation/);
  await assert.rejects(fromCoco({ size: [40, 30] }), /boxes may be misplaced/);
  const [first] = await collect(readExamples(await fromCoco({ size: [80, 40] })));
  assert.deepEqual(
    ["width", "object/bbox/xmax", "object/area"].map((name) => Number(first[`image/${name}`][0])),
    [40, 0.125, 25],
  );
});

test("the class 0 is a finding, and boxes that are left out are counted under a limit", async () => {
  const { findings } = await checkData(await fromCoco({ category: 0 }));
  assert.deepEqual(
    findings.map(({ check, count }) => [check, count]),
    [["box", 1]],
  );
  assert.match(findings[0].message, /background/);
  const warnings = [];
  const onWarning = ({ message }) => warnings.push(message);
  await fromCoco({ bbox: [50, 0, 5, 5] }, { limit: 1, onWarning });
  assert.match(warnings.join(), /left out: 1 case/);
});
