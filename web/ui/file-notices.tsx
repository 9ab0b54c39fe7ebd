// What there is to say about the open files: which they are, what is missing, and their damage.

import { LOGS } from "../inspect/index.js";
import type { JSX } from "preact";
import { count, damageText, plural, size } from "../shared/format.js";
import type { Status } from "../shared/model.js";
import { Failure, Notice, Progress, Some, Tabs } from "./controls.js";
import { useReader } from "./hooks.js";

const ALL_SPLITS = "all splits";

interface Props {
  status: Status;
  split: string | undefined;
  onSplit: (split: string | undefined) => void;
  onShow: (row: number) => void;
  onRepair: () => void;
}

function FileList({ status, split, onSplit }: Props): JSX.Element {
  const { names, skipped, notes, splits } = status;
  const all = splits[0] === LOGS ? "records" : ALL_SPLITS;
  return (
    <div class="notice files" role="group" aria-label="Files">
      <details>
        <summary>
          {plural(names.length, "file")} open
          {skipped.length > 0 && `, ${count(skipped.length)} skipped`}
          {notes.map((note) => ` · ${note}`)}
        </summary>
        <ul>
          <Some items={[...names, ...skipped]} step={200}>
            {(name, i) => (
              <li key={i}>
                <bdi>{name}</bdi> {i >= names.length && <span class="muted">skipped</span>}
              </li>
            )}
          </Some>
        </ul>
      </details>
      {(splits.length > 1 || splits[0] === LOGS) && (
        <Tabs
          label="Splits"
          choices={[all, ...splits]}
          value={split ?? all}
          onChange={(next) => onSplit(next === all ? undefined : next)}
        />
      )}
    </div>
  );
}

function DamageNotice({ status, onShow, onRepair }: Props): JSX.Element {
  const { damage, damageCount } = status;
  if (status.known === "Event" && damage.every(({ code }) => code === "TRUNCATED"))
    return (
      <Notice tone="plain">
        A log ends inside a record, as one that is still being written does. The records before that
        are shown.
      </Notice>
    );
  return (
    <div class="notice error" role="status">
      <details>
        <summary>
          <b>Damage in {plural(damageCount, "place")}.</b> {plural(status.records, "intact record")}{" "}
          can be read.
        </summary>
        <ul>
          {damage.map((found) => (
            <li key={found.row}>
              <button class="link" onClick={() => onShow(found.row)}>
                Record {count(found.row)}
              </button>{" "}
              <bdi>{damageText(found)}</bdi>
            </li>
          ))}
          {damageCount > damage.length && <li>And {count(damageCount - damage.length)} more.</li>}
        </ul>
      </details>
      <button onClick={() => onShow(damage[0]!.row)}>Show the first</button>
      <button onClick={onRepair}>Download a repaired copy</button>
    </div>
  );
}

export function FileNotices(props: Props): JSX.Element {
  const { status } = props;
  return (
    <>
      <Failure error={status.failure} />
      {status.names.length + status.skipped.length > 1 && <FileList {...props} />}
      {status.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          <bdi>{warning}</bdi>
        </Notice>
      ))}
      {status.damageCount > 0 && <DamageNotice {...props} />}
    </>
  );
}

export function Footer({ status }: { status: Status }): JSX.Element {
  const reader = useReader();
  const { indexing, bytes, totalBytes } = status;
  return (
    <footer>
      <b>
        {plural(status.records, "record")}
        {indexing === "running" && " so far"}
      </b>
      <span>{status.known ?? status.payload}</span>
      <span>
        {status.converted
          ? `converted from ${status.converted}`
          : status.compression === "none"
            ? "not compressed"
            : status.compression}
      </span>
      <span>{size(totalBytes ?? bytes)}</span>
      {indexing === "running" && (
        <Progress
          label="Indexing"
          share={totalBytes && bytes / totalBytes}
          onCancel={() => void reader.cancel("index")}
        />
      )}
      {indexing === "stopped" && <b>Indexing stopped after {size(bytes)}. The table ends there.</b>}
    </footer>
  );
}
