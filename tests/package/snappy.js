// Snappy blocks as TensorFlow and Hadoop frame them, made of literals only.

import { bytes, varint } from "./support.js";

const size = (count) => new Uint8Array(Uint32Array.of(count).buffer).reverse();

const piecesOf = (data, length) =>
  Array.from({ length: Math.ceil(data.length / length) }, (_, i) =>
    data.subarray(i * length, (i + 1) * length),
  );

function block(data) {
  const raw = bytes(
    varint(data.length),
    ...piecesOf(data, 60).flatMap((piece) => [[(piece.length - 1) << 2], piece]),
  );
  return bytes(size(raw.length), raw);
}

export const tensorflowSnappy = (data, blockSize) => bytes(...piecesOf(data, blockSize).map(block));

/** With two blocks to a group. */
export const hadoopSnappy = (data, blockSize) =>
  bytes(
    ...piecesOf(data, 2 * blockSize).map((group) =>
      bytes(size(group.length), tensorflowSnappy(group, blockSize)),
    ),
  );
