// Bytes that come without TFRecord framing: a tensor, the values of serialize_sparse, or an Example.

import { encodeExample, findTensors, inferSchema } from "tensorwire";
import { framed } from "./frames.js";

/** The bytes of a file of one record, if the values are any of those. */
export async function asRecordFile(
  values: Uint8Array[],
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const [first] = values;
  const isTensor = findTensors(values).length > 0;
  if (values.length > 1) return isTensor ? framed([encodeExample({ pasted: values })]) : undefined;
  const data = await framed([first!]);
  if (isTensor) return data;
  const { features, featureLists } = await inferSchema(data);
  return features.length + featureLists.length > 0 ? data : undefined;
}
