// A record as the metadata of TensorFlow Datasets describes it.

import { coreLimits, tensorsIn, type TfdsFeatures, toCoreDeclared } from "#internal";
import {
  encodeExample,
  type Example,
  type Feature,
  type StoredTensor,
  type TfdsFeature,
} from "tensorwire";

/** RLDS stores an episode's steps under this name, each feature with all of them in a row. */
const STEPS = "steps/";
const MOST_INFLATED_BYTES = 2 ** 28;

const product = (sizes: number[]): number => sizes.reduce((a, b) => a * b, 1);

/** An episode as a sequence. Any other record keeps all its features. */
export function splitSteps(
  all: Example,
  declared: TfdsFeatures,
): { features: Example; lists: Record<string, Feature[]> } {
  const counts = [...declared].flatMap(([name, { shape, encoding }]) => {
    const isKnown =
      name.startsWith(STEPS) && !encoding && shape[0] === -1 && !shape.includes(-1, 1);
    return isKnown && all[name]?.length ? all[name].length / product(shape.slice(1)) : [];
  });
  const [steps = 0] = counts;
  if (!Number.isInteger(steps) || steps === 0 || counts.some((count) => count !== steps))
    return { features: all, lists: {} };
  const isByStep = ([name, values]: [string, Feature]): boolean =>
    name.startsWith(STEPS) &&
    Boolean(values?.length) &&
    values!.length % steps === 0 &&
    !declared.get(name)?.shape.includes(-1, 1);
  const split = (values: NonNullable<Feature>): Feature[] => {
    const size = values.length / steps;
    return Array.from({ length: steps }, (_, i) => values.slice(i * size, (i + 1) * size));
  };
  const entries = Object.entries(all);
  return {
    features: Object.fromEntries(entries.filter((one) => !isByStep(one))),
    lists: Object.fromEntries(
      entries.filter(isByStep).map(([name, values]) => [name, split(values!)]),
    ),
  };
}

/** Numbers in their declared shape, if that has two dimensions or more. It has a cause if they do not fit. */
export function declaredTensor(
  name: string,
  values: Feature,
  layout: TfdsFeature,
): StoredTensor | undefined {
  if (!values || Array.isArray(values) || layout.shape.length < 2) return undefined;
  const declared = toCoreDeclared(new Map([[name, layout]]));
  return tensorsIn(encodeExample({ [name]: values }), declared, coreLimits({}))[0];
}

/** The bare elements of a value that has an `encoding`. */
export async function declaredBytes(
  value: Uint8Array,
  { encoding }: TfdsFeature,
): Promise<Uint8Array> {
  if (encoding !== "zlib") return value;
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MOST_INFLATED_BYTES)
        throw new Error("The value inflates to more than 256 MiB.");
      controller.enqueue(chunk);
    },
  });
  const stream = new Blob([value as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream.pipeThrough(bounded)).arrayBuffer());
}
