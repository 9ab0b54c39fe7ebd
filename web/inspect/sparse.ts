// Sparse tensors that are put together on request: of features that were paired by hand, or of several records.

import {
  deserializeManySparse,
  encodeExample,
  type Example,
  findTensors,
  serializeSparse,
  type SparseTensor,
  type StoredTensor,
  tensor,
} from "tensorwire";

/** The names of a sparse tensor's parts. One feature of indices may hold whole indices, if there is a shape. */
export interface Pairing {
  values: string;
  indices: string[];
  shape?: string | undefined;
}

/** One of the tensors that a feature holds; or those of so many records, as a batch. */
export type TensorChoice = { member: number } | { stack: number };

/** Each part with the name by which the core knows it. */
export const customaryNames = ({
  values,
  indices,
  shape,
}: Pairing): [customary: string, own: string][] => [
  ["values", values],
  ...indices.map((name, i): [string, string] => [
    indices.length > 1 ? `indices${i}` : "indices",
    name,
  ]),
  ...(shape === undefined ? [] : [["dense_shape", shape] as [string, string]]),
];

/** Undefined if the record has none of the parts. */
export function pairedTensor(features: Example, pairing: Pairing): StoredTensor | undefined {
  const parts = customaryNames(pairing);
  const valuesOf = (name: string): Example[string] =>
    Object.hasOwn(features, name) ? features[name]! : null;
  if (parts.every(([, name]) => !valuesOf(name)?.length)) return undefined;
  const renamed = parts.flatMap(([customary, name]) =>
    valuesOf(name) ? [[customary, valuesOf(name)] as const] : [],
  );
  const found = findTensors(encodeExample(Object.fromEntries(renamed))).find(
    ({ form }) => form === "sparseSiblings",
  );
  if (found?.features.length === parts.length)
    return { ...found, name: pairing.values, features: parts.map(([, name]) => name) };
  const lengths = parts.map(([, name]) => `${name} has ${valuesOf(name)?.length ?? 0}`);
  throw new Error(
    `These make no sparse tensor, which needs int64 indices for each value: ${lengths.join(", ")}.`,
  );
}

/** As `deserialize_many_sparse` would batch them. Undefined stands for a row with no entries. */
export function stackOf(rows: (SparseTensor | undefined)[]): SparseTensor {
  const { values, denseShape } = rows.find(Boolean)!;
  const rank = denseShape.values.length;
  const empty = {
    indices: { dtype: "int64", shape: [0, rank], values: new BigInt64Array(0) },
    values: { ...values, shape: [0], values: values.values.slice(0, 0) },
    denseShape: tensor(new BigInt64Array(rank)),
  } as SparseTensor;
  const strings = rows.flatMap((row) => serializeSparse(row ?? empty).values);
  return deserializeManySparse({ dtype: "string", shape: [rows.length, 3], values: strings });
}
