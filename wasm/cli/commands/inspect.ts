import { join } from "node:path";
import {
  accessOf,
  ALLOWANCES,
  isCompanionName,
  isBucket,
  isUrl,
  listInputs,
  sift,
} from "#internal";
import type { Command } from "commander";
import { sourceNamed } from "../inputs.js";
import type { Served } from "../inspector-server.js";
import { count, examples } from "../options.js";
import { note, printLines, showWarning, wrongCall } from "../terminal.js";

async function inspect(inputs: string[], flags: { open: boolean; port?: number }): Promise<void> {
  if (inputs.some(isBucket))
    throw wrongCall("the inspector cannot open a bucket; give it a signed link, or copy the files");
  const found = await listInputs(sourceNamed(inputs), accessOf({}));
  const data = await sift(found, { allow: ALLOWANCES }, showWarning);
  const kept = new Set(data);
  // The page reads TFDS's metadata, and lists what is skipped.
  const beside = found.filter((input) => !kept.has(input) && isCompanionName(input.name!));
  const shards = new Set(data.map((input) => input.whole ?? input));
  const sources = [...shards, ...beside].map(({ name, path, source }, i): Served => {
    if (path === undefined && !isUrl(source))
      throw wrongCall("the inspector opens whole files and URLs, not pipes or splits");
    return { name: name!, source: path ?? (source as string), isData: i < shards.size };
  });
  const split = inputs.length === 1 ? found[0]?.listed?.split : undefined;
  const { serveInspector } = await import("../inspector-server.js");
  const address = await serveInspector(
    join(__dirname, "../web"),
    sources,
    split,
    flags.port ?? 0,
  ).catch((error: Error) => {
    throw wrongCall(error.message);
  });
  await printLines([address]);
  note("Press Ctrl+C to stop.");
  if (!flags.open) return;
  const { default: open } = await import("open");
  await open(address).catch(() =>
    note("warning: no browser could be started; open the address in one"),
  );
}

export function addInspect(program: Command): void {
  program
    .command("inspect")
    .description("look through records and tensors in a browser")
    .argument("[inputs...]")
    .option("--no-open", "only print the address")
    .option("--port <number>", "on 127.0.0.1 (default: any that is free)", count)
    .addHelpText("after", examples("inspect train.tfrecord", "inspect --no-open --port 8000 data/"))
    .action(inspect);
}
