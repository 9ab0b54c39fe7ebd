import type { OnWarning, Warning } from "../types/warning.js";
import { checkCallback } from "./check.js";
import { invalid } from "./errors.js";
import { platform } from "./platform.js";

/** Whether it says that the data set itself is incomplete or doubled. */
export const isFault = ({ code }: Warning): boolean =>
  code === "MISSING_SHARDS" || code === "DOUBLED_FILES" || code === "SHARD_LENGTH";

/** The caller's listener. Without one, such a fault is still shown. */
export function warningListener({ onWarning }: { onWarning?: OnWarning | undefined }): OnWarning {
  checkCallback(onWarning, "onWarning");
  return (
    onWarning ??
    ((warning): void => {
      if (isFault(warning)) platform.warn(warning.message);
    })
  );
}

/**
 * Makes it an error that no record has one of `keys`: all the records would be one group, or repeats
 * of the first. Other warnings are passed on.
 */
export const refusingUnknown =
  (keys: readonly (string | undefined)[], onWarning: OnWarning | undefined): OnWarning =>
  (warning) => {
    const { code, feature = "", message } = warning;
    if (code === "UNKNOWN_FEATURE" && keys.includes(feature)) throw invalid(message, { feature });
    onWarning?.(warning);
  };
