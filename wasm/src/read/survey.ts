// The two passes of an export that needs the records' tensors (core/table/tensor_survey.h, core/matrix/stacking.h).

import type { Source } from "../base/types/source.js";
import type { Core } from "../engine/bindings.js";
import type { StackOutput, StackPlan, StackRequest } from "../engine/matrix-bindings.js";
import type { Result, Sink } from "../engine/results.js";
import { contextOf } from "./pipeline/context.js";
import { type ExampleOptions, MESSAGES } from "./pipeline/options.js";
import { readWith } from "./pipeline/reading.js";

/** Returns what `conclude` makes of the survey. For a `stack`, every feature is a tensor. */
export async function surveyTensors<T>(
  source: Source,
  options: ExampleOptions,
  stack: StackRequest | undefined,
  conclude: (core: Core, survey: Sink<unknown>) => Result<T>,
): Promise<T> {
  const { declared = [] } = contextOf(source);
  let last: unknown;
  for await (const output of readWith<unknown>(source, options, {
    payloads: MESSAGES,
    sink: (core, settings) => core.surveySink({ ...settings, declared, stack }),
    finish: conclude,
  }))
    last = output;
  return last as T;
}

export function readStacked(
  source: Source,
  options: ExampleOptions,
  plan: StackPlan,
): AsyncGenerator<StackOutput> {
  const { declared = [] } = contextOf(source);
  return readWith<StackOutput>(source, options, {
    payloads: MESSAGES,
    sink: (core, settings) => core.stackSink({ ...settings, declared, plan: plan.state }),
    finish: (core, sink) => core.finishStack(sink),
  });
}
