// --to tfds, against TFDS's feature.proto and dataset_info.proto. tests/tfds has TFDS's own view.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countRecords, inferSchema } from "tensorwire";
import { convert } from "tensorwire/convert";
import { png } from "./images.js";
import { example, file, floats, folder, frames, ints, sample, strings } from "./support.js";

async function toTfds(source, options, name = "My set") {
  const path = join(folder(), name);
  const report = await convert(source, path, { to: "tfds", ...options });
  const read = (one) => JSON.parse(readFileSync(join(path, one), "utf8"));
  return { path, report, info: read("dataset_info.json"), tree: read("features.json") };
}

/** A node of features.json, in short. */
function described({ featuresDict, sequence, tensor, image, classLabel, text }) {
  if (featuresDict)
    return Object.fromEntries(
      Object.entries(featuresDict.features).map(([key, one]) => [key, described(one)]),
    );
  if (sequence) return [described(sequence.feature)];
  if (classLabel) return `${classLabel.numClasses} classes`;
  return text ? "text" : `${tensor?.dtype ?? "image"}[${(tensor ?? image).shape.dimensions}]`;
}

const lengths = ({ splits }) => splits.map(({ name, shardLengths }) => `${name} ${shardLengths}`);

test("a table gets splits, lengths and a declaration for each column", async () => {
  const options = { split: "train=0.75,test=0.25", shards: 2 };
  const { path, report, info, tree } = await toTfds(sample("weather"), options, "My set/2.1.0");
  assert.deepEqual(
    [info.name, info.version, ...lengths(info)],
    ["my_set", "2.1.0", "train 75,75", "test 25,25"],
  );
  assert.equal(report.splits.test.files[1], join(path, "my_set-test.tfrecord-00001-of-00002"));
  assert.equal(Number(info.splits[1].numBytes), (await inferSchema(`${path}:test`)).bytes);
  const { day, rain_mm, sky, temperature } = described(tree);
  assert.deepEqual(
    [day, rain_mm, sky, temperature],
    ["int64[]", ["float32[]"], "text", "float32[4]"],
  );
});

test("folders of splits and classes stay those", async () => {
  const photos = folder({
    "README.md": "",
    "train/cat/1.png": png(4, 2),
    "train/dog/1.png": png(3, 2),
    "val/dog/1.png": png(4, 2),
  });
  const { path, info, tree } = await toTfds(photos, { from: "files", rename: "label=pet" });
  assert.deepEqual(lengths(info), ["train 2", "val 1"]);
  assert.deepEqual([described(tree).image, described(tree).pet], ["image[2,-1,1]", "2 classes"]);
  assert.equal(readFileSync(join(path, "pet.labels.txt"), "utf8"), "cat\ndog\n");
});

const tensor = (dtype, ...dimensions) => ({ tensor: { dtype, shape: { dimensions } } });
const dict = (features) => ({ featuresDict: { features } });
const episode = (id) =>
  example({ id: ints(id), "steps/act": floats(1, 2, 3, 4), "steps/kind": ints(0, 1) });
const step = dict({ act: tensor("float32", "2"), kind: { classLabel: { numClasses: "2" } } });
const ROBOT = folder({
  "r-train.tfrecord-00000-of-00001": frames([0, 1, 2].map(episode)),
  "r-val.tfrecord-00000-of-00001": frames([3].map(episode)),
  "steps-kind.labels.txt": "go\nstop\n",
  "features.json": JSON.stringify(
    dict({ id: tensor("uint8"), steps: { sequence: { feature: step, length: "-1" } } }),
  ),
  "dataset_info.json": JSON.stringify({
    name: "r",
    citation: "A paper",
    splits: [
      { name: "train", shardLengths: ["3"] },
      { name: "val", shardLengths: ["1"] },
    ],
  }),
});

test("a filtered copy keeps its splits, declarations, classes and citation", async () => {
  const { path, info, tree } = await toTfds(ROBOT, { where: "id != 1" });
  assert.deepEqual([info.citation, ...lengths(info)], ["A paper", "train 2", "val 1"]);
  assert.deepEqual(described(tree), {
    id: "uint8[]",
    steps: [{ act: "float32[2]", kind: "2 classes" }],
  });
  assert.equal(readFileSync(join(path, "steps-kind.labels.txt"), "utf8"), "go\nstop\n");
  assert.deepEqual(lengths((await toTfds(`${ROBOT}:train[1:]`)).info), ["train 2"]);
  const emptied = await toTfds(ROBOT, { where: "id = 3" });
  assert.deepEqual([lengths(emptied.info), await countRecords(emptied.path)], [["val 1"], 1]);
  await assert.rejects(toTfds(ROBOT, { split: "a=0.5,b=0.5" }), /split/);
});

test("two versions of a data set are not merged", async () => {
  const both = folder();
  for (const version of ["1.0.0", "2.0.0"])
    await convert(ROBOT, join(both, version), { to: "tfds" });
  await assert.rejects(toTfds(both), /it holds 2 data sets/);
});

test("declarations follow the edits", async () => {
  const edited = await toTfds(ROBOT, { cast: "id=float", rename: "steps/act=a" });
  assert.deepEqual(described(edited.tree), {
    id: "float32[]",
    a: ["float32[2]"],
    steps: [{ kind: "2 classes" }],
  });
  const inPlace = await toTfds(ROBOT, { cast: "steps/act=int64", rename: "steps/kind=steps/k" });
  assert.deepEqual(described(inPlace.tree).steps, [{ act: "int64[2]", k: "2 classes" }]);
  assert.equal(readFileSync(join(inPlace.path, "steps-k.labels.txt"), "utf8"), "go\nstop\n");
  const { info, tree } = await toTfds(ROBOT, { explode: "steps", drop: "id" });
  assert.deepEqual(described(tree), {
    step: "int64[]",
    steps: { act: "float32[2]", kind: "2 classes" },
  });
  assert.deepEqual(lengths(info), ["train 6", "val 2"]);
});

test("a translation that loses a language is no longer declared as one", async () => {
  const source = folder({
    "r-train.tfrecord-00000-of-00001": frames([
      example({ "t/de": strings("Hund"), "t/en": strings("dog") }),
    ]),
    "features.json": JSON.stringify(dict({ t: { translation: { languages: ["de", "en"] } } })),
    "dataset_info.json": JSON.stringify({
      name: "r",
      splits: [{ name: "train", shardLengths: ["1"] }],
    }),
  });
  const featuresOf = async (options) => (await toTfds(source, options)).tree.featuresDict.features;
  assert.deepEqual(await featuresOf({}), { t: { translation: { languages: ["de", "en"] } } });
  assert.deepEqual(Object.keys(await featuresOf({ features: "t/en" })), ["t/en"]);
});

test("images of 16 bits keep them, and a mixture stays bytes", async () => {
  const deep = png(2, 2).with(24, 16);
  const toImages = async (...images) => {
    const warnings = [];
    const source = frames(images.map((image) => example({ x: strings(image) })));
    const { tree } = await toTfds(source, { onWarning: ({ message }) => warnings.push(message) });
    return [tree.featuresDict.features.x.image?.dtype, warnings.length];
  };
  assert.deepEqual(await toImages(deep, deep), ["uint16", 0]);
  assert.deepEqual(await toImages(deep, png(2, 2)), [undefined, 1]);
});

test("arrays keep their shapes", async () => {
  const source = frames(
    [1, 2].map((n) =>
      example({ x: ints(...Array(2 * n).fill(0)), "x/shape": ints(n, 2), y: ints(1, 2, 3, 4) }),
    ),
  );
  const { x, y } = described((await toTfds(source, { raw: "y=uint8[2,2]" })).tree);
  assert.deepEqual([x, y], ["int64[-1,2]", "uint8[2,2]"]);
});

test("what TFDS could not open is refused, and leaves nothing", async () => {
  const mixed = file(frames([example({ a: ints(1) }), example({ a: floats(1) })]));
  for (const [source, options, message] of [
    [sample("walks"), {}, /no feature lists/],
    [mixed, {}, /"a" is .* --cast/],
    [sample("weather"), { limit: 0 }, /no empty data set/],
    [sample("weather"), { compress: "gzip" }, /no compressed shards/],
    [sample("weather"), { split: "all=1" }, /rename all/],
  ]) {
    const cwd = folder();
    await assert.rejects(convert(source, join(cwd, "a/b"), { to: "tfds", ...options }), message);
    assert.deepEqual(readdirSync(cwd), []);
  }
});
