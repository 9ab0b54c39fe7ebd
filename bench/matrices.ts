// Matrices in. The peers only read the file into memory; we also write its rows as records.

import { execFileSync } from "node:child_process";
import { type Comparison, converting } from "./measure.js";

function comparison(format: string, peer: string, target: number): Comparison {
  const path = `${process.env.WORKLOADS}/matrix.${format}`;
  const baseline = ["bench/matrix_baseline.py", path];
  return {
    job: `matrix/${format} in`,
    peer,
    target,
    turns: 3,
    theirs: () => Promise.resolve(Number(execFileSync(process.env.TENSORFLOW_PYTHON!, baseline))),
    ours: () => converting(path, "tfrecord"),
  };
}

export const MATRICES = [
  comparison("mtx", "SciPy's mmread", 0.5),
  comparison("libsvm", "scikit-learn", 3),
];
