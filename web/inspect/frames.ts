// Records in memory, as the files that readers take.

import { asSource, bytesInput, chunkStream, type Input } from "#internal";
import { createWriter, type SingleSource } from "tensorwire";

const PIECE_BYTES = 2 ** 18;

export async function framed(records: readonly Uint8Array[]): Promise<Uint8Array<ArrayBuffer>> {
  const writer = createWriter(null);
  for (const record of records) await writer.write(record);
  return (await writer.close()).data as Uint8Array<ArrayBuffer>;
}

export const sourceOf = async (records: readonly Uint8Array[]): Promise<SingleSource> =>
  asSource([bytesInput(await framed(records))]);

export async function* framedPieces(
  records: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let [piece, size] = [[] as Uint8Array[], 0];
  for await (const record of records) {
    piece.push(record);
    if ((size += record.length + 16) < PIECE_BYTES) continue;
    yield await framed(piece);
    [piece, size] = [[], 0];
  }
  if (piece.length > 0) yield await framed(piece);
}

/** Each pass over it asks for the records again. */
export const inputOf = (records: () => AsyncIterable<Uint8Array>): Input => ({
  name: undefined,
  size: undefined,
  seekable: false,
  open: () => chunkStream(framedPieces(records())),
});
