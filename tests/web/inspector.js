// Drives the built page, which is served from a sub-path.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after } from "node:test";
import { ROOT } from "../package/support.js";
import { launchChromium, serve } from "../../scripts/browser.js";

const server = await serve(ROOT, {
  "/dist/web/parquet.wasm": readFileSync(`${ROOT}/dist/parquet.wasm`),
});
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));

/** A page that fails its test if it throws, breaks its policy or contacts an origin it should not. */
export async function newPage(t, { url = `${server.url}/dist/web/`, also, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const page = await context.newPage();
  const faults = [];

  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  context.on("request", (request) => {
    const { origin } = new URL(request.url());
    if (origin !== new URL(url).origin && origin !== also) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Gives files to the first picker inside `within`. `files` is a path, or the contents by name. */
export function pick(within, files) {
  const contents = ([name, data]) => ({ name, mimeType: "", buffer: Buffer.from(data) });
  return within
    .locator("input[type=file]")
    .first()
    .setInputFiles(typeof files === "string" ? files : Object.entries(files).map(contents));
}

export async function openFiles(t, files, options) {
  const page = await newPage(t, options);
  await pick(page, files);
  return page;
}

/** As the system's file manager drops them. */
export async function drop(t, paths, page) {
  page ??= await newPage(t);
  await page.locator(".app").waitFor();
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 300,
      y: 300,
      data: { items: [], files: paths, dragOperationsMask: 1 },
    });
  return page;
}

export async function openAddress(t, address) {
  const page = await newPage(t, { also: new URL(address).origin });
  await submit(page, "Or fetch a URL", address);
  return page;
}

export async function openBuilder(t, options) {
  const page = await newPage(t, options);
  await page.getByRole("button", { name: /build a sparse tensor/ }).click();
  return page;
}

export async function paste(page, text) {
  await page.locator("textarea").fill(text);
  await button(page, "Decode").click();
}

export const filter = (page, where) => submit(page, "Filter expression", where);
export const matches = (page) => page.locator(".matches");
export const findings = (page) => page.getByRole("group", { name: "Findings" });

/** Waits until the text, with its white space made single, is or matches what is expected. */
export async function shows(locator, expected) {
  let text;
  for (const end = Date.now() + 30_000; Date.now() < end; await locator.page().waitForTimeout(25)) {
    text = (await locator.allInnerTexts()).join(" | ").replace(/\s+/g, " ").trim();
    if (expected instanceof RegExp ? expected.test(text) : text === expected) return;
  }
  assert.fail(`expected ${expected}, and the page shows: ${text.slice(0, 2000)}`);
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const grid = (within, name = "Records") => within.getByRole("grid", { name, exact: true });
export const rows = (within, name) => grid(within, name).locator(".row:not(.head)");
export const detail = (page) => page.getByRole("complementary", { name: "Record" });
export const feature = (page, name) =>
  page
    .locator("section.feature")
    .filter({ has: page.locator("h3").getByText(name, { exact: true }) });

export async function submit(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).press("Enter");
}

export async function download(page, name) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return {
    name: saved.suggestedFilename(),
    data: new Uint8Array(readFileSync(await saved.path())),
  };
}

export const pixel = (canvas, x, y) =>
  canvas.evaluate(
    (element, at) => [...element.getContext("2d").getImageData(...at, 1, 1).data],
    [x, y],
  );

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function assertAccessible(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate("axe.run()");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}
