// The one pass behind statistics and checks. Each part of the data gives a profile, and they are merged here.

import { placed } from "../base/errors.js";
import { coreLimits } from "../base/limits.js";
import { withoutQueries } from "../base/words.js";
import { PAYLOADS } from "../engine/bindings.js";
import type { Resources } from "../engine/resources.js";
import type { Result } from "../engine/results.js";
import { callOn, currentCore } from "../engine/runtime.js";
import type { CorePlace, Profile, ProfileOptions, ProfilePart } from "../engine/stats-bindings.js";
import { asSource } from "../io/source.js";
import { type NeededName, withContext } from "../read/pipeline/context.js";
import { namesNeededBy, type PayloadOptions, pipelineOptions } from "../read/pipeline/options.js";
import type { Declarations } from "../read/declared.js";
import { pumpBatches } from "../read/pipeline/pump.js";
import type { Reader } from "../read/threads/protocol.js";
import { spread, type ThreadOptions } from "../read/threads/spread.js";
import type { Input } from "../base/types/io.js";

type Options = PayloadOptions & ThreadOptions & { profile: ProfileOptions };

function namesNeededFor(options: Options): NeededName[] {
  const { by, identity = [], checks } = options.profile;
  return [
    ...[by ?? [], ...identity].flat().map((name) => ({ name, isKey: true })),
    ...(checks?.required ?? []).flatMap((where) => namesNeededBy({ ...options, where })),
    // A feature that the reference has is not misspelled, and its absence is a finding.
    ...(options.features ?? [])
      .filter((name) => !checks?.reference?.names.includes(name))
      .map((name) => ({ name })),
  ];
}

export const PROFILE: Reader<ProfilePart, Options> = {
  name: "profile",
  // Each part must fill its own tables, and be merged, so parts should be few and large.
  cost: 4,
  reduces: true,
  tasksAThread: 2,
  detects: () => true,
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        payloads: PAYLOADS,
        sink: (core, settings) =>
          core.profileSink({ ...settings, ...options.profile, declared: context.declared ?? [] }),
        finish: (core, sink) => core.finishProfile(sink),
      },
      context,
    ),
};

/** Asks the merged profile for something. It lasts until the resources are released. */
export type Ask = <T>(query: (profile: Profile) => Result<T>) => T;

/** The places in `identities` count from `start`. */
export type OnIdentities = (identities: Uint32Array, start: CorePlace) => void;

export async function profileOf(
  inputs: readonly Input[],
  options: Options,
  { declared, needs }: Pick<Declarations, "declared" | "needs">,
  resources: Resources,
  onIdentities?: OnIdentities,
): Promise<Ask> {
  const core = currentCore();
  const profile = resources.hold(callOn(core, () => new core.Profile()));
  pipelineOptions(options, PAYLOADS);
  const source = withContext(asSource(inputs), {
    declared,
    needs: [...needs, ...namesNeededFor(options)],
  });
  for await (const { value, file, record } of spread(PROFILE, source, options)) {
    const { identities, state } = value;
    if (identities) onIdentities?.(identities.values as Uint32Array, { file, record });
    try {
      if (state) callOn(core, () => profile.merge(state, { file, record }, coreLimits(options)));
    } catch (error) {
      throw placed(error, { file: inputs[file]?.name });
    }
  }
  if (profile.lacksFeatures() && !options.features) {
    const message =
      "the records have no features to examine; they may not be Examples, which schema will tell";
    options.onWarning?.({ code: "NOT_EXAMINED", message, files: [] });
  }
  return (query) => callOn(core, () => query(profile));
}

/** Reports are kept and shared, so a signed link loses its query. */
export const reportedFiles = (inputs: readonly Input[]): { name: string | undefined }[] =>
  inputs.map(({ name }) => ({ name: name && withoutQueries(name) }));
