import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import {
  ABC,
  CLI,
  cli,
  example,
  file,
  folder,
  frames,
  ints,
  REAL_FILES,
  ROOT,
  withRealFiles,
} from "../package/support.js";
import {
  button,
  detail,
  filter,
  findings,
  matches,
  newPage,
  openFiles,
  pick,
  rows,
  shows,
} from "./inspector.js";

async function inspect(t, ...inputs) {
  const child = spawn(process.execPath, [CLI, "inspect", "--no-open", ...inputs]);
  t.after(() => child.kill());
  return new URL(String(await once(child.stdout, "data")).trim());
}

async function statusOf({ hostname, port }, path, headers = {}, method = "GET") {
  const [response] = await once(
    request({ hostname, port, path, headers, method }).end(),
    "response",
  );
  return response.resume().statusCode;
}

test("the command opens the files that it is given", async (t) => {
  const data = folder({ ".cache/a #1%?.html": ABC, empty: "", b: frames(["dddd"]) });
  const url = await inspect(
    t,
    ...[".cache/a #1%?.html", "empty", "b"].map((name) => join(data, name)),
  );
  const page = await newPage(t, { url: url.href });
  await shows(rows(page), "0 aaaa | 1 bbbb | 2 cccc | 3 dddd");
  await shows(page.locator(".top .title"), "a #1%?.html and 2 other files");
});

test("the command serves nothing else, and nobody else", async (t) => {
  const url = await inspect(t, join(folder({ shown: ABC, secret: "no" }), "shown"));
  assert.equal(url.hostname, "127.0.0.1");
  const shown = `${url.pathname}files/0/shown`;
  assert.equal(await statusOf(url, shown), 200);
  for (const path of [
    "/",
    "/files/0/shown",
    ...["files/0/secret", "files/0/../secret", "../index.cjs", "%2e%2e/index.cjs"].map(
      (rest) => url.pathname + rest,
    ),
  ])
    assert.equal(await statusOf(url, path), 404, path);
  for (const headers of [
    { host: "example.com" },
    { origin: "http://example.com" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
  ])
    assert.equal(await statusOf(url, shown, headers), 403);
  assert.equal(await statusOf(url, shown, {}, "PUT"), 405);
  assert.equal(cli(["inspect", "--no-open", "-"]).status, 2);
  assert.match(cli(["inspect", "--no-open", "--port", url.port]).stderr, /address already in use/);
});

test("a served file that is rewritten is not read under its old rows", async (t) => {
  const table = (from) =>
    frames(Array.from({ length: 50 }, (_, i) => example({ id: ints(from + i) })));
  const path = file(table(0));
  const page = await newPage(t, { url: (await inspect(t, path)).href });
  await shows(detail(page), /id int64 0/);
  writeFileSync(path, table(50));
  await filter(page, "id > 5");
  await shows(matches(page), /the file has changed/);
  await button(page, "Clear the filter").click();
  await button(page, "TFRecord").click();
  await shows(page.getByRole("alert").first(), /was not saved.* the file has changed/);
});

test("a served folder has its metadata, and one split can be named", async (t) => {
  const tfds = join(ROOT, "tests/fixtures/shipped/tfds");
  const page = await newPage(t, { url: (await inspect(t, `${tfds}:train`)).href });
  await shows(page.locator("footer b"), "3 records");
  await shows(detail(page), /label int64 0 cat/);
  await pick(page, { other: ABC });
  await shows(rows(page), "0 aaaa | 1 bbbb | 2 cccc");
  await page.reload();
  await shows(page.getByRole("alert"), /no longer holds other/);
  await page.goBack();
  await shows(detail(page), /label int64 0 cat/);
});

test("the page names a missing shard, of dropped files and of those that it is served", async (t) => {
  const shards = Object.fromEntries([0, 2].map((i) => [`t-0000${i}-of-00003`, frames(["x"])]));
  for (const page of [
    await openFiles(t, shards),
    await newPage(t, { url: (await inspect(t, folder(shards))).href }),
  ])
    await shows(page.locator(".notice.warning"), /^1 shard missing: \S*t-00001-of-00003$/);
});

test("every real file opens with no error", withRealFiles, async (t) => {
  const page = await newPage(t);
  for (const name of readdirSync(REAL_FILES).filter((one) => !one.endsWith(".tsv"))) {
    await pick(page, join(REAL_FILES, name));
    await shows(page.locator(".top .title"), name);
    await button(page, "Records").click();
    await shows(page.locator(".detail h2"), /^Record 0/);
    if (await button(page, "Overview").isVisible()) {
      await button(page, "Overview").click();
      await findings(page).waitFor();
    }
    assert.deepEqual(await page.getByRole("alert").allInnerTexts(), [], name);
  }
});

test("a table that is served opens as records, also from Parquet", async (t) => {
  const cwd = folder({ "t.csv": "id\n4\n5\n" });
  assert.equal(cli(["convert", "t.csv", "t.parquet"], { cwd }).status, 0);
  for (const name of ["t.csv", "t.parquet"]) {
    const page = await newPage(t, { url: (await inspect(t, join(cwd, name))).href });
    await shows(rows(page), "0 4 | 1 5");
  }
});
