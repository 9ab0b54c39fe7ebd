import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bytes,
  example,
  field,
  floats,
  frames,
  ints,
  sample,
  strings,
  varint,
} from "../package/support.js";
import { button, detail, feature, newPage, openFiles, pixel, rows, shows } from "./inspector.js";

const proto = (dtype, shape, content) =>
  bytes([8, dtype], field(2, ...shape.map((size) => field(2, [8], varint(size)))), content);

function triple(indices, values, shape) {
  const int64s = (list) => field(4, BigInt64Array.from(list, BigInt).buffer);
  return [
    proto(9, [values.length, shape.length], int64s(indices.flat())),
    proto(1, [values.length], field(4, Float32Array.from(values).buffer)),
    proto(9, [shape.length], int64s(shape)),
  ];
}

const MATRIX = triple(
  [
    [0, 1],
    [1, 0],
    [2, 3],
  ],
  [1.5, -2, 0.1],
  [3, 4],
);
const FACTS = "dtype float32 shape 3 × 4 entries 3 density 25%";
const inString = (values) =>
  proto(7, [values.length], bytes(...values.map((one) => field(8, one))));
const openRecords = (t, ...features) => openFiles(t, { data: frames(features.map(example)) });

test("a sparse tensor is shown as facts, a picture, entries, a dense table and annotated bytes", async (t) => {
  const page = await openRecords(t, { m: strings(...MATRIX) });
  await shows(page.locator(".tensor .facts"), FACTS);
  await shows(rows(page, "Entries"), "0 [0, 1] 1.5 | 1 [1, 0] -2 | 2 [2, 3] 0.1");

  const canvas = page.locator("canvas.dots");
  await page.getByRole("application").hover({ position: { x: 20, y: 66 } });
  await shows(page.getByRole("tooltip"), "[1, 0] = -2");
  const [zero, positive, negative] = [
    await pixel(canvas, 20, 20),
    await pixel(canvas, 66, 20),
    await pixel(canvas, 20, 66),
  ];
  assert.ok(zero[3] === 0 && positive[0] > positive[2] && negative[2] > negative[0]);

  await button(page, "Dense").click();
  await shows(page.locator(".dense tbody tr"), "0 0 1.5 0 0 | 1 -2 0 0 0 | 2 0 0 0 0.1");
  await button(page, "Bytes").click();
  await shows(page.locator(".proto h4"), "indices 62 B | values 22 B | dense_shape 26 B");
  await shows(
    page.locator(".proto").nth(1).locator(".field"),
    "0 08 01 dtype float32 | 2 12 04 tensor_shape { 4 B } | 4 12 02 dim { 2 B } | 6 08 03 size 3 | " +
      "8 22 0c 00 00 c0 3f 00 00 00 c0 cd cc cc 3d tensor_content 1.5, -2, 0.1",
  );
});

test("each stored form is recognised", async (t) => {
  const page = await openRecords(t, {
    nested: strings(inString(MATRIX)),
    many: strings(...triple([[1]], [7], [2]), ...triple([[0], [4]], [8, 9], [5])),
    x_indices0: ints(0, 1, 2),
    x_indices1: ints(1, 0, 3),
    x_values: floats(1.5, -2, 0.1),
  });
  await shows(feature(page, "nested").locator(".facts"), FACTS);
  await shows(feature(page, "x").locator(".facts"), FACTS.replace("shape", "shape (inferred)"));
  await button(page, "Next tensor").click();
  await shows(rows(feature(page, "many"), "Entries"), "0 [0] 8 | 1 [4] 9");
});

test("a triple is pasted as base64, hex or Python, and a bare tensor is opened as a file", async (t) => {
  const each = (encoding) => MATRIX.map((part) => Buffer.from(part).toString(encoding));
  const python = (part) =>
    `b'${[...part].map((byte) => (byte === 34 ? '"' : byte === 9 ? "\\t" : `\\x${byte.toString(16).padStart(2, "0")}`)).join("")}'`;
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
  ]) {
    await page.locator("textarea").fill(text);
    await button(page, "Decode").click();
    await shows(page.locator(".tensor .facts"), FACTS);
    await button(page, "Close").click();
  }
  await page.locator("textarea").fill("not bytes!");
  await button(page, "Decode").click();
  await shows(page.getByRole("alert"), "This is not base64, hex or a Python bytes literal.");
  await shows((await openFiles(t, { "m.bin": inString(MATRIX) })).locator(".tensor .facts"), FACTS);
});

test("bad indices are marked, a repeat even far from its twin", async (t) => {
  const indices = [
    [0, 0],
    [2, 2],
    [1, 1],
    [2, 2],
    [9, 0],
  ];
  const page = await openRecords(t, { m: strings(...triple(indices, [1, 2, 3, 4, 5], [3, 3])) });
  await shows(
    rows(page, "Entries"),
    "0 [0, 0] 1 | 1 [2, 2] 2 | 2 [1, 1] 3 out of order | 3 [2, 2] 4 repeated | 4 [9, 0] 5 out of range",
  );
  assert.deepEqual(await pixel(page.locator("canvas.dots"), 66, 66), [255, 30, 140, 255]);
  await button(page, "1 repeated").click();
  await shows(page.locator(".tensor [aria-selected=true]"), "3 [2, 2] 4 repeated");
});

test("records stack into a batch, whose slices can be stepped through", async (t) => {
  const page = await openRecords(
    t,
    { m: strings(...MATRIX) },
    { m: strings(...triple([[0, 4]], [6], [1, 5])) },
  );
  await page.getByLabel("Stack into a batch").check();
  await shows(page.locator(".tensor .facts"), /shape 2 × 3 × 5 entries 4 /);
  await button(page, "Dense").click();
  await shows(page.locator(".dense tbody tr").first(), "0 0 1.5 0 0 0");
  await button(page, "Next dimension 0").click();
  await shows(page.locator(".dense tbody tr").first(), "0 0 0 0 0 6");
});

test("a million entries in dimensions of 2^40 can be zoomed down to one", async (t) => {
  const indices = Array.from({ length: 1e6 }, (_, i) => [i * 1e6, (i * 7_777_777_777) % 2 ** 40]);
  const page = await openRecords(t, {
    m: strings(
      ...triple(
        indices,
        indices.map((_, i) => i),
        [2 ** 40, 2 ** 40],
      ),
    ),
  });
  await shows(
    page.locator(".tensor .facts"),
    /shape 1,099,511,627,776 × 1,099,511,627,776 entries 1,000,000 /,
  );
  await page.getByRole("application").press("+");
  await shows(page.locator(".extent"), /^rows 274,877,906,944–824,633,720,83\d /);
  await page.getByRole("grid", { name: "Entries" }).press("End");
  await shows(rows(page, "Entries").last(), `999,999 [${indices.at(-1).join(", ")}] 999999`);
  await page.getByRole("application").hover();
  await shows(page.getByRole("tooltip"), `[${indices.at(-1).join(", ")}] = 999999`);
});

test("the sample that TensorFlow wrote shows its tensors", async (t) => {
  const page = await openFiles(t, sample("sparse"));
  await shows(
    detail(page),
    /ripple serialize_sparse .* shape 48 × 64 .* counts .* int32 shape 3 × 4 × 5 /,
  );
});
