import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FeatureSchema, Range, Schema } from "tensorwire";
import { count, featureKey, listKey, numberText, percent, plural, size } from "../shared/format.js";
import type { Overview, Status } from "../shared/model.js";
import { Histogram } from "./charts.js";
import { Facts, Failure, Progress } from "./controls.js";
import { useJob, useReader } from "./hooks.js";

const PAGE = 100;

function rangeText<T>(range: Range<T> | null, text: (value: T) => string): string {
  if (!range) return "–";
  return range.min === range.max ? text(range.min) : `${text(range.min)} to ${text(range.max)}`;
}

function kindText({ name, kinds, text }: FeatureSchema, schema: Schema, isList: boolean): string {
  const stored = schema.tensors.find(
    (one) => one.features[0] === name && one.inFeatureLists === isList,
  );
  const kind = kinds
    .map((use) => (kinds.length > 1 ? `${use.kind} (from record ${use.record})` : use.kind))
    .join(" and ");
  const holds = stored
    ? `${stored.form === "tensor" ? "" : "sparse "}${stored.dtype} tensor`
    : text && "text";
  return [kind || "no kind", holds, isList && "by step"].filter(Boolean).join(" · ");
}

function FeatureRow(props: {
  feature: FeatureSchema;
  isList: boolean;
  overview: Overview;
}): JSX.Element {
  const { feature, isList } = props;
  const { schema, histograms } = props.overview;
  const { name, kind, range } = feature;
  const missing = feature.absent + (isList ? 0 : feature.kindless);
  const share = feature.bytes / schema.bytes;
  const histogram = histograms.get((isList ? listKey : featureKey)(name));
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi>
      </th>
      <td class={feature.kinds.length > 1 ? "faulty" : undefined}>
        {kindText(feature, schema, isList)}
      </td>
      <td class={missing > 0 ? "numeric" : "numeric muted"}>{percent(missing / schema.records)}</td>
      <td class="numeric">{rangeText(feature.length, count)}</td>
      <td class="numeric">
        {kind === "bytes"
          ? rangeText(range as Range, size)
          : rangeText<number | bigint>(range, numberText)}
      </td>
      <td>
        <span class="share">
          <i style={{ width: `${100 * share}%` }} />
        </span>{" "}
        {percent(share)}
      </td>
      <td>{histogram && <Histogram {...histogram} />}</td>
    </tr>
  );
}

function FeatureTable({ overview }: { overview: Overview }): JSX.Element {
  const { schema, sampled } = overview;
  const [shown, setShown] = useState(PAGE);
  const all = [...schema.features, ...schema.featureLists];
  if (all.length === 0) return <p class="muted">These records have no features.</p>;
  return (
    <>
      <div class="card" role="group" aria-label="Features" tabIndex={0}>
        <table class="features">
          <thead>
            <tr>
              {["Feature", "Kind", "Missing", "Length", "Range", "Share of bytes", "Histogram"].map(
                (title, i) => (
                  <th key={title} scope="col" class={i >= 2 && i <= 4 ? "numeric" : undefined}>
                    {title}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {all.slice(0, shown).map((feature, i) => (
              <FeatureRow
                key={i}
                feature={feature}
                isList={i >= schema.features.length}
                overview={overview}
              />
            ))}
          </tbody>
        </table>
      </div>
      {shown < all.length && (
        <button onClick={() => setShown(shown * 4)}>
          {count(all.length - shown)} more features…
        </button>
      )}
      <p class="muted">
        Counts and ranges are of every record. Histograms and checks are of{" "}
        {sampled < schema.records ? `${count(sampled)} evenly spaced records` : "every record"},
        with up to 64 values of each list.
      </p>
    </>
  );
}

export function OverviewView({
  status,
  onShow,
}: {
  status: Status;
  onShow: (row: number) => void;
}): JSX.Element {
  const reader = useReader();
  const [attempt, setAttempt] = useState(0);
  const job = useJob("overview", (onProgress) => reader.overview(onProgress), [attempt]);
  const overview = job.value;
  const schema = overview?.schema;
  return (
    <div class="sheet">
      <Facts
        facts={{
          records: count(schema?.records ?? status.records),
          payload: schema?.payload ?? status.payload,
          compression: schema?.compression ?? status.compression,
          [status.names.length > 1 ? plural(status.names.length, "file") : "file"]: size(
            status.totalBytes ?? status.bytes,
          ),
          ...(schema?.records && { "mean record": size(schema.bytes / schema.records) }),
        }}
      />
      {job.loading && (
        <Progress label="Reading every record" share={job.share} onCancel={job.cancel} />
      )}
      <Failure error={job.error} />
      {job.error && <button onClick={() => setAttempt(attempt + 1)}>Try again</button>}
      {overview && overview.problems.length > 0 && (
        <div class="notice warning" role="group" aria-label="Flagged records">
          <ul>
            {overview.problems.map(({ row, text }) => (
              <li key={`${row} ${text}`}>
                <button class="link" onClick={() => onShow(row)}>
                  Record {count(row)}
                </button>{" "}
                {text}
              </li>
            ))}
          </ul>
        </div>
      )}
      {overview && <FeatureTable overview={overview} />}
    </div>
  );
}
