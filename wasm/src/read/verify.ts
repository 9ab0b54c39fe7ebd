import { type Source, toInputs } from "../io/source.js";
import {
  type Damage,
  type ExampleOptions,
  parseOptions,
  pumpOptions,
  type SourceOptions,
} from "./options.js";
import { type FileReport, pumpAll } from "./pump.js";

export interface VerifyOptions extends SourceOptions {
  /** Also checks that each record parses as this message. By default only the framing is checked. */
  payload?: ExampleOptions["payload"];
}

export interface VerifyReport {
  ok: boolean;
  /** Intact records, in all the files. */
  records: number;
  damage: Damage[];
  files: FileReport[];
}

/** Checks every record, and lists all damage. It throws only if a source cannot be read at all. */
export async function verify(source: Source, options: VerifyOptions = {}): Promise<VerifyReport> {
  pumpOptions(options);
  const parse = parseOptions(options);
  const damage: Damage[] = [];
  const onDamage = (found: Damage): void => {
    damage.push(found);
    options.onDamage?.(found);
  };
  const { files } = await pumpAll(toInputs(source), { ...options, onDamage }, (core) =>
    parse.payload === undefined ? core.discardSink() : core.checkSink(parse),
  );
  return {
    ok: damage.length === 0,
    records: files.reduce((sum, file) => sum + file.records, 0),
    damage,
    files,
  };
}
