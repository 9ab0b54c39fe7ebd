// Records that are not Examples, as the values that `cat` prints for them.

import {
  accessOf,
  asSource,
  type CoreMessageType,
  decodeText,
  fromBase64,
  type Input,
  messagesDefinedIn,
  messageTypes,
  withContext,
} from "#internal";
import { type JsonLinesOptions, readJsonLines, readRecords, type SingleSource } from "tensorwire";
import { sourceOf } from "./frames.js";
import { type RowIndex, SKIPPING } from "./row-index.js";

export type MessageValue =
  | string
  | number
  | bigint
  | boolean
  | null
  | Uint8Array
  | MessageValue[]
  | { [field: string]: MessageValue };

/** The first records, from which the core learns how to read each field. */
const SAMPLE = { records: 64, bytes: 2 ** 16 };
const BUILT_IN = ["Event", "PredictionLog", "ExampleListWithContext"];

/** A line of the core's JSON, with exact integers and with bytes in place of base64. */
export function parseLine(line: string): MessageValue {
  const exact = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d{16,}$/.test(token) ? `{"":"${token}"}` : token,
  );
  return JSON.parse(exact, (_, value: Record<string, unknown> | null) => {
    if (
      typeof value !== "object" ||
      value === null ||
      Array.isArray(value) ||
      Object.keys(value).length !== 1
    )
      return value;
    if (typeof value.base64 === "string" && /^[\w+/]*={0,2}$/.test(value.base64))
      return fromBase64(value.base64);
    return typeof value[""] === "string" && /^-?\d{16,}$/.test(value[""])
      ? BigInt(value[""])
      : value;
  }) as MessageValue;
}

type Print = (source: SingleSource, options: JsonLinesOptions) => AsyncIterable<Uint8Array>;

async function lastValue(records: Uint8Array[], print: Print): Promise<MessageValue> {
  let text = "";
  for await (const chunk of print(await sourceOf(records), { skip: records.length - 1 }))
    text += decodeText(chunk);
  return parseLine(text);
}

/** Any message, by the numbers of its fields. */
export const unnamedValue = (message: Uint8Array): Promise<MessageValue> =>
  lastValue([message], (source) => readJsonLines(source, { payload: "protobuf" }));

export class MessageReader {
  /** The message that records are read as, if any, and those that there are to choose from. */
  name: string | undefined;
  choices = BUILT_IN;
  protos: Input[] = [];
  private types: CoreMessageType[] | undefined;
  private sample: Promise<Uint8Array[]> | undefined;

  constructor(private readonly index: RowIndex) {}

  /** Prints the records of a source from `asSource` as they are shown. */
  readonly jsonLines: Print = (source, options) => {
    const { payload } = this.index;
    // Left to detection, feature lists in a later record are not ignored.
    return readJsonLines(withContext(source, { messageTypes: this.types }), {
      ...options,
      ...(payload !== "Example" && { payload }),
    });
  };

  /** Reads the records as the one message that no other holds, if there is just one. */
  async addProtos(inputs: Input[]): Promise<void> {
    const replaced = new Set(inputs.map(({ name }) => name));
    const protos = [...this.protos.filter(({ name }) => !replaced.has(name)), ...inputs];
    this.choices = [...(await messagesDefinedIn(protos, accessOf({}))), ...BUILT_IN];
    this.protos = protos;
    try {
      this.types = await messageTypes(undefined, asSource(protos), accessOf({}));
      this.name = this.types[0]!.name;
    } catch (error) {
      if (!(error as Error).message.includes("--message")) throw error;
    }
  }

  async choose(name: string | undefined): Promise<void> {
    const proto = name === undefined || BUILT_IN.includes(name) ? undefined : asSource(this.protos);
    this.types = name === undefined ? undefined : await messageTypes(name, proto, accessOf({}));
    this.name = name;
  }

  /** Undefined if these records are not read as messages. */
  async valueOf(record: Uint8Array): Promise<MessageValue | undefined> {
    if (!this.types && this.index.payload !== "protobuf") return undefined;
    const sample = this.types ? [] : await (this.sample ??= this.readSample());
    return lastValue([...sample, record], this.jsonLines);
  }

  private async readSample(): Promise<Uint8Array[]> {
    const sample: Uint8Array[] = [];
    let size = 0;
    for await (const record of readRecords(asSource(this.index.inputs), {
      ...SKIPPING,
      limit: SAMPLE.records,
    })) {
      if ((size += record.length) > SAMPLE.bytes) break;
      sample.push(record);
    }
    return sample;
  }
}
