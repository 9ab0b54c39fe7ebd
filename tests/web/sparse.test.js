import assert from "node:assert/strict";
import { test } from "node:test";
import { example, floats, frames, ints, sample, strings } from "../package/support.js";
import { button, detail, feature, openFiles, pixel, rows, shows, submit } from "./inspector.js";
import { FACTS, floatProto, inString, int64Proto, MATRIX, triple } from "./tensors.js";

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

test("parts that do not fit together are shown with the cause", async (t) => {
  const [indices, values, shape] = MATRIX;
  const page = await openRecords(
    t,
    { t: strings(indices, values, int64Proto([2], [3, -4])) },
    { t: strings(...MATRIX, indices, floatProto([1]), shape) },
  );
  await shows(rows(page), "! 0 invalid sparse tensor | ! 1 invalid sparse tensor");
  await shows(page.getByRole("alert"), /its shape \[3,-4\] has a negative size/);
  await shows(page.locator(".part").last().locator(".dense tbody"), "0 3 -4");
  await submit(page, "Go to record", "1");
  await shows(
    page.getByRole("alert"),
    /in row 1, its counts of indices and values differ \(3 and 1\)/,
  );
  await button(page, "row 1").click();
  await shows(page.locator(".part .facts"), /shape 3 × 2 .* shape 1 .* shape 2 /);
});

test("indices past 2^53 are exact in the stepper, the picture, its caption and its tooltip", async (t) => {
  const far = 2n ** 53n;
  const page = await openRecords(t, {
    m: strings(
      ...triple(
        [
          [far, 0, 0],
          [far + 1n, 1, 1],
          [2n ** 60n + 1n, 0, 1],
        ],
        [1, 2, 3],
        [2n ** 62n, 2, 2],
      ),
    ),
  });
  await button(page, "Next axis 0").click();
  assert.equal(await page.getByRole("textbox", { name: "axis 0" }).inputValue(), String(far + 1n));
  await button(page, "Dense").click();
  await shows(page.locator(".dense tbody tr"), "0 0 0 | 1 0 2");
  await button(page, "Next slice with entries").click();
  await shows(page.locator(".tensor [aria-selected=true]"), "2 [1152921504606846977, 0, 1] 3");

  await page.getByLabel("rows", { exact: true }).selectOption("axis 0");
  await page.getByLabel("columns").selectOption("axis 1");
  await shows(page.locator(".tensor"), /2 in this slice/);
  await rows(page, "Entries").nth(1).click();
  // Rows are 8 pixels high, and 380 pixels show 23.75 of them on each side of the middle.
  await shows(
    page.locator(".extent"),
    "rows 9,007,199,254,740,969–9,007,199,254,741,017 · columns 0–1",
  );
  await page.getByRole("application").hover({ position: { x: 66, y: 190 } });
  await shows(page.getByRole("tooltip"), "[9007199254740993, 1, 1] = 2");
});

test("NaN stands out and is counted, and any string can be read whole", async (t) => {
  const long = Uint8Array.from({ length: 40 }, (_, i) => 200 + i);
  const page = await openRecords(t, {
    n: strings(
      ...triple(
        [
          [0, 0],
          [0, 1],
          [1, 1],
        ],
        [NaN, 1, 5],
        [2, 2],
      ),
    ),
    s: strings(...triple([[0], [1], [2], [3]], ["a\nb", " pad ", "", long], [4])),
  });
  await button(page, "1 NaN").click();
  await shows(feature(page, "n").locator("[aria-selected=true]"), "0 [0, 0] NaN");
  const canvas = feature(page, "n").locator("canvas.dots");
  assert.deepEqual(
    [await pixel(canvas, 20, 20), await pixel(canvas, 22, 20)],
    [
      [0, 0, 0, 255],
      [255, 255, 255, 255],
    ],
  );
  await shows(
    rows(feature(page, "s"), "Entries"),
    /^0 \[0\] "a\\nb" \| 1 \[1\] " pad " \| 2 \[2\] "" \| 3 \[3\] c8 c9 .*…$/,
  );
  await rows(feature(page, "s"), "Entries").last().click();
  await shows(
    page.getByRole("group", { name: "The whole value" }),
    Buffer.from(long).toString("hex").replace(/..\B/g, "$& "),
  );
});

test("features are paired by hand, for every record", async (t) => {
  const page = await openRecords(
    t,
    { r: ints(0, 1, 2), c: ints(1, 0, 3), w: floats(1.5, -2, 0.1), size: ints(3, 4) },
    { r: ints(0), c: ints(1, 2), w: floats(1), size: ints(3, 4) },
    { r: ints(0), c: floats(1), w: floats(1), size: ints(3, 4) },
  );
  await page.getByText("Pair features").click();
  for (const [part, name] of [
    ["values", "w"],
    ["indices 0", "r"],
    ["indices 1", "c"],
    ["dense shape", "size"],
  ])
    await page.getByLabel(part, { exact: true }).selectOption(name);
  await button(page, "Pair").click();
  await shows(page.locator(".tensor .facts"), FACTS);
  await submit(page, "Go to record", "1");
  await shows(detail(page), /counts of indices and values differ \(2 and 1\)/);
  await submit(page, "Go to record", "2");
  await shows(
    detail(page).getByRole("status"),
    /make no sparse tensor.*: w has 1, r has 1, c has 1, size has 2/,
  );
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
    { id: ints(1) },
    { m: strings(...triple([[0, 4]], [6], [1, 5])) },
  );
  await page.getByLabel("Stack into a batch").check();
  await shows(page.locator(".tensor .facts"), /shape 3 × 3 × 5 entries 4 /);
  await button(page, "Dense").click();
  await shows(page.locator(".dense tbody tr").first(), "0 0 1.5 0 0 0");
  await button(page, "Next axis 0").click();
  await shows(page.locator(".tensor"), /0 in this slice/);
  await button(page, "Next axis 0").click();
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
  for (const query of [`[${indices[777].join()}]`, `:, ${indices[778][1]}`, "= 779", "#780"])
    await submit(page, "Find an entry", query).then(() =>
      shows(page.locator(".find output"), "1 of 1 match"),
    );
  await shows(page.locator(".tensor [aria-selected=true]"), `780 [${indices[780].join(", ")}] 780`);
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
