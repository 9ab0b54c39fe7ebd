// What the inspector asks of a data set, apart from how it is shown. It runs in the page's worker,
// on top of the library.

export { Analysis, type FeatureOverview, type Filter, type Overview } from "./analysis.js";
export { absentClasses, type Bar } from "./bars.js";
export * from "./conditions.js";
export { LOGS } from "./choosing.js";
export { DraftError, draftOfRecord, draftOfTensor, recordsOfDraft, TENSOR_NAME } from "./drafts.js";
export { framed } from "./frames.js";
export { protosOfTensor, TENSOR_FORMATS, tensorFile, type TensorFormat } from "./saving.js";
export { declaredBytes, declaredTensor, splitSteps } from "./declared.js";
export {
  EXPORT_FORMATS,
  type Exported,
  type ExportFormat,
  exportName,
  exportRows,
} from "./export.js";
export { type LoggedMedia, type Logs, mediaAt, readLogs, type Series } from "./logs.js";
export { MessageReader, type MessageValue, unnamedValue } from "./messages.js";
export { openRequest, type Opening, type Picked, pickedInputs, type Request } from "./opening.js";
export { comparisonWith, type RowFinding } from "./overview.js";
export { anyBase64 } from "./pasted.js";
export { type RowDamage, RowIndex, SKIPPING } from "./row-index.js";
export { pairedTensor, type Pairing, stackOf, type TensorChoice } from "./sparse.js";
export { Subset, type Watch, WHOLE } from "./subset.js";
export { type Language, tensorCode } from "./tensor-code.js";
