import assert from "node:assert/strict";
import { test } from "node:test";
import { png } from "../package/images.js";
import {
  bytes,
  example,
  field,
  floats,
  frames,
  hex,
  ints,
  sample,
  strings,
} from "../package/support.js";
import {
  assertAccessible,
  button,
  detail,
  feature,
  findings,
  grid,
  newPage,
  openFiles,
  pick,
  pixel,
  rows,
  shows,
} from "./inspector.js";

const openRecords = (t, ...features) => openFiles(t, { data: frames(features.map(example)) });

const boxes = (xmin, ymin, xmax, ymax) =>
  Object.fromEntries(
    Object.entries({ xmin, ymin, xmax, ymax }).map(([edge, values]) => [
      `image/object/bbox/${edge}`,
      floats(...values),
    ]),
  );

test("boxes, labels and masks are drawn on the image", async (t) => {
  const page = await openRecords(t, {
    "image/encoded": strings(png(40, 20)),
    "image/object/class/text": strings("hen"),
    "image/object/mask": strings(png(40, 20, (x) => Number(x >= 10))),
    ...boxes([0.25], [0.5], [0.75], [1]),
  });
  await shows(page.locator(".image .label"), "hen");
  const [image, box] = await Promise.all(
    [".stored", ".box"].map((part) => feature(page, "image/encoded").locator(part).boundingBox()),
  );
  assert.deepEqual(
    [(box.x - image.x) / image.width, (box.y - image.y) / image.height, box.width / image.width],
    [0.25, 0.5, 0.5],
  );
  const mask = page.locator(".mask");
  assert.deepEqual([(await pixel(mask, 9, 0))[3], (await pixel(mask, 10, 0))[3]], [0, 255]);
});

test("labels stay inside the picture and apart, in the colour of their class", async (t) => {
  const page = await openRecords(t, {
    "image/encoded": strings(png(16, 16)),
    "image/object/class/text": strings("a long class name", "another", "a long class name", "last"),
    ...boxes([0, 0, 0.9, 0.02], [0, 0, 0, 0.02], [0.3, 0.3, 1, 0.3], [0.5, 0.5, 0.2, 0.5]),
  });
  await shows(
    page.locator(".image .label"),
    "a long class name | another | a long class name | last",
  );
  const [image, ...labels] = await page.locator(".image, .image .label").evaluateAll((all) =>
    all.map((one) => ({
      ...one.getBoundingClientRect().toJSON(),
      colour: getComputedStyle(one).backgroundColor,
      isCut: one.scrollWidth > one.clientWidth,
    })),
  );
  labels.forEach((a, i) => {
    assert.ok(a.left >= image.left && a.right <= image.right && a.top >= image.top && !a.isCut);
    for (const b of labels.slice(0, i))
      assert.ok(a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top);
  });
  assert.ok(labels[0].colour === labels[2].colour && labels[0].colour !== labels[1].colour);
});

test("bad boxes and images are flagged with their record numbers", async (t) => {
  const image = { "image/encoded": strings(png(40, 20)) };
  const page = await openRecords(
    t,
    { ...image, ...boxes([0.1], [0.1], [0.2], [0.2]) },
    { ...image, ...boxes([0.5], [0.1], [0.2], [0.2]) },
    { ...image, ...boxes([4], [2], [30], [18]) },
    { ...image, ...boxes([0.1, 0.1], [0.1], [0.2], [0.2]) },
    { ...image, "image/width": ints(20), "image/height": ints(40) },
    { "image/encoded": strings("") },
    { ...image, ...boxes([0.2], [0.1], [0.2], [0.2]) },
  );
  await shows(rows(page).getByRole("rowheader"), "0 | ! 1 | ! 2 | ! 3 | ! 4 | ! 5 | ! 6");
  await button(page, "Overview").click();
  for (const found of [
    /Box 0 has xmin > xmax \(0.5 > 0.2\)[^|]* 1 Show/,
    /Box 0 is in pixels[^|]* 2 Show/,
    /The boxes have unequal counts: 2 xmin, 1 ymin[^|]* 3 Show/,
    /The stored width and height are swapped[^|]* 4 Show/,
    /The image in image\/encoded has no bytes[^|]* 5 Show/,
    /Box 0 has no area[^|]* 6 Show/,
  ])
    await shows(findings(page).locator("li"), found);
  await button(page, "Record 1").click();
  await shows(page.locator(".image .label"), "! box 0");
});

test("images are found by content, and shown without EXIF rotation", async (t) => {
  const encode = (type) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 30, height: 10 });
    return canvas.toDataURL(type).split(",")[1];
  };
  const blank = await newPage(t);
  const [jpeg, webp] = await Promise.all(
    ["image/jpeg", "image/webp"].map(async (type) =>
      Buffer.from(await blank.evaluate(encode, type), "base64"),
    ),
  );
  const quarterTurn = hex(
    "ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000",
  );
  const page = await openRecords(
    t,
    ...[
      bytes(jpeg.subarray(0, 2), quarterTurn, jpeg.subarray(2)),
      webp,
      Buffer.from(png(30, 10)).toString("base64"),
    ].map((data) => ({ any: strings(data) })),
    { any: strings(new Uint8Array(900).fill(200)), height: ints(10), width: ints(30) },
  );
  await shows(
    rows(page),
    /^0 JPEG 30 × 10 .* 1 WEBP 30 × 10 .* 2 PNG 30 × 10 · base64 .* 3 pixels 10 × 30 × 3 /,
  );
  assert.equal(await rows(page).locator("canvas").count(), 4);
});

test("audio plays, lists are plotted, and raw bytes take a dtype and shape", async (t) => {
  const wave = bytes(
    "RIFF",
    hex("641f0000"),
    "WAVEfmt ",
    hex("10000000 01000100 401f0000 401f0000 01000800"),
    "data",
    hex("401f0000"),
    new Uint8Array(8000).fill(128),
  );
  const page = await openRecords(t, {
    clip: strings(wave),
    raw: strings(Float32Array.of(1, 2, 3, 4.5, 0, -6).buffer),
    sample_rate: ints(8000),
    samples: floats(...Array.from({ length: 4000 }, (_, i) => (i === 1234 ? 0.5 : 0))),
  });
  await page.locator("audio[src]").nth(1).waitFor();
  const played = (all) => Promise.all(all.map((audio) => audio.play().then(() => audio.duration)));
  await detail(page).locator("h2").click();
  assert.deepEqual(await page.locator("audio").evaluateAll(played), [1, 0.5]);
  assert.equal(
    await page.locator(".plot").getAttribute("aria-label"),
    "Plot of samples, from 0 to 0.5",
  );

  const raw = feature(page, "raw");
  await shows(rows(raw, "Hex").first(), /^0 00 00 80 3f 00 00 00 40 /);
  await button(raw, "Tensor").click();
  await raw.getByLabel("dtype").selectOption("float32");
  await raw.getByLabel("shape").fill("2, -1");
  await shows(raw.locator(".dense tbody tr"), "0 1 2 3 | 1 4.5 0 -6");
  await raw.getByLabel("shape").fill("4x4");
  await shows(raw.getByRole("alert"), /^24 bytes are not float32\[4,4\]/);
});

test("another protobuf message is shown as a tree", async (t) => {
  const page = await openFiles(t, {
    events: frames([bytes(hex("09 000000000000f83f 1007"), field(5, field(1, "loss")))]),
  });
  await shows(page.locator(".tree .field"), '1 1.5 | 2 7 | 5 | 1 "loss"');
  await page.locator(".twist").click();
  await shows(page.locator(".tree .field").last(), '5 1: "loss"');
});

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 1400],
  ["light", 380],
]) {
  test(`no view has a serious axe finding or overflows, ${colorScheme} at ${width} pixels`, async (t) => {
    const page = await newPage(t, { colorScheme, viewport: { width, height: 800 } });
    const check = async (part) => {
      await page.locator(part).first().waitFor();
      await assertAccessible(page);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
    };
    await check(".welcome");
    await pick(page, sample("sparse"));
    await check(".dense");
    await button(page, "Bytes").first().click();
    await check(".annotated .field");
    await pick(page, sample("shapes"));
    await check(".box");
    await button(page, "Overview").click();
    await check(".bars");
    await button(page, "Gallery").click();
    await check(".tile .box");
    await page.getByLabel("Filter expression").click();
    await check(".popup li");
    await button(page, "Code").click();
    await check("pre.card");
    await page.evaluate("location.hash = 'sample=logs'");
    await check(".logged canvas");
    await pick(page, { cut: frames(["a", "b"]).subarray(0, 30) });
    await check(".row.faulty");
  });
}

test("the keyboard alone opens a sample, moves through it and switches the theme", async (t) => {
  const page = await newPage(t, { colorScheme: "light" });
  const tabTo = async (target) => {
    for (
      let i = 0;
      i < 30 && !(await target.evaluate((element) => element === document.activeElement));
      i++
    )
      await page.keyboard.press("Tab");
  };
  await page.locator(".welcome").waitFor();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.reload();
  await page.locator(".welcome").waitFor();
  assert.equal(
    await page.evaluate("getComputedStyle(document.documentElement).backgroundColor"),
    "rgb(20, 22, 28)",
  );
  await tabTo(page.getByRole("button", { name: "A table" }));
  await page.keyboard.press("Enter");
  await shows(page.locator("footer b"), "200 records");
  await tabTo(grid(page));
  for (const key of ["End", "ArrowUp"]) await page.keyboard.press(key);
  await shows(detail(page), /^Record 198 .* day int64 198 /);
});
