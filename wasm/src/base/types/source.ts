// Where records are read from and written to.

/** Part of a plain file, or all of any, as `planSplits` gives it. It is plain data that survives JSON. */
export interface Split {
  /** A path or an address. */
  file: string;
  begin: number;
  /** Null for the end of the file. */
  end: number | null;
  /** The number of its first record. */
  record: number;
  /** How many records the file has, where TFDS's metadata says so. */
  records?: number;
  /** Present for part of an ArrayRecord file, whose offsets are those that it would have as TFRecord. */
  compression?: "array_record";
}

/**
 * One file. A string is an `http(s)` address; or else in Node a path or an `s3://` or `gs://` address,
 * and elsewhere a relative URL.
 */
export type SingleSource =
  | string
  | URL
  | Uint8Array
  | ArrayBuffer
  | Blob
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>
  | Split;

/** One file, or several that are read one after another. */
export type Source = SingleSource | readonly SingleSource[];

/** As much of a Node `Writable` as is needed. */
export interface NodeWritable {
  write(chunk: Uint8Array, done: (error?: Error | null) => void): unknown;
  end(done: (error?: Error | null) => void): unknown;
  destroy(error?: Error): unknown;
  on(event: "error", listener: () => void): unknown;
}

/** A path or file: URL (Node), a web or Node stream, or null for memory. */
export type Destination = string | URL | WritableStream<Uint8Array> | NodeWritable | null;
