// Writes ArrayRecord in place of TFRecord (core/record/array_record.h).

import { invalid } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { Output } from "../base/types/io.js";
import type { ArrayRecordWriter } from "../engine/bindings.js";
import { Resources } from "../engine/resources.js";
import { callOn, currentCore } from "../engine/runtime.js";

/** So that even the largest piece passes through the module in little memory. */
const SLICE_SIZE = 2 ** 20;

/** An output that takes the bytes of plain TFRecord files, and gives `output` the same records as ArrayRecord. */
export function asArrayRecord(output: Output, isCompressed: boolean): Output {
  const { loadZstd } = platform;
  if (isCompressed && !loadZstd)
    throw invalid('only Node can compress with zstd; give compression: "none"');
  const core = currentCore();
  const resources = new Resources();
  const writers = new Map<number, ArrayRecordWriter>();
  let compressor: ReturnType<NonNullable<typeof loadZstd>> | undefined;

  async function add(shard: number, frames: Uint8Array, last: boolean): Promise<void> {
    const compress = isCompressed ? await (compressor ??= loadZstd!()) : undefined;
    const bytes = callOn(core, () => {
      if (!writers.has(shard))
        writers.set(shard, resources.hold(new core.ArrayRecordWriter(compress)));
      return writers.get(shard)!.add(frames, last);
    });
    await output.write(shard, bytes);
  }

  return resources.belongTo<Output>({
    name: output.name,
    async write(shard, frames) {
      for (let at = 0; at === 0 || at < frames.length; at += SLICE_SIZE)
        await add(shard, frames.subarray(at, at + SLICE_SIZE), false);
    },
    async commit() {
      for (const shard of writers.keys()) await add(shard, new Uint8Array(0), true);
      resources.release();
      return output.commit();
    },
    discard(reason) {
      resources.release();
      return output.discard(reason);
    },
  });
}
