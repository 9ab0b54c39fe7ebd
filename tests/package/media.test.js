// Folders of images and sounds, and COCO.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readExamples } from "tensorwire";
import { convert, diff } from "tensorwire/convert";
import { png } from "./images.js";
import { imported } from "./importing.js";
import {
  bytes,
  cli,
  collect,
  example,
  floats,
  folder,
  frames,
  hex,
  ints,
  REAL_FILES,
  ROOT,
  sequenceExample,
  steps,
  strings,
  withRealFiles,
} from "./support.js";

const [A, B] = [png(40, 20), png(4, 4)];
const WAV = bytes("RIFF", [36, 0, 0, 0], "WAVEfmt ", new Uint8Array(28));
const fromFiles = (files, options) => imported(files, { from: "files", ...options }, "in");
const listing = (path) => readdirSync(path, { recursive: true }).sort();

test("class folders give labels in name order", async () => {
  const files = {
    "in/dog/_1.PNG": A,
    "in/Zebra/2.png": B,
    "in/cat/3.wav": WAV,
    "in/cat/notes.txt": "",
    "in/cat/.hidden.png": A,
  };
  const { lines, warnings } = await fromFiles(files, { drop: "image,audio" });
  assert.deepEqual(lines, [
    '{"file_name":["Zebra/2.png"],"label":[0],"label/text":["Zebra"]}',
    '{"file_name":["cat/3.wav"],"label":[1],"label/text":["cat"]}',
    '{"file_name":["dog/_1.PNG"],"label":[2],"label/text":["dog"]}',
  ]);
  assert.deepEqual(warnings, [
    "skipped 1 file with no image or sound, such as in/cat/notes.txt",
    "the classes are numbered 0 Zebra, 1 cat, 2 dog",
  ]);
  const records = await collect(readExamples((await fromFiles(files)).bytes));
  assert.deepEqual(
    records.map(({ image, audio }) => [image?.[0], audio?.[0]]),
    [
      [B, undefined],
      [undefined, WAV],
      [A, undefined],
    ],
  );
  assert.match((await fromFiles({ "in/a.txt": "" })).error, /has no images or sounds/);
});

test("each row of metadata is a record, with the files that it names", async () => {
  const files = {
    "in/test/metadata.csv": "file_name;score;mask_file_name\nx/a.png;1;b.png\n",
    "in/train/metadata.csv": "file_name,score\n./b.png,0.5\n",
    "in/test/x/a.png": A,
    "in/test/b.png": B,
    "in/train/b.png": B,
    "in/train/unused.png": A,
  };
  const { bytes: found, warnings } = await fromFiles(files);
  assert.deepEqual(
    bytes(found),
    frames([
      example({
        file_name: strings("x/a.png"),
        image: strings(A),
        mask: strings(B),
        mask_file_name: strings("b.png"),
        score: floats(1),
      }),
      example({ file_name: strings("./b.png"), image: strings(B), score: floats(0.5) }),
    ]),
  );
  assert.match(
    warnings.join(),
    /^skipped 1 file that the metadata does not name, such as in\/train\/unused.png$/,
  );
  assert.match(
    (await fromFiles({ "in/metadata.csv": "path\na.png\n" })).error,
    /has no column "file_name"/,
  );
  assert.match(
    (await fromFiles({ "in/metadata.csv": "file_name\na.png\n" })).error,
    /^in\/metadata.csv: row 0: "a.png" .*no such file/,
  );
});

test("no name in the data leads out of the folder, in either direction", async () => {
  const cwd = folder({ "secret.png": A, "in/a.png": A });
  for (const name of [
    "../secret.png",
    "x/../../secret.png",
    "..\\secret.png",
    join(cwd, "secret.png"),
  ]) {
    const files = { "in/metadata.jsonl": JSON.stringify({ file_name: name }), "secret.png": A };
    assert.match((await fromFiles(files)).error, /row 0: .* is not a path inside/);
    const records = frames([example({ file_name: strings(name), image: strings(B) })]);
    for (const pattern of [undefined, "{file_name}"])
      await assert.rejects(
        convert(records, join(cwd, "out"), { to: "files", name: pattern }),
        /record 0 .*inside the folder/,
      );
  }
  assert.deepEqual(listing(cwd), ["in", "in/a.png", "secret.png"]);

  const linked = folder({ "metadata.csv": "file_name\nlink/secret.png\n" });
  symlinkSync(cwd, join(linked, "link"));
  await assert.rejects(
    convert(join(linked, "metadata.csv"), join(cwd, "out"), { from: "files" }),
    /a link that leads out/,
  );
});

const RECORDS = frames([
  sequenceExample(
    {
      "image/encoded": strings(A),
      file_name: ints(7),
      crops: strings(B, A),
      id: ints(1),
      label: strings("cat"),
      none: floats(),
      raw: strings(hex("ff")),
      x: floats(NaN),
    },
    { frames: steps(strings(B), strings()), n: steps(ints(1, 2)) },
  ),
  sequenceExample(
    {
      "image/encoded": strings(B),
      id: ints(2n ** 53n + 1n),
      label: strings("é"),
      raw: strings("a"),
      sound: strings(WAV),
      x: floats(1),
    },
    {},
  ),
]);

test("a folder has each file, and converts back to the same records", async () => {
  const cwd = folder();
  await convert(RECORDS, join(cwd, "out"), { to: "files", name: "{label}/{id}" });
  assert.deepEqual(listing(join(cwd, "out")), [
    ".tensorwire.json",
    "cat",
    "cat/1-crops-0.png",
    "cat/1-crops-1.png",
    "cat/1-frames-0-0.png",
    "cat/1.png",
    "metadata.jsonl",
    "é",
    "é/9007199254740993-sound.wav",
    "é/9007199254740993.png",
  ]);
  assert.deepEqual(bytes(readFileSync(join(cwd, "out/cat/1.png"))), A);
  assert.match(
    readFileSync(join(cwd, "out/metadata.jsonl"), "utf8"),
    /^{"file_name":"cat\/1.png",/,
  );
  for (const source of [join(cwd, "out"), join(ROOT, "tests/fixtures/folder-version-1")]) {
    await convert(source, join(cwd, "back"), { from: "files" });
    assert.deepEqual((await diff(RECORDS, join(cwd, "back"))).differences, []);
  }
});

test("an export takes only a new or an empty folder, and leaves nothing if it fails", () => {
  const cwd = folder({ in: RECORDS, "full/keep": "", plain: frames([example({ a: ints(1) })]) });
  const said = (...args) => cli(["convert", "--to=files", ...args], { cwd }).stderr;
  assert.match(said("in", "full"), /full: the folder is not empty/);
  assert.match(
    said("in", "a/b", "--name=same"),
    /record 1 .*"same.png" would be the name of two files/,
  );
  assert.match(said("in", "a/b", "--name={lable}"), /did you mean "label"/);
  assert.match(said("plain", "a/b"), /no feature holds images or sounds/);
  assert.deepEqual(listing(cwd), ["full", "full/keep", "in", "plain"]);
  const empty = folder();
  assert.equal(said("in", empty, "--features=image/encoded"), `wrote 2 records to ${empty}\n`);
  assert.deepEqual(listing(empty), [
    ".tensorwire.json",
    "000000.png",
    "000001.png",
    "metadata.jsonl",
  ]);
});

test("real files of images come back from a folder", withRealFiles, async () => {
  for (const name of [
    "cifar10-png.tfrecord",
    "datumaro-boxes.tfrecord",
    "tutorial-jpeg-image-raw.tfrecords",
  ]) {
    const [source, cwd] = [join(REAL_FILES, name), folder()];
    await convert(source, join(cwd, "out"), { to: "files" });
    await convert(join(cwd, "out"), join(cwd, "back"), { from: "files" });
    assert.deepEqual((await diff(source, join(cwd, "back"))).differences, [], name);
  }
});

const box = (bbox, more) => ({
  image_id: 1,
  category_id: 18,
  bbox,
  segmentation: { counts: [[[1]]] },
  ...more,
});
const coco = (annotations, options, file_name = "1.png") => {
  const images = [
    { id: 1, file_name, width: 40, height: 20 },
    { id: "b", file_name: "2.png" },
  ];
  const text = JSON.stringify({
    version: 1,
    info: { a: [] },
    annotations,
    images,
    categories: [{ id: 18, name: "dog" }],
  });
  return imported({ "c.json": text, "1.png": A, "2.png": B }, { from: "coco", ...options });
};

test("COCO gets the names of the Object Detection API", async () => {
  const boxes = [
    box([10, 5, 20, 10], { iscrowd: 1, area: 7 }),
    box([30, -5, 20, 10]),
    box([1, 1, 0, 5]),
  ];
  const {
    bytes: found,
    lines,
    warnings,
  } = await coco(boxes, { drop: "image/encoded,image/key/sha256" });
  const object = (values) =>
    Object.fromEntries(
      [
        "area",
        "bbox/xmax",
        "bbox/xmin",
        "bbox/ymax",
        "bbox/ymin",
        "class/label",
        "class/text",
        "is_crowd",
      ].map((name, i) => [`image/object/${name}`, values[i] ?? []]),
    );
  const image = (id, name, width, height) => ({
    "image/source_id": [id],
    "image/filename": [name],
    "image/format": ["png"],
    "image/width": [width],
    "image/height": [height],
  });
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)),
    [
      {
        ...image("1", "1.png", 40, 20),
        ...object([
          [7, 200],
          [0.75, 1],
          [0.25, 0.75],
          [0.75, 0.25],
          [0.25, 0],
          [18, 18],
          ["dog", "dog"],
          [1, 0],
        ]),
      },
      { ...image("b", "2.png", 4, 4), ...object([]) },
    ],
  );
  assert.match(warnings.join("\n"), /cut at its edge: 1 case.*\n.*left out: 1 case/);
  assert.deepEqual(
    (await coco(boxes, { drop: "image/encoded,image/key/sha256", splitBytes: 3 })).bytes,
    found,
  );
});

test("a fault in COCO names its item", async () => {
  assert.match(
    (await coco([box([1, 1, 1, 1]), box([1, 2])])).error,
    /^c.json: annotations\[1\]: .*"bbox"/,
  );
  assert.match(
    (await coco([box([1, 1, 1, 1], { image_id: 9 })])).error,
    /annotations\[0\]: no image has/,
  );
  assert.match((await coco([box([1, 1, 1, 1], { category_id: 9 })])).error, /no category has/);
  assert.match((await coco([], {}, "gone.png")).error, /images\[0\]: "gone.png" .*--images/);
  assert.match((await coco([], {}, "../1.png")).error, /is not a path inside/);
  assert.match(
    (await imported({ "c.json": "[1]" }, { from: "coco" })).error,
    /line 1: it is not a JSON object/,
  );
});
