import {
  asSource,
  invalid,
  ioError,
  openSource,
  plural,
  refuseOverwrite,
  Staging,
} from "#internal";
import type { Command } from "commander";
import { inferSchema } from "tensorwire";
import { indexLines, indexNameOf } from "../index-files.js";
import { sourceNamed } from "../inputs.js";
import { addOptions, examples, type ReadFlags, withReporting } from "../options.js";
import { note } from "../terminal.js";

async function run(names: string[], flags: ReadFlags): Promise<void> {
  const options = withReporting(flags);
  const inputs = await openSource(sourceNamed(names), options, "never");
  for (const input of inputs) {
    const { name, path, whole, once } = input;
    if (path === undefined || once || whole)
      throw invalid("only whole files on the disk can be indexed", { file: name });
    const { files } = await inferSchema(asSource([input]), {
      ...flags,
      payload: "bytes",
      limit: 1,
    });
    if (files[0]!.compression === "array_record")
      throw invalid("an ArrayRecord file has an index of its own", { file: name });
    refuseOverwrite(inputs, indexNameOf(name!), {});
  }
  const staging = new Staging();
  let records = 0;
  try {
    for (const input of inputs) {
      const name = indexNameOf(input.name!);
      const output = staging.output(name, { allow: "doubled-files" });
      try {
        await output.write(0, new Uint8Array(0));
        for await (const lines of indexLines(input, options)) {
          await output.write(0, Buffer.from(lines.map((line) => `${line}\n`).join("")));
          records += lines.length;
        }
        await output.commit();
      } catch (cause) {
        throw ioError(cause, name);
      }
    }
    staging.publish();
  } catch (error) {
    staging.discard();
    throw error;
  }
  note(`indexed ${plural(records, "record")} in ${plural(inputs.length, "file")}`);
}

export function addIndex(program: Command): void {
  const command = program
    .command("index")
    .description("write FILE.idx beside each file, for DALI and the tfrecord package")
    .argument("<inputs...>");
  addOptions(command, "allow", "compression", "threads", "maxRecordBytes")
    .addHelpText("after", examples("index train@8"))
    .action(run);
}
