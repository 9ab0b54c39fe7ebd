import {
  deserializeManySparse,
  readExamples,
  serializeManySparse,
  sparseSlices,
  type Tensor,
} from "tensorwire";
import {
  againstTensorflow,
  best,
  type Comparison,
  type Reading,
  type Run,
  workload,
} from "./measure.js";

async function triples(limit = Infinity): Promise<Tensor<"string">> {
  const values: Uint8Array[] = [];
  for await (const { matrix } of readExamples(workload("sparse"), { limit }))
    values.push(...(matrix as Uint8Array[]));
  return { dtype: "string", shape: [values.length / 3, 3], values };
}

const JOBS: [job: string, target: number, prepare: (rows: Tensor<"string">) => Run][] = [
  ["deserialize_many", 3, (rows) => () => deserializeManySparse(rows, "float32")],
  ["serialize_many", 3, (rows) => serializeManySparse.bind(null, deserializeManySparse(rows), {})],
  [
    "slices",
    20,
    (rows) => {
      const sparse = deserializeManySparse(rows);
      return () => {
        let entries = 0;
        for (const slice of sparseSlices(sparse)) entries += slice.values.values.length;
        return entries;
      };
    },
  ],
];

export const SPARSE: Comparison[] = JOBS.map(([job, target, prepare]) =>
  againstTensorflow(job, target, async () => prepare(await triples())),
);

export const SPARSE_SCALING: Reading[] = JOBS.map(([job, , prepare]) => ({
  job: `scaling/${job}`,
  async take() {
    const [tenth, whole] = [
      await best(prepare(await triples(5000)), 5),
      await best(prepare(await triples()), 5),
    ];
    return `ten times the rows take ${(whole / tenth).toFixed(1)} times as long`;
  },
}));
