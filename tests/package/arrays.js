// NumPy's files, built from their specification.

import { bytes } from "./support.js";

export function npy(descr, shape, elements, isFortran = false) {
  const dict = `{'descr': '${descr}', 'fortran_order': ${isFortran ? "True" : "False"}, 'shape': (${shape.map((size) => `${size},`).join("")}), }\n`;
  return bytes([0x93], "NUMPY", [1, 0, dict.length, 0], dict, elements.buffer ?? elements);
}
