import { checkChoice, checkObject } from "../base/check.js";
import { invalid } from "../base/errors.js";
import { type CoreKeyPart, type CoreMessageType, PAYLOADS } from "../engine/bindings.js";
import { asSource } from "../io/source.js";
import { messageTypes } from "../values/messages/types.js";
import { alsoNeeding, contextOf, withContext } from "./pipeline/context.js";
import { repeatable } from "./pipeline/iterate.js";
import {
  accessOf,
  type ExampleOptions,
  type KnownMessage,
  namesBuiltIn,
  type PayloadOptions,
} from "./pipeline/options.js";
import { refuseIgnored } from "./pipeline/option-names.js";
import { pumpBatches } from "./pipeline/pump.js";
import { openSource } from "./pipeline/open.js";
import { isSlice, keyIn, type KeyPart, parseKey, slice } from "../values/structured/key.js";
import type { Reader } from "./threads/protocol.js";
import { spread, type ThreadOptions } from "./threads/spread.js";
import type { RowFact } from "../base/types/io.js";
import type { Source } from "../base/types/source.js";
import { declaredBy, type TensorOptions } from "../values/tensor/declared.js";
import { declarationsOf } from "./declared.js";
import { allowingUnfinished } from "./event-logs.js";
import { surveyRows } from "./json-rows.js";
import { seekableInputs } from "./random-access.js";
import { countRecords } from "./records.js";

export const JSON_FORMATS = ["json", "proto-json", "rows"] as const;

export interface JsonLinesOptions extends PayloadOptions, ThreadOptions, TensorOptions {
  /** "json", the default, is for people and jq. "proto-json" is protobuf's own, and loses nothing. "rows" has bare values and nested objects, as other tools do, and takes two passes. */
  format?: "json" | "proto-json" | "rows" | undefined;
  /** Cuts long lists and strings of the "json" format, for display. */
  abbreviate?: boolean | undefined;
  /** Shows stored tensors, sparse tensors, raw arrays and what TFDS's metadata describes decoded, in the "json" format. `raw` and `sparse` imply it. */
  tensors?: boolean | undefined;
  /** The records' message, to print them with field names: a `KnownMessage`, or one that `proto` defines. */
  message?: string | undefined;
  /** `.proto` files or descriptor sets. If just one of their messages is in no other, `message` may be left out. */
  proto?: Source | undefined;
  /**
   * A key, or its text. The first part chooses records, in place of `skip` and `limit`, and the rest is
   * applied to each of those on its own.
   */
  select?: string | readonly KeyPart[] | undefined;
}

/** The window that a key's first part stands for. Counting from the end takes a pass of its own. */
async function windowOf(
  source: Source,
  options: JsonLinesOptions,
  first: KeyPart,
): Promise<{ skip: number; limit: number; step: number }> {
  if (
    options.skip !== undefined ||
    options.limit !== undefined ||
    options.format === "proto-json"
  ) {
    throw invalid("select cannot be combined with skip, limit or proto-json");
  }
  const rows = typeof first === "number" ? slice(first, first === -1 ? null : first + 1) : first;
  if (!isSlice(rows) || (rows.step ?? 1) < 1) {
    throw invalid(
      'the key must begin with the records to read: a number, or a slice that goes forwards, as in :, "name"',
    );
  }
  const [start, stop, step] = [rows.start ?? 0, rows.stop ?? Infinity, rows.step ?? 1];
  const onDamage = options.onDamage && ((): void => undefined);
  const total =
    start < 0 || stop < 0
      ? await countRecords(source, { ...options, onDamage, onWarning: undefined })
      : Infinity;
  const [begin, end] = [start, stop].map((bound) =>
    bound < 0 ? Math.max(bound + total, 0) : bound,
  ) as [number, number];
  return { skip: begin, limit: Math.max(Math.ceil((end - begin) / step), 0), step };
}

export const JSON_LINES: Reader<
  Uint8Array,
  JsonLinesOptions & {
    step?: number;
    facts?: RowFact[] | undefined;
    key?: CoreKeyPart[];
    types?: CoreMessageType[];
    onMessage?: (message: KnownMessage) => void;
  }
> = {
  name: "json",
  cost: 32,
  joins: true,
  detects: () => true,
  learnsFromEach: "protobuf",
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        payloads: PAYLOADS,
        eager: true,
        step: options.step ?? 1,
        onMessage: (message) => options.onMessage?.(message),
        sink(core, settings) {
          const texts = inputs[0]?.records?.source.texts ?? [];
          if (options.facts) return core.jsonRowsSink({ ...settings, facts: options.facts, texts });
          return core.jsonSink({
            ...settings,
            protoJson: options.format === "proto-json",
            abbreviate: Boolean(options.abbreviate),
            tensors: Boolean(options.tensors),
            select: options.key ?? [],
            declared: context.declared ?? [],
            types: options.types ?? [],
            texts,
          });
        },
      },
      context,
    ),
};

/** The reader's options for a named message. A ranking list is left to the pipeline, which makes it a SequenceExample. */
async function messageSettings(
  options: JsonLinesOptions,
): Promise<JsonLinesOptions & { types?: CoreMessageType[] }> {
  const {
    message,
    proto,
    format,
    payload = "protobuf",
    select,
    features,
    where,
    raw,
    sparse,
  } = options;
  if ((message ?? proto) === undefined || namesBuiltIn(options, "ExampleListWithContext"))
    return {};
  if (
    format === "proto-json" ||
    payload !== "protobuf" ||
    (select ?? features ?? where ?? raw ?? sparse) !== undefined
  )
    throw invalid(
      "--message and --proto cannot be combined with --where, --features, --select, --raw, --payload or proto-json, which are for Examples",
    );
  const types = await messageTypes(message, proto, accessOf(options));
  const onDamage = namesBuiltIn(options, "Event") ? allowingUnfinished(options) : options.onDamage;
  return { types, payload: "bytes", message: undefined, proto: undefined, onDamage };
}

/** Says once that --message would show these records better. */
function hinting({
  message,
  payload,
  features,
  where,
  select,
  format,
  onWarning,
}: JsonLinesOptions): (found: KnownMessage) => void {
  let isWanted =
    (message ?? payload ?? features ?? where ?? select) === undefined && format !== "proto-json";
  return (found) => {
    if (isWanted)
      onWarning?.({
        code: "NOTE",
        message: `these records are ${found} messages; --message ${found} shows them with names`,
        files: [],
      });
    isWanted = false;
  };
}

/** The records as JSON, one to a line. Each chunk is UTF-8 that ends at the end of a line. */
export function readJsonLines(
  source: Source,
  options: JsonLinesOptions = {},
): AsyncIterable<Uint8Array> {
  return repeatable(async function* () {
    const { select = [], ...rest } = checkObject(options, "options");
    refuseIgnored(options, "readJsonLines", ["shuffle", "shard"]);
    const isRows = checkChoice(options.format ?? "json", "format", JSON_FORMATS) === 2;
    const key = typeof select === "string" ? parseKey(select) : select;
    const [, ...inner] = keyIn(key);
    const isDeclared = declaredBy(options).size > 0;
    if (isDeclared && options.format === "proto-json")
      throw invalid("--raw and --sparse cannot be combined with proto-json");
    const isMessage =
      (options.message ?? options.proto) !== undefined &&
      !namesBuiltIn(options, "ExampleListWithContext");
    if (isRows && (isDeclared || options.tensors || key.length > 0 || isMessage))
      throw invalid(
        "--format rows cannot be combined with --tensors, --raw, --select or --message",
      );
    const context = contextOf(source);
    const ofMessage = context.messageTypes
      ? { types: context.messageTypes, payload: "bytes" as const }
      : await messageSettings(options);
    let inputs = await openSource(source, options);
    let facts = context.rowFacts;
    if (isRows && !facts) {
      if (inputs.some(({ once }) => once)) inputs = await seekableInputs(inputs, options);
      const again = withContext(asSource(inputs), context);
      facts = await surveyRows(again, inputs, options as ExampleOptions);
    }
    const tensors = Boolean(options.tensors) || isDeclared;
    const { declared = [], needs = [] } = tensors
      ? await declarationsOf(source, inputs, options)
      : {};
    const opened = withContext(asSource(inputs), { ...alsoNeeding(context, needs), declared });
    const window = key.length > 0 && {
      ...(await windowOf(withContext(asSource(inputs), context), options, key[0] ?? null)),
      threads: 1,
    };
    let found = false;
    const settings = {
      ...rest,
      ...ofMessage,
      step: 1,
      ...window,
      key: inner,
      facts,
      tensors,
      onMessage: hinting(options),
    };
    for await (const { value } of spread(JSON_LINES, opened, settings)) {
      found = true;
      yield value;
    }
    if (!found && typeof key[0] === "number") throw invalid(`there is no record ${key[0]}`);
  });
}
