// The table, and the record that is chosen in it.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { count, plural } from "../shared/format.js";
import type { Columns, Status } from "../shared/model.js";
import { Failure, Progress, Search } from "./controls.js";
import { DetailPane } from "./detail-pane.js";
import { useJob, useReader } from "./hooks.js";
import { isFound, MOST_COLUMNS, RowTable } from "./row-table.js";
import type { Shown } from "./shown.js";
import { GoTo, QueryForm } from "./toolbar.js";

const FEW_COLUMNS = 12;

function QueryResult({ select, onClose }: { select: string; onClose: () => void }): JSX.Element {
  const reader = useReader();
  const job = useJob("query", (onProgress) => reader.query(select, onProgress), [select]);
  const { value } = job;
  return (
    <div class="answer">
      <div class="bar">
        <code>[{select}]</code>
        {job.loading && <Progress label="Reading" share={job.share} onCancel={job.cancel} />}
        {value && !job.loading && (
          <span class="muted">
            {value.more && "the first "}
            {plural(value.lines.length, "record")}
          </span>
        )}
        <button onClick={onClose}>Back to the table</button>
      </div>
      <Failure error={job.error} />
      {value && (
        <pre role="log" aria-label="Query result" tabIndex={0}>
          {value.lines.join("\n")}
        </pre>
      )}
    </div>
  );
}

export function RecordsView(props: {
  status: Status;
  shown: Shown;
  isLone: boolean;
  isVisible: boolean;
  onColumns: (columns: Columns) => void;
}): JSX.Element {
  const { status, shown, isLone } = props;
  const reader = useReader();
  const [keys, setKeys] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  const [select, setSelect] = useState("");
  const [wide = isLone, setWide] = useState<boolean>();
  useLayoutEffect(() => setSelect(""), [shown.selection]);
  const wanted = keys.filter((key) => isFound(key, search)).length;

  if (status.indexing !== "running" && status.rows === 0)
    return <p class="empty">There are no records here.</p>;
  return (
    <div class="records">
      <div class={wide ? "split wide" : "split"}>
        <div class="table">
          <div class="toolbar">
            <GoTo status={status} />
            {keys.length > FEW_COLUMNS && <Search label="Find columns" onSearch={setSearch} />}
            {status.payload.endsWith("Example") && <QueryForm keys={keys} onQuery={setSelect} />}
          </div>
          {select && <QueryResult select={select} onClose={() => setSelect("")} />}
          <div class="table" hidden={select !== ""}>
            {wanted > MOST_COLUMNS && (
              <div class="notice plain">
                The table shows {MOST_COLUMNS} of {count(wanted)} columns. Find others by name.
              </div>
            )}
            <RowTable
              label="Records"
              count={shown.total}
              highest={status.rows}
              load={(from, to) => reader.rows(from, to)}
              version={shown.version}
              search={search}
              selection={shown.selection}
              onSelect={shown.select}
              onColumns={(columns) => {
                setKeys(columns.keys);
                props.onColumns(columns);
              }}
            />
          </div>
        </div>
        {props.isVisible && !select && (
          <DetailPane
            loaded={shown.detail}
            actions={
              <button aria-pressed={wide} onClick={() => setWide(!wide)}>
                Full width
              </button>
            }
          />
        )}
      </div>
    </div>
  );
}
