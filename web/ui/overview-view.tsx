// The statistics and findings of the records that the filter lets through.

import type { Picked, RowFinding } from "../inspect/index.js";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, plural, size } from "../shared/format.js";
import type { Overview, Status } from "../shared/model.js";
import { Facts, Failure, Notice, Progress, Search, Some } from "./controls.js";
import { FeatureCard } from "./feature-card.js";
import { useActions, useJob, useReader } from "./hooks.js";
import { useKept } from "./kept.js";
import { FilePicker } from "./picking.js";
import type { Navigation } from "./place.js";
import type { Shown } from "./shown.js";

const FEATURES = { few: 6, first: 60 };
const LINKED_ROWS = 5;

function FindingItem({
  finding,
  onStep,
}: {
  finding: RowFinding;
  /** Absent if its records are those that are shown. */
  onStep: (() => void) | undefined;
}): JSX.Element {
  const { show } = useActions();
  const { check, message, rows } = finding;
  return (
    <li>
      <b>{check}</b>
      <bdi>{message}</bdi>
      {rows.length > 0 && (
        <span class="bar">
          {rows.slice(0, LINKED_ROWS).map((row) => (
            <button
              key={row}
              class="link"
              aria-label={`Record ${count(row)}`}
              onClick={() => void show(row)}
            >
              {count(row)}
            </button>
          ))}
          {finding.count > LINKED_ROWS && "…"}
          {onStep ? (
            <button onClick={onStep}>Show {plural(finding.count, "record")}</button>
          ) : (
            <span>{plural(finding.count, "record")}</span>
          )}
        </span>
      )}
    </li>
  );
}

/** With the passes that follow the statistics, so that those come first. */
function Results({
  overview,
  onFinding,
  onAllFindings,
}: {
  overview: Overview;
  onFinding: (finding: RowFinding) => void;
  /** Present while the records of one finding are shown. */
  onAllFindings: (() => void) | undefined;
}): JSX.Element {
  const reader = useReader();
  const [search, setSearch] = useState("");
  const checks = useJob("findings", (onProgress) => reader.findings(onProgress), [overview]);
  const sizes = useJob(
    "sizes",
    async (onProgress) => (checks.loading || checks.error ? undefined : reader.sizes(onProgress)),
    [checks.loading],
  );
  const findings = checks.loading ? undefined : overview.records > 0 ? checks.value : [];
  const verdict =
    overview.records === 0
      ? "Nothing was checked, since there is no record."
      : overview.features.length === 0
        ? "Nothing was checked: the checks are of features, and these records have none."
        : `The checks find nothing wrong in ${plural(overview.records, "record")}.`;
  const features = overview.features.filter(({ figures }) =>
    figures.name.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <>
      {checks.loading && (
        <Progress label="Checking every record" share={checks.share} onCancel={checks.cancel} />
      )}
      <Failure error={checks.error && `The checks did not finish. ${checks.error}`} />
      {findings && (
        <div
          class={findings.length > 0 ? "findings notice warning" : "findings muted"}
          role="group"
          aria-label="Findings"
        >
          {findings.length === 0 && verdict}
          <ul>
            <Some items={findings} step={20}>
              {(finding) => (
                <FindingItem
                  key={finding.key.join()}
                  finding={finding}
                  onStep={onAllFindings ? undefined : () => onFinding(finding)}
                />
              )}
            </Some>
          </ul>
          {onAllFindings && <button onClick={onAllFindings}>Show all findings</button>}
        </div>
      )}
      {overview.features.length > FEATURES.few && (
        <Search label="Find features" onSearch={setSearch} />
      )}
      <div class="cards">
        <Some items={features} step={FEATURES.first}>
          {(feature) => (
            <FeatureCard
              key={`${feature.isList} ${feature.figures.name}`}
              feature={feature}
              records={overview.records}
              share={sizes.value?.get(feature.figures.name)}
            />
          )}
        </Some>
      </div>
      <p class="muted">
        {overview.features.length > 0 &&
          "Bars count values, so a list may count more than once. Figures are of every record, and are estimates only where they say “about” or “≈”."}
      </p>
    </>
  );
}

function Comparing({
  other,
  onFiles,
}: {
  other: Overview["other"];
  onFiles: (files: Picked[] | undefined) => void;
}): JSX.Element {
  if (!other) {
    return (
      <div class="bar" role="group" aria-label="Comparison">
        <span class="muted">Compare with</span>
        <FilePicker label="Other files or saved statistics…" onPick={onFiles} />
        <FilePicker label="A folder…" isFolder onPick={onFiles} />
      </div>
    );
  }
  return (
    <div class="bar" role="group" aria-label="Comparison">
      <span class="key">
        <i class="other" />
        <span>
          Compared with <bdi>{other.name}</bdi>, all {plural(other.records, "record")}
        </span>
      </span>
      <button onClick={() => onFiles(undefined)}>Stop comparing</button>
      {other.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          <bdi>{warning}</bdi>
        </Notice>
      ))}
    </div>
  );
}

export function OverviewView(props: {
  status: Status;
  shown: Shown;
  isVisible: boolean;
  go: Navigation["go"];
}): JSX.Element {
  const { status, shown } = props;
  const reader = useReader();
  const [attempt, setAttempt] = useState(0);
  const [files, setFiles] = useKept<Picked[]>("comparison");
  // While it is hidden, it waits with the next filter.
  const [last] = useState({ filter: shown.filter });
  if (props.isVisible) last.filter = shown.filter;
  const { filter } = last;
  const comparing = useJob("compare", (onProgress) => reader.compare(files, onProgress), [files]);
  const job = useJob(
    "overview",
    async (onProgress) => (comparing.loading || !filter ? undefined : reader.overview(onProgress)),
    [filter, comparing.loading, attempt],
  );
  const overview = job.loading || comparing.loading ? undefined : job.value;
  const onFinding = ({ key }: RowFinding): void =>
    props.go({
      view: "Records",
      record: undefined,
      finding: { key, where: filter!.where },
    });
  return (
    <div class="sheet">
      <Facts
        facts={{
          records:
            count(overview?.records ?? shown.total) +
            (shown.isFiltered ? ` of ${count(status.records)}` : ""),
          payload: status.known ?? status.payload,
          compression: status.compression,
          [status.names.length > 1 ? plural(status.names.length, "file") : "file"]: size(
            status.totalBytes ?? status.bytes,
          ),
        }}
      />
      <Comparing other={overview?.other} onFiles={setFiles} />
      {files && comparing.loading && (
        <Progress
          label="Reading the other data"
          share={comparing.share}
          onCancel={comparing.cancel}
        />
      )}
      <Failure error={comparing.error} />
      {job.loading && (
        <Progress label="Reading every record" share={job.share} onCancel={job.cancel} />
      )}
      <Failure error={job.error} />
      {job.error && <button onClick={() => setAttempt(attempt + 1)}>Try again</button>}
      {overview?.isPartial && (
        <Notice tone="warning">
          This is partial: it is of the records that were found before indexing or the filter
          stopped.
        </Notice>
      )}
      {overview && (
        <Results
          overview={overview}
          onFinding={onFinding}
          onAllFindings={filter?.finding && (() => props.go({ finding: undefined }))}
        />
      )}
    </div>
  );
}
