// The page on large files: each time is from the user's action until the page shows the result.

import { rmSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { createWriter, serializeSparse, serializeTensor, tensor } from "tensorwire";
import { withPage } from "./browser.js";
import { best, type Reading, workload } from "./measure.js";
import { withRepeated } from "./memory.js";

const seconds = async (run: () => Promise<unknown>): Promise<string> =>
  `${(await best(run, 1)).toFixed(2)} s`;

/** Polls each frame, since a locator waits longer and longer between its tries. */
const until = (page: Page, selector: string, text: RegExp): Promise<unknown> =>
  page.waitForFunction(
    ([within, pattern]) =>
      [...document.querySelectorAll(within)].some((one) => pattern.test(one.textContent)),
    [selector, text] as const,
  );

function browse(path: string): Promise<string> {
  return withPage("/web/", async (page, peak) => {
    const shown = (row: number): Promise<unknown> =>
      until(page, ".table .number", new RegExp(`^!?${row.toLocaleString("en-US")}$`));
    await page.waitForLoadState("networkidle");
    const first = await seconds(() =>
      page.setInputFiles("input[type=file]", path).then(() => shown(7)),
    );
    const indexed = await seconds(() => until(page, "footer b", /records$/));
    const records = Number((await page.innerText("footer b")).replace(/\D/g, ""));
    const scrollTo = (share: number): Promise<unknown> =>
      page.evaluate(
        `{ const grid = document.querySelector(".table .grid"); grid.scrollTop = ${share} * grid.scrollHeight; }`,
      );
    const last = await seconds(() => scrollTo(1).then(() => shown(records - 1)));
    await page.getByLabel("Go to record").fill(String(records >> 1));
    const back = await seconds(() => page.keyboard.press("Enter").then(() => shown(records >> 1)));
    return `${records.toLocaleString("en-US")} records: first rows ${first}, indexed ${indexed} later, to the last ${last}, back to the middle ${back}; ${await peak()} MB`;
  });
}

async function withFile(
  write: (path: string) => Promise<void> | void,
  use: (path: string) => Promise<string>,
): Promise<string> {
  const path = workload("inspected");
  try {
    await write(path);
    return await use(path);
  } finally {
    rmSync(path, { force: true });
  }
}

async function writeTenMillion(path: string): Promise<void> {
  const [writer, text] = [createWriter(path), "x".repeat(52)];
  for (let id = 0; id < 1e7; id++) await writer.write({ id, text });
  await writer.close();
}

function writeSparse(path: string): void {
  const indices = BigInt64Array.from({ length: 2e6 }, (_, i) =>
    BigInt(i % 2 ? Math.floor(Math.random() * 2 ** 40) : i * 5e5),
  );
  const sparse = {
    indices: { dtype: "int64" as const, shape: [1e6, 2], values: indices },
    values: tensor(Float32Array.from({ length: 1e6 }, Math.random)),
    denseShape: tensor([2 ** 40, 2 ** 40], "int64"),
  };
  writeFileSync(path, serializeTensor(serializeSparse(sparse)));
}

function zoom(path: string): Promise<string> {
  return withPage("/web/", async (page, peak) => {
    await page.waitForLoadState("networkidle");
    const drawn = await seconds(() =>
      page.setInputFiles("input[type=file]", path).then(() => until(page, ".extent", /rows/)),
    );
    const slowest = await page.evaluate<number>(`(async () => {
      let slowest = 0;
      for (const key of "+-+-++++++++") {
        const start = performance.now();
        document.querySelector(".stage").dispatchEvent(new KeyboardEvent("keydown", { key }));
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        slowest = Math.max(slowest, performance.now() - start);
      }
      return slowest;
    })()`);
    return `a million entries in 2^40 × 2^40: drawn in ${drawn}, the slowest step of a zoom ${Math.round(slowest)} ms; ${await peak()} MB`;
  });
}

export const INSPECTOR: Reading[] = [
  { job: "inspector/1 GB of small records", take: () => withFile(writeTenMillion, browse) },
  { job: "inspector/1 GB of images", take: () => withRepeated("images", 10, browse) },
  { job: "inspector/1 GB of clicks, gzipped", take: () => withRepeated("clicks-gzip", 11, browse) },
  { job: "inspector/sparse", take: () => withFile(writeSparse, zoom) },
];
