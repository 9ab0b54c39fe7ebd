// What the steps of one call share: temporary files, warnings, and the caller's wish to stop.

import { maxRetriesOf, type RetryOptions, warningListener, Workspace } from "#internal";
import type { SourceOptions, Warning } from "tensorwire";

export class Job extends Workspace implements RetryOptions {
  readonly maxRetries;
  /** The identities of the files that the output will replace. */
  readonly outputs = new Set<string>();
  /** Of an import from class folders. */
  classes: string[] | undefined;
  private readonly listener;
  private readonly warned = new Set<string>();

  constructor(options: SourceOptions) {
    super(options.signal);
    this.maxRetries = maxRetriesOf(options);
    this.listener = warningListener(options);
  }

  /** Says each thing once, though several passes or threads may find it. It throws what is not allowed. */
  readonly warn = (warning: Warning): void => {
    const { code, feature, message } = warning;
    const key = feature === undefined ? message : `${code} ${feature}`;
    if (!this.warned.has(key)) this.listener(warning);
    this.warned.add(key);
  };

  note(message: string): void {
    this.warn({ code: "NOTE", message, files: [] });
  }
}
