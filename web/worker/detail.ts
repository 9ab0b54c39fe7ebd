// A record as the detail pane lists it.

import { WHOLE } from "../inspect/index.js";
import type { Feature, StoredForm } from "tensorwire";
import { asText, count, featureKey } from "../shared/format.js";
import type { Detail, FeatureDetail } from "../shared/model.js";
import { annotationsOf, boxesOf } from "./annotations.js";
import { soundOf } from "./content.js";
import { type Decoded, kindOf, sibling } from "./record.js";
import { problemsOf, Survey } from "./rows.js";
import { faultyRows, hasRows, memberCount } from "./tensors.js";

const LONGEST_LISTED_TEXT = 2000;
const MOST_FAULTY_ROWS = 10_000;

/** The other forms are made of several features. */
const FORMS: Partial<Record<StoredForm, string>> = {
  tensor: "serialize_tensor",
  sparseTriple: "serialize_sparse",
  sparseInTensor: "serialize_sparse inside serialize_tensor",
  raw: "bare elements",
  declared: "shaped by the metadata",
};

function valuesDetail(record: Decoded, name: string, values: Feature): FeatureDetail {
  if (values === null) return { name, summary: "no kind", type: "none" };
  const summary = kindOf(values) + (values.length === 1 ? "" : ` × ${count(values.length)}`);
  if (values.length === 0) return { name, summary, type: "none" };
  if (!Array.isArray(values)) {
    const [rate = 0] = sibling(record.features, name, "sample_rate", "sampling_rate");
    const isSound = values instanceof Float32Array && rate >= 3000 && values.length >= rate / 20;
    return {
      name,
      summary,
      type: "numbers",
      values,
      audio: isSound ? soundOf(values, rate) : undefined,
      classes: record.declared.get(name)?.classes,
    };
  }
  const texts = values.map((value) =>
    value.length > LONGEST_LISTED_TEXT || record.declared.get(name)?.encoding
      ? undefined
      : asText(value),
  );
  return texts.every((text) => text !== undefined && !text.startsWith("\n"))
    ? { name, summary, type: "texts", values: texts as string[] }
    : {
        name,
        summary,
        type: "bytes",
        count: values.length,
        annotations: undefined,
        isImage: false,
      };
}

/** Sparse tensors come first, then images, dense tensors and the rest. */
export async function detailOf(
  record: Decoded,
): Promise<Pick<Detail, "features" | "problems" | "lists">> {
  const [problems, value] = [problemsOf(record), record.message];
  if (value !== undefined)
    return {
      features: [{ name: WHOLE, summary: "message", type: "message", value }],
      problems,
      lists: [],
    };
  const survey = new Survey(record);
  const features: FeatureDetail[] = [];
  for (const name of Object.keys(record.features).sort()) {
    const stored = record.tensors.get(featureKey(name));
    if (stored && stored.form !== "sparseSiblings" && stored.form !== "sparseCsr") continue;
    const values = record.features[name]!;
    if (Array.isArray(values)) await survey.cell(name, values);
    const plain = {
      type: "bytes",
      count: values?.length ?? 0,
      annotations: undefined,
      isImage: true,
    } as const;
    features.push({
      ...valuesDetail(record, name, values),
      ...(survey.images.has(name) && plain),
    } as FeatureDetail);
  }
  const main = features.find(({ name }) => name === survey.main?.name);
  if (main?.type === "bytes")
    main.annotations = await annotationsOf(record.features, boxesOf(record));

  const tensors = [...record.tensors].map(([key, stored]): FeatureDetail => {
    const { name, form, sparse, invalid } = stored;
    const summary = FORMS[form] ?? `from ${stored.features.join(", ")}`;
    const total = memberCount(record, stored);
    const faulty = hasRows(record, stored) ? faultyRows(record, stored) : [];
    return {
      name: name || key.slice(1),
      summary,
      type: "tensor",
      key,
      count: total,
      sparse: sparse.length > 0,
      hasCode: (form === "tensor" || (sparse.length > 0 && form !== "sparseCsr")) && !invalid,
      invalid,
      faultyRows: faulty.slice(0, MOST_FAULTY_ROWS),
      faultyRowCount: faulty.length,
    };
  });
  const rank = (feature: FeatureDetail): number => {
    if (feature.type === "tensor")
      return feature.sparse ? (feature.summary === FORMS.sparseTriple ? 0 : 1) : 3;
    return feature.type === "bytes" && feature.isImage ? 2 : 4;
  };
  return {
    features: [...tensors, ...features].sort((a, b) => rank(a) - rank(b)),
    problems,
    lists: features
      .filter(({ type }) => type === "numbers" || type === "texts")
      .map(({ name }) => ({ name, isInt64: record.features[name] instanceof BigInt64Array })),
  };
}
