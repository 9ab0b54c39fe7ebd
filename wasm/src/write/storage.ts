// How records are to be stored, by the output's name and what the caller has said.

import { checkChoice } from "../base/check.js";
import { invalid, placed, type TensorwireError } from "../base/errors.js";
import { COMPRESSIONS } from "../engine/bindings.js";
import { call } from "../engine/runtime.js";
import type { Compression } from "../read/pipeline/options.js";

export const RECORD_FORMATS = ["tfrecord", "array_record"] as const;

export interface Storage {
  isArrayRecord: boolean;
  compression: Compression;
}

/** It refuses a name that promises another format, unless there is a `to`. `advice` says how to give that. */
export function storageOf(
  name: string,
  to: (typeof RECORD_FORMATS)[number] | undefined,
  given: Compression | undefined,
  advice: string,
): Storage {
  const isArrayRecord = to ? to === "array_record" : call((core) => core.isArrayRecordName(name));
  const usual = isArrayRecord
    ? "zstd"
    : COMPRESSIONS[call((core) => core.compressionOfName(name))]!;
  const compression = given ?? usual;
  const number = checkChoice(compression, "compression", COMPRESSIONS);
  try {
    call((core) => core.checkWrittenCompression(number, isArrayRecord));
  } catch (error) {
    throw placed(error, { file: name || undefined });
  }
  try {
    if (!to && !isArrayRecord) call((core) => core.checkTfRecordName(name));
  } catch (error) {
    const reason = `${(error as TensorwireError).reason}; to write TFRecord under that name, give ${advice}`;
    throw invalid(reason, { file: name });
  }
  return { isArrayRecord, compression };
}
