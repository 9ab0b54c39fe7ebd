// A record for each step (core/pipeline/step_collector.h). It is a read of its own, whose records are
// the input of the conversion's other steps.

import {
  asSource,
  type Chunk,
  type Input,
  namesBuiltIn,
  plural,
  readSteps,
  toChunk,
  withContext,
} from "#internal";
import { TensorwireError } from "tensorwire";
import type { Job } from "../job.js";
import type { Plan } from "../plan.js";
import { spilledInput } from "../spilled.js";

async function* stepsOf(inputs: readonly Input[], plan: Plan, job: Job): AsyncGenerator<Chunk> {
  const { names, declared } = plan.explode!;
  // That name may also stand for feature lists of any names.
  const needs = names
    .filter((name) => name !== "steps")
    .map((name) => ({ name, isGroup: true, isKey: true }));
  const options = {
    ...plan.options,
    ...{ where: undefined, features: undefined, skip: 0, limit: Infinity },
    ...(plan.from !== "tfrecord" && { payload: undefined }), // That was about the table.
    onWarning: job.warn,
    names,
  };
  let [steps, stepless] = [0, 0];
  const source = withContext(asSource(inputs), { needs, declared });
  for await (const frames of readSteps(source, options)) {
    const chunk = toChunk(frames);
    steps += chunk.length;
    stepless += chunk.keys[0]!;
    if (chunk.length > 0) yield chunk;
  }
  if (stepless === 0) return;
  if (steps === 0)
    throw new TensorwireError("MISMATCH", `no record has steps under ${names.join(", ")}`, {
      file: inputs.length === 1 ? inputs[0]!.name : undefined,
    });
  const message = `${plural(stepless, "record")} had no steps, and so gave none`;
  job.warn({ code: "VALUES", message, files: [] });
}

/** The steps as an input, and the plan for what is left to do with them. */
export function exploded(inputs: readonly Input[], plan: Plan, job: Job): [Input[], Plan] {
  const { texts, doubles } = inputs[0]?.records?.source ?? {};
  const name = inputs.length === 1 ? `the steps of ${inputs[0]!.name}` : "the steps";
  const done = {
    ...{ onDamage: undefined, onProgress: undefined, compression: undefined, payload: undefined },
    ...(namesBuiltIn(plan.options, "ExampleListWithContext") && { message: undefined }),
  };
  return [
    [spilledInput(name, () => stepsOf(inputs, plan, job), true, { texts, doubles })],
    { ...plan, options: { ...plan.options, ...done } },
  ];
}
