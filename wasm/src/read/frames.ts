// Records as frames that are ready to be written again, edited and with keys (core/pipeline/frame_collector.h).

import { plural } from "../base/words.js";
import { type FrameOptions, type Frames, PAYLOADS } from "../engine/bindings.js";
import { MESSAGES, type PayloadOptions } from "./pipeline/options.js";
import { pumpBatches } from "./pipeline/pump.js";
import type { Reader } from "./threads/protocol.js";
import { spread, type ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";

type Options = PayloadOptions &
  ThreadOptions & {
    collect: FrameOptions;
    /** On one thread, is given a way to ask which names the records have had so far. */
    onSink?: ((namesSeen: () => string[]) => void) | undefined;
  };

const BATCH = { rows: 2 ** 14, bytes: 2 ** 20 };

const parses = ({ collect }: Options): boolean =>
  Boolean(collect.edits ?? collect.identity ?? collect.group.length);

export const FRAMES: Reader<Frames, Options> = {
  name: "frames",
  cost: 1,
  detects: parses,
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        payloads: PAYLOADS,
        sink(core, settings) {
          const sink = core.frameSink({ ...settings, ...BATCH, ...options.collect });
          options.onSink?.(() => sink.namesSeen());
          return sink;
        },
      },
      context,
    ),
};

type StepOptions = PayloadOptions & ThreadOptions & { names: readonly string[] };

/** core/pipeline/step_collector.h */
export const STEPS: Reader<Frames, StepOptions> = {
  name: "steps",
  cost: 10,
  detects: () => false,
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        payloads: MESSAGES,
        sink: (core, settings) =>
          core.stepSink({ ...settings, names: options.names, declared: context.declared ?? [] }),
      },
      context,
    ),
};

export async function* readSteps(source: Source, options: StepOptions): AsyncGenerator<Frames> {
  for await (const { value } of spread(STEPS, source, options)) yield value;
}

export async function* readFrames(source: Source, options: Options): AsyncGenerator<Frames> {
  const reader = parses(options) ? { ...FRAMES, cost: 10 } : FRAMES;
  // A worker does not know the kinds that were set in earlier parts. This thread does, and so names the record that differs.
  const set = options.collect.edits?.set ?? [];
  const absent = set.map(() => 0);
  for await (const { value, redo } of spread(reader, source, options)) {
    const words = value[2]!.values as Uint32Array;
    if (set.some(({ kind }, i) => kind && words[2 * i] && words[2 * i] !== kind)) {
      redo!();
      continue;
    }
    for (const [i, one] of set.entries()) {
      one.kind ||= words[2 * i]!;
      absent[i]! += words[2 * i + 1]!;
    }
    yield value;
  }
  for (const [i, { name }] of set.entries()) {
    const message = `${JSON.stringify(name)} is left out of ${plural(absent[i]!, "record")}, where a feature that it needs is absent or no case matches`;
    if (absent[i]! > 0) options.onWarning?.({ code: "VALUES", message, files: [] });
  }
}
