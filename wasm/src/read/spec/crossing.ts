// Feature specs on their way into the module.

import { checkChoice, checkCount, checkObject, isObject } from "../../base/check.js";
import { invalid, mustBe, TensorwireError } from "../../base/errors.js";
import { call } from "../../engine/runtime.js";
import type { TensorIn } from "../../engine/tensor-bindings.js";
import { checkShape, dtypeCode, elementCount, tensorIn } from "../../values/tensor/crossing.js";
import { type Nested, tensor, toInt64s } from "../../values/tensor/from-js.js";
import type { Tensor } from "../../base/types/tensor.js";
import type { FeatureSpec, FeatureSpecs, Partition } from "./types.js";

/** In the order of the core's enums. */
const ARGUMENTS = {
  FixedLenFeature: ["shape", "defaultValue"],
  FixedLenSequenceFeature: ["shape", "allowMissing", "defaultValue"],
  VarLenFeature: [],
  SparseFeature: ["indexKey", "valueKey", "size", "alreadySorted"],
  RaggedFeature: ["valueKey", "partitions", "rowSplitsDtype", "validate"],
};
const PARTITIONS = [
  "RowSplits",
  "RowLengths",
  "RowStarts",
  "RowLimits",
  "ValueRowIds",
  "UniformRowLength",
];
const DTYPES_BY_KIND = ["string", "float32", "int64"];

function checkKey(key: unknown, what: string): string {
  if (typeof key !== "string") throw mustBe(what, "a feature's name", key);
  return key;
}

function partitionIn(partition: Partition): object {
  const type = checkChoice(
    checkObject(partition, "a partition").kind,
    "a partition's kind",
    PARTITIONS,
  );
  return partition.kind === "UniformRowLength"
    ? { type, key: "", length: checkCount(partition.length, "length", 1) }
    : { type, key: checkKey(partition.key, "a partition's key"), length: 0 };
}

/** As in Python, plain values take the spec's shape if there are as many as it has; a tensor must match. */
function defaultIn(
  value: Nested | null | undefined,
  { dtype }: FeatureSpec,
  shape: readonly number[],
): TensorIn | undefined {
  if (value === undefined || value === null) return undefined;
  if (isObject(value)) return tensorIn(value as unknown as Tensor, "defaultValue");
  const made: Tensor = tensor(value, dtype);
  return tensorIn(
    made.values.length === elementCount([...shape]) ? { ...made, shape: [...shape] } : made,
    "defaultValue",
  );
}

function specIn(name: string, spec: FeatureSpec): object {
  const type = checkChoice(checkObject(spec, "it").kind, "kind", Object.keys(ARGUMENTS));
  const allowed = ["kind", "dtype", ...ARGUMENTS[spec.kind]];
  const unknown = Object.keys(spec).find((key) => !allowed.includes(key));
  if (unknown !== undefined)
    throw invalid(`a ${spec.kind} takes ${allowed.join(", ")}, but not ${JSON.stringify(unknown)}`);
  const common = {
    name,
    type,
    key: name,
    kind: 1 + checkChoice(spec.dtype, "dtype", DTYPES_BY_KIND),
    shape: new BigInt64Array(0),
    indexKeys: [],
    partitions: [],
    rowSplitsDtype: dtypeCode("int32"),
  };
  switch (spec.kind) {
    case "VarLenFeature":
      return common;
    case "SparseFeature":
      return {
        ...common,
        key: checkKey(spec.valueKey, "valueKey"),
        indexKeys: [spec.indexKey].flat().map((key) => checkKey(key, "indexKey")),
        shape: toInt64s([spec.size].flat(), "size"),
        alreadySorted: Boolean(spec.alreadySorted),
      };
    case "RaggedFeature": {
      const { valueKey, partitions = [], rowSplitsDtype = "int32" } = spec;
      checkChoice(rowSplitsDtype, "rowSplitsDtype", ["int32", "int64"]);
      const key = checkKey(valueKey ?? name, "valueKey");
      return {
        ...common,
        key,
        partitions: [partitions].flat().map(partitionIn),
        rowSplitsDtype: dtypeCode(rowSplitsDtype),
      };
    }
    default: {
      const shape = checkShape(spec.shape, "shape");
      const isSequence = spec.kind === "FixedLenSequenceFeature";
      const defaultValue = defaultIn(spec.defaultValue, spec, isSequence ? [] : shape);
      return {
        ...common,
        shape: toInt64s(shape, "shape"),
        defaultValue,
        allowMissing: isSequence && Boolean(spec.allowMissing),
      };
    }
  }
}

function groupIn(specs: FeatureSpecs | undefined): object[] {
  return Object.keys(checkObject(specs ?? {}, "the specs"))
    .sort()
    .map((name) => {
      try {
        return specIn(name, specs![name]!);
      } catch (error) {
        throw error instanceof TensorwireError
          ? invalid(`the spec of ${JSON.stringify(name)}: ${error.reason}`, { feature: name })
          : error;
      }
    });
}

export function specsIn(
  isSequence: boolean,
  features: FeatureSpecs | undefined,
  featureLists?: FeatureSpecs,
): object {
  const specs = {
    message: isSequence ? 1 : 0,
    features: groupIn(features),
    featureLists: groupIn(featureLists),
  };
  call((core) => core.checkSpecs(specs));
  return specs;
}
