import type { Command } from "commander";
import type { Damage } from "tensorwire";
import { describeDamage, json, plural, printable } from "../format.js";
import { resolveInputs } from "../inputs.js";
import { addOptions, choice, examples, type ReadFlags, withReporting } from "../options.js";
import { note, printLines } from "../terminal.js";

async function repair(input: string, output: string, flags: ReadFlags): Promise<void> {
  const { convert } = await import("../convert/pipeline.js");
  const damage: Damage[] = [];
  const options = {
    ...withReporting(flags),
    from: "tfrecord",
    onDamage: (found: Damage) => damage.push(found),
  } as const;
  const { records } = await convert(await resolveInputs([input]), output, options);
  const lostBytes = damage.reduce((sum, { begin, end }) => sum + end - begin, 0);
  const loss =
    damage.length === 0
      ? "nothing was lost"
      : `${plural(damage.length, "fault")} cost ${plural(lostBytes, "byte")}`;
  const unknown = damage.some(({ reason }) => / stream /.test(reason))
    ? ", and whatever the broken compressed data held"
    : "";
  const lines = flags.json
    ? [json({ records, lostBytes, damage })]
    : [
        ...damage.map(describeDamage),
        `saved ${plural(records, "record")} to ${printable(output)}; ${loss}${unknown}`,
      ];
  if (output === "-") lines.forEach(note);
  else await printLines(lines);
}

export function addRepair(program: Command): void {
  const command = program
    .command("repair")
    .description("save every intact record to a new file, and say what was lost")
    .argument("<input>")
    .argument("<output>", "its name's ending gives its format")
    .addOption(
      choice("--compress <type>", "of the output, in place of its name", ["none", "gzip", "zlib"]),
    );
  addOptions(command, "json", "compression", "maxRecordBytes", "maxRetries")
    .addHelpText("after", examples("repair damaged.tfrecord repaired.tfrecord"))
    .action(repair);
}
