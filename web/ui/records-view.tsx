// The table, the record that is chosen in it, and the ways to narrow and save it.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { count, nameOf, plural } from "../shared/format.js";
import type { Filter, Status } from "../shared/model.js";
import { Failure, Progress } from "./controls.js";
import { DetailPane } from "./detail-pane.js";
import { Download, stemOf } from "./download.js";
import { useJob, useLoaded, useReader } from "./hooks.js";
import { isFound, MOST_COLUMNS, RowTable } from "./row-table.js";
import { FilterForm, GoTo, QueryForm } from "./toolbar.js";
import { only, rangeOf } from "./virtual-grid.js";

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

/** `target` is a row that another view has asked to show. */
export function RecordsView({
  status,
  target,
}: {
  status: Status;
  target: { row: number };
}): JSX.Element {
  const reader = useReader();
  const [selection, setSelection] = useState(only(0));
  const [keys, setKeys] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState<Filter>();
  const [select, setSelect] = useState("");
  const [scope, setScope] = useState("all");
  const isIndexed = status.indexing !== "running";
  const others = useLoaded(async () => (isIndexed ? reader.keys() : []), [isIndexed]).value ?? [];
  const isLone = isIndexed && status.rows === 1;
  const [wide = isLone, setWide] = useState<boolean>();

  // The table follows the worker's filter only once the worker has taken it up.
  const [applied, setApplied] = useState<Filter>();
  const filtering = useJob(
    "filter",
    (onProgress) => {
      const running = reader.filter(filter, onProgress);
      setApplied(filter);
      return running;
    },
    [filter],
  );
  const found = filtering.loading || filtering.error ? filtering.found : (filtering.value ?? 0);
  const total = applied ? found : status.rows;
  const detail = useLoaded(
    () => reader.detailAt(selection.cursor),
    [selection.cursor, applied, total > 0],
  );

  const show = (row: number, next?: Filter): void => {
    setFilter(next);
    setSelect("");
    setScope("all");
    setSelection(only(row));
  };
  useLayoutEffect(() => show(target.row), [target]);

  const [begin, end] = rangeOf(selection);

  const range: [number, number] | undefined =
    scope === "selected" ? [begin, end] : applied && [0, total];
  const isSearching = filter !== applied || (filter !== undefined && filtering.loading);
  const wanted = keys.filter((key) => isFound(key, search)).length;
  const name = `${stemOf(status.names)}.${range ? "selection" : "all"}`;

  if (isIndexed && status.rows === 0) return <p class="empty">There are no records here.</p>;
  return (
    <div class="records">
      <div class="toolbar">
        {!isLone && <GoTo rows={status.rows} onGo={show} />}
        {!isLone && (
          <FilterForm
            keys={[...new Set([...keys, ...others])]}
            onFilter={(next) => show(0, next)}
          />
        )}
        {status.payload.endsWith("Example") && <QueryForm keys={keys} onQuery={setSelect} />}
        {keys.length > FEW_COLUMNS && !isLone && (
          <input
            type="search"
            aria-label="Find columns"
            placeholder="Find columns"
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        )}
        <div class="joined export" role="group" aria-label="Export">
          <select
            aria-label="Records to export"
            value={scope}
            onChange={(event) => setScope(event.currentTarget.value)}
          >
            <option value="all">Export {applied ? `${count(total)} matching` : "all"}</option>
            <option value="selected">Export {count(end - begin)} selected</option>
          </select>
          <Download disabled={isSearching} range={range} format="jsonl" name={name}>
            JSON Lines
          </Download>
          <Download disabled={isSearching} range={range} format="tfrecord" name={name}>
            TFRecord
          </Download>
        </div>
      </div>
      {filter && !select && (
        <div class="notice plain" role="status">
          <span>
            {plural(total, "record")} where{" "}
            <code>
              {nameOf(filter.key)} {filter.operator} {filter.value}
            </code>
          </span>
          {filtering.loading && (
            <Progress label="Searching" share={filtering.share} onCancel={filtering.cancel} />
          )}
          {filtering.error && <b>{filtering.error}</b>}
          <button class="link" onClick={() => show(0)}>
            Clear the filter
          </button>
        </div>
      )}
      {wanted > MOST_COLUMNS && (
        <div class="notice plain">
          The table shows {MOST_COLUMNS} of {count(wanted)} columns. Find others by name.
        </div>
      )}
      {select && <QueryResult select={select} onClose={() => setSelect("")} />}
      <div class={wide ? "split wide" : "split"} hidden={select !== ""}>
        <div class="table">
          <RowTable
            label="Records"
            count={total}
            highest={status.rows}
            load={(from, to) => reader.rows(from, to)}
            version={applied}
            search={search}
            selection={selection}
            onSelect={(next) => {
              setSelection(next);
              if (next.anchor !== next.cursor) setScope("selected");
            }}
            onColumns={setKeys}
          />
        </div>
        <DetailPane
          loaded={detail}
          actions={
            <button aria-pressed={wide} onClick={() => setWide(!wide)}>
              Full width
            </button>
          }
        />
      </div>
    </div>
  );
}
