// All that is declared of a read's tensors: by TFDS's metadata, and by the options `raw` and `sparse`.

import type { Input } from "../base/types/io.js";
import type { Source } from "../base/types/source.js";
import type { TfdsFeatures } from "../base/types/tfds.js";
import type { WarningOptions } from "../base/warnings.js";
import type { CoreDeclared } from "../engine/stats-bindings.js";
import { declaredBy, type TensorOptions, toCoreDeclared } from "../values/tensor/declared.js";
import { contextOf, type NeededName } from "./pipeline/context.js";
import { tfdsFeaturesOf } from "./pipeline/dataset.js";

export interface Declarations {
  declared: readonly CoreDeclared[];
  /** The features that the options name. */
  needs: NeededName[];
  tfds: TfdsFeatures;
}

/** `source` is what `inputs` were opened from. A conversion has worked them out for it already. */
export async function declarationsOf(
  source: Source,
  inputs: readonly Input[],
  options: TensorOptions & WarningOptions,
): Promise<Declarations> {
  const { declared } = contextOf(source);
  if (declared) return { declared, needs: [], tfds: new Map() };
  const given = declaredBy(options);
  const tfds = await tfdsFeaturesOf(inputs, options.onWarning);
  const names = [...given].flatMap(([name, { parts }]) => parts ?? (name || []));
  return {
    declared: toCoreDeclared(new Map([...tfds, ...given])),
    needs: names.map((name) => ({ name })),
    tfds,
  };
}
