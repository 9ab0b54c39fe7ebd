// What `tensorwire/arrow` needs of the core. It also runs in browsers, which have no "#internal".

export { fromColumn } from "../batch/columns.js";
export { stringsOf } from "../../engine/array.js";
export { KINDS } from "../../engine/bindings.js";
export { ENCODER_MODES } from "../../engine/table-bindings.js";
export { ArrowEncoder, asScalars, describeTable } from "./arrow-encoder.js";
export { errorAmong, giveRemarks, plainRules, Planner } from "./planner.js";
