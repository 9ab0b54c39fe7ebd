import { callOn, currentCore, type DrawOptions } from "#internal";
import type { Job } from "../job.js";

/** Gives the next so many draws of one seed (core/dataset/random.h). */
export function drawing(options: DrawOptions, job: Job): (count: number) => Uint32Array {
  const core = currentCore();
  const draws = job.resources.hold(callOn(core, () => new core.Draws(options)));
  return (count) => callOn(core, () => draws.next(count));
}
