// What `tensorwire/convert`, the command and the page need beyond the public library. They import it
// as "#internal", which no other package can, so it may change freely. This much also runs in browsers.

export { checkChoice, checkCount, checkOptions, isObject } from "./base/check.js";
export { CHANGED, invalid, ioError, mustBe, SHORTER } from "./base/errors.js";
export { namesIn, pairsIn, parseSize } from "./base/flag-text.js";
export { nearestName, unknownFeature } from "./engine/nearest.js";
export type { DrawOptions } from "./engine/dataset-bindings.js";
export {
  ALLOWANCES,
  allowancesOf,
  allows,
  isShardFault,
  warningListener,
} from "./base/warnings.js";
export { grouped, plural, withoutQueries } from "./base/words.js";
export { coreLimits } from "./base/limits.js";
export { platform } from "./base/platform.js";
export { countWhere } from "./base/search.js";
export { decodeText, fromBase64, toBase64, tryDecodeText } from "./base/text.js";
export { type CoreArray, isValid, makeArray, stringsOf } from "./engine/array.js";
export { FrameDecoder } from "./engine/frame-decoder.js";
export { call, callAbout, callOn, currentCore, toError } from "./engine/runtime.js";
export * from "./engine/table-bindings.js";
export {
  COMPRESSIONS,
  type Core,
  type CoreMessageType,
  type FrameOptions,
  type Frames,
  KINDS,
  type Media,
} from "./engine/bindings.js";
export { floatText, isLikelyFloat } from "./engine/numbers.js";
export { Resources } from "./engine/resources.js";
export { blobInput, bytesInput, chunkStream, streamInput } from "./io/chunks.js";
export { chunksOf, readWhole, type RetryOptions } from "./io/input.js";
export * from "./io/formats.js";
export { headersOf } from "./io/request.js";
export { toOutput } from "./io/output.js";
export {
  baseName,
  folderAndFile,
  isCompanionName,
  isBucket,
  isHidden,
  parseShard,
  relativeNames,
} from "./io/file-names.js";
export { asSource, deferredSource, isUrl, listInputs } from "./io/source.js";
export { messagesDefinedIn, messageTypes } from "./values/messages/types.js";
export { blocksOf } from "./read/pipeline/blocks.js";
export {
  type NeededName,
  type ReadContext,
  contextOf,
  withContext,
} from "./read/pipeline/context.js";
export { searchNames } from "./read/pipeline/name-check.js";
export {
  checkForUse,
  findSource,
  lacksHeader,
  openFound,
  openSource,
  refuseTableOptions,
  sift,
} from "./read/pipeline/open.js";
export { checkOptionNames, SOURCE_OPTIONS } from "./read/pipeline/option-names.js";
export { recordsInput } from "./read/pipeline/record-feed.js";
export { TABLE_OPTIONS } from "./read/pipeline/table-options.js";
export { reading } from "./read/pipeline/reading.js";
export {
  accessOf,
  maxRetriesOf,
  namesBuiltIn,
  namesInExpression,
  parseSetting,
  pumpOptions,
} from "./read/pipeline/options.js";
export { csvLine, readCsvLines } from "./read/csv-lines.js";
export { isEventLogName, openEventLogs, scalarBatches } from "./read/event-logs.js";
export { readFrames, readSteps } from "./read/frames.js";
export { IndexedFiles, seekableInputs } from "./read/random-access.js";
export { reportForColumns, rowSchemaOf } from "./read/rows.js";
export { readTables } from "./read/tables.js";
export { parseSchema } from "./values/row/schema.js";
export { type Chunk, KEY_WORDS, select, tagAt, tagged, take, toChunk } from "./io/sort/chunk.js";
export { foldIdentities, Sorter } from "./io/sort/sorter.js";
export { Spill } from "./io/sort/spill.js";
export { Tally } from "./io/sort/tally.js";
export { Workspace } from "./io/sort/workspace.js";
export { literalIn } from "./read/spec/suggest.js";
export { runChecks } from "./stats/check.js";
export { faultsOfRecord } from "./stats/record.js";
export { readIfJson, referenceFrom } from "./stats/saved.js";
export { ArrowEncoder, describeTable } from "./values/table/arrow-encoder.js";
export { errorAmong, giveRemarks, plainRules, Planner } from "./values/table/planner.js";
export { declarationsOf } from "./read/declared.js";
export { readStacked, surveyTensors } from "./read/survey.js";
export { declaredBy, toCoreDeclared } from "./values/tensor/declared.js";
export { sliceByKey } from "./values/tensor/sparse-ops.js";
export { tensorsIn } from "./values/tensor/find.js";
export type * from "./engine/matrix-bindings.js";
export type { Handle, Result } from "./engine/results.js";
export type { CoreDeclared } from "./engine/stats-bindings.js";
export { tfdsFeaturesOf } from "./read/pipeline/dataset.js";
export type { TfdsFeature, TfdsFeatures } from "./base/types/tfds.js";
export { runInThreads } from "./read/threads/jobs.js";
export type {
  CoreEdits,
  CoreSetting,
  FileVersion,
  Input,
  Listing,
  Output,
  OutputRules,
  RecordBlock,
  RecordSource,
  TableColumn,
} from "./base/types/io.js";
export { shardPlan } from "./write/shards.js";
export { FrameSharder } from "./write/frame-sharder.js";
export { asArrayRecord } from "./write/array-record.js";
export { type Storage, storageOf } from "./write/storage.js";
export { surveyRows } from "./read/json-rows.js";
export { JSON_FORMATS } from "./read/json-lines.js";
export { mediaBatches } from "./read/event-logs.js";
export type { SingleSource } from "./base/types/source.js";
