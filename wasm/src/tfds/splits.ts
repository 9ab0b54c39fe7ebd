// dataset_info.json: which files each split of a TFDS data set has, and how many records are in each.

import { type Json, numbersIn, objectIn } from "./json.js";

const USUAL_TEMPLATE = "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}";
const MOST_SHARDS = 1_000_000;

export interface TfdsSplit {
  name: string;
  /** By the name of each file, its number of records, which old data sets do not give. */
  shards: Map<string, number | undefined>;
  /** The size of all its records, without their frames. */
  payloadBytes: number | undefined;
}

/** None if this is another library's file of that name, such as Hugging Face's. */
export function splitsIn({ name: dataSet, fileFormat = "tfrecord", splits }: Json): TfdsSplit[] {
  if (!Array.isArray(splits)) return [];
  return splits
    .map(objectIn)
    .map(({ name, shardLengths, numShards, numBytes, filepathTemplate = USUAL_TEMPLATE }) => {
      const lengths = numbersIn(shardLengths);
      const count = lengths.length || Math.min(Number(numShards) || 0, MOST_SHARDS);
      const digits = (number: number): string =>
        String(number).padStart(Math.max(5, String(count).length), "0");
      const fileOf = (i: number): string => {
        const values: Json = {
          DATASET: dataSet,
          SPLIT: name,
          FILEFORMAT: fileFormat,
          SHARD_INDEX: digits(i),
          NUM_SHARDS: digits(count),
          SHARD_X_OF_Y: `${digits(i)}-of-${digits(count)}`,
        };
        return String(filepathTemplate).replace(/\{([A-Z_]+)\}/g, (_, key: string) =>
          String(values[key]),
        );
      };
      return {
        name: String(name),
        payloadBytes: Number(numBytes) || undefined,
        shards: new Map(Array.from({ length: count }, (_, i) => [fileOf(i), lengths[i]])),
      };
    });
}
