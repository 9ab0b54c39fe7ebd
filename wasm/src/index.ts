// The public library. This is the entry for browsers and workers; node.ts adds files to it.

export { type ErrorCode, type ErrorPlace, TensorwireError } from "./base/errors.js";
export { init } from "./engine/init.js";
export type { SingleSource, Source, Split } from "./base/types/source.js";
export type { Allowance, Warning, WarningCode } from "./base/types/warning.js";
export type { Limits } from "./base/limits.js";

export { type BatchOptions, readBatches } from "./read/batches.js";
export { type Batch, type Column, type FeatureListColumn, type Kind } from "./base/types/batch.js";
export { valuesAt } from "./values/batch/columns.js";
export {
  decodeExample,
  decodeSequenceExample,
  readExamples,
  readSequenceExamples,
} from "./read/examples.js";
export { checkBatch } from "./values/batch/check.js";
export { type JsonLinesOptions, readJsonLines } from "./read/json-lines.js";
export type {
  Compression,
  Damage,
  ExampleOptions,
  KnownMessage,
  Payload,
  PayloadOptions,
  Progress,
  ReadOptions,
  SourceOptions,
} from "./read/pipeline/options.js";
export { readScalars, type ScalarPoint } from "./read/event-logs.js";
export type { TfdsFeature } from "./base/types/tfds.js";
export type { FeedOptions, ShardOptions, ShuffleOptions } from "./read/pipeline/feeding.js";
export type { TableOptions } from "./read/pipeline/table-options.js";
/** @internal */
export * as _arrow from "./values/table/index.js";
export type { FileReport } from "./read/pipeline/pump.js";
export { type OpenOptions, openRecords, type RecordFile } from "./read/random-access.js";
export { countRecords, countRecordsByFile, readRecords } from "./read/records.js";
export {
  type FeatureListSchema,
  type FeatureSchema,
  type ImageFormats,
  inferSchema,
  type KindUse,
  type Range,
  type Schema,
  type TensorSchema,
} from "./read/schema.js";
export type { Example, Feature, SequenceExample } from "./base/types/batch.js";
export { verify, type VerifyOptions, type VerifyReport } from "./read/verify.js";

export { planSplits, type SplitOptions } from "./read/splits.js";
export { readInThreads } from "./read/threads/module-reader.js";
export type { ThreadOptions } from "./read/threads/spread.js";
export { type ProtobufField, protobufFields } from "./read/protobuf.js";

export type { DType } from "./base/types/dtype.js";
export {
  findTensors,
  type StoredForm,
  type StoredTensor,
  type TensorPlace,
} from "./values/tensor/find.js";
export type { TensorOptions } from "./values/tensor/declared.js";
export { decodeRaw } from "./values/tensor/raw.js";
export { type Nested, type Scalar, sparseTensor, tensor } from "./values/tensor/from-js.js";
export {
  deserializeManySparse,
  deserializeSparse,
  parseTensor,
  serializeManySparse,
  serializeSparse,
  type SerializeSparseOptions,
  serializeTensor,
} from "./values/tensor/serialize.js";
export {
  findConfigValueForKey,
  getLinearBucket,
  getPowerBucket,
  type ShardingConfig,
  validateScalarQuantityShardingConfig,
  validateSparseMatrixShardingConfig,
} from "./values/tensor/sharding.js";
export {
  type SparseSliceIterator,
  type SparseSlices,
  sparseSlices,
} from "./values/tensor/slices.js";
export {
  csrToSparse,
  denseToSparse,
  findSparseFaults,
  reorderSparse,
  sliceSparse,
  type SparseFaults,
  sparseToCsr,
  sparseToDense,
  validateSparse,
} from "./values/tensor/sparse-ops.js";
export { type JSExample, type JSValue, toJS, type ToJSOptions } from "./values/tensor/to-js.js";
export type {
  CsrMatrix,
  RaggedTensor,
  SparseTensor,
  Tensor,
  TensorValues,
} from "./base/types/tensor.js";

export { createAtomicFile } from "./io/output.js";
export { type Destination } from "./base/types/source.js";
export { encodeExample, encodeSequenceExample } from "./write/encode.js";
export type {
  EncodeOptions,
  ExampleInput,
  FeatureInput,
  SequenceExampleInput,
} from "./write/tape.js";
export { createWriter, type Writer, type WriterOptions, type WriteReport } from "./write/writer.js";
export { type Shards } from "./write/shards.js";

export { decodeRow, decodeRows, type Row } from "./values/row/decode.js";
export { readRows } from "./read/rows.js";
export { encodeRow, encodeRows, type RowInput, type RowOptions } from "./values/row/encode.js";
export { type Field as RowField, rowFields } from "./values/row/schema.js";
export type { RowSchema, SparkType, StructType } from "./base/types/row.js";
export { inferRowSchema } from "./read/rows.js";

export {
  exampleParser,
  parseExample,
  parseSequenceExample,
  readParsedExamples,
  readParsedSequenceExamples,
  type ReadParsedOptions,
  sequenceExampleParser,
} from "./read/spec/parse.js";
export { parsingSnippet, suggestSpecs } from "./read/spec/suggest.js";
export type {
  FeatureDType,
  FeatureSpec,
  FeatureSpecs,
  Parsed,
  ParsedExample,
  ParsedFeature,
  ParsedSequence,
  ParsedSequenceExample,
  Partition,
} from "./read/spec/types.js";

export { checkData } from "./stats/check.js";
export { computeStats } from "./stats/compute.js";
export type {
  CheckName,
  CheckOptions,
  CheckReport,
  Extremes,
  FeatureStatistics,
  Finding,
  GroupStatistics,
  RecordPlace,
  Statistics,
  StatsOptions,
  StatsValue,
} from "./stats/types.js";

export { batchSpec, type StructuredSpec, type TensorSpec } from "./values/structured/build.js";
export { ELLIPSIS, type KeyPart, parseKey, type Slice, slice } from "./values/structured/key.js";
export { type FieldValue, StructuredTensor } from "./values/structured/structured-tensor.js";
