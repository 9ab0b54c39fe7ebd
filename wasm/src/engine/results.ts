// What every part of the module has in common: results, handles and sinks.

export interface Failure {
  failure: {
    code: number;
    reason: string;
    offset?: number;
    record?: number;
    file?: number;
    feature?: string;
  };
}
export type Result<T> = T | Failure;

export interface Handle {
  delete(): void;
}

export interface Sink<T> extends Handle {
  take(): Result<T>;
  addRecords(records: Uint8Array[]): Result<undefined>;
  /** By KNOWN_MESSAGES. */
  message(): number;
  namesSeen(): string[];
  kindsSeen(): Uint8Array;
}

export interface BatchSize {
  rows: number;
  bytes: number;
}

/** For a sink that is given all its records at once. */
export const UNBOUNDED: BatchSize = { rows: 2 ** 31, bytes: 2 ** 31 };
