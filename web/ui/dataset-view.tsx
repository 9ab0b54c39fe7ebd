// An open data set: its filter, and its views.

import {
  both,
  type ExportFormat,
  exportName,
  LOGS,
  type Pairing,
  type Picked,
} from "../inspect/index.js";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { count, nameOf, plural } from "../shared/format.js";
import type { Columns, Status } from "../shared/model.js";
import { Builder } from "./builder.js";
import { CodeView } from "./code-view.js";
import { Notice, Progress, Stepper, Tabs } from "./controls.js";
import { openDraft } from "./drafts.js";
import { type ExportJob, ExportMenu } from "./exports.js";
import { FileNotices, Footer } from "./file-notices.js";
import { FilterBox } from "./filter-box.js";
import { GalleryView } from "./gallery-view.js";
import { type Actions, ActionsContext, useLoaded, useReader } from "./hooks.js";
import { useKept } from "./kept.js";
import { LogsView } from "./logs-view.js";
import { NamingBar, useNaming } from "./naming.js";
import { OverviewView } from "./overview-view.js";
import { type Navigation, type View, VIEWS } from "./place.js";
import { RecordsView } from "./records-view.js";
import { type Shown, useShown } from "./shown.js";
import { only, rangeOf } from "./virtual-grid.js";

function FilterNotice({ shown, go }: { shown: Shown; go: Navigation["go"] }): JSX.Element {
  const { search, total, selection } = shown;
  const { where, finding } = shown.filter!;
  const [check, feature] = finding?.key ?? [];
  const result = search.loading ? undefined : search.value;
  return (
    <div class="notice plain matches" role="status">
      <span>
        {search.error && "The filter did not finish, after finding "}
        {plural(total, "record")}
        {check && (
          <>
            {" "}
            with the finding <b>{check}</b>
          </>
        )}
        {feature && (
          <>
            {" "}
            in <bdi class="code">{feature}</bdi>
          </>
        )}
        {where && (
          <>
            {" "}
            where <bdi class="code">{where}</bdi>
          </>
        )}
      </span>
      {search.loading && (
        <Progress label="Searching" share={search.share} onCancel={search.cancel} />
      )}
      {result?.isPartial && <b>This is partial: the search did not reach the end.</b>}
      {[...(result?.warnings ?? []), ...(search.error ? [search.error] : [])].map((text) => (
        <b key={text}>{text}</b>
      ))}
      {finding && total > 0 && (
        <Stepper
          label="match"
          first={1}
          value={selection.cursor}
          total={total}
          onChange={(next) => shown.select(only(next))}
        />
      )}
      <button class="link" onClick={() => go({ where: "", finding: undefined })}>
        Clear the filter
      </button>
    </div>
  );
}

export function DatasetView(props: {
  status: Status;
  navigation: Navigation;
  /** The `.proto` files that were last dropped. */
  protos: Picked[] | undefined;
  header: (tabs: ComponentChildren) => ComponentChildren;
  notices: ComponentChildren;
  onExport: (job: ExportJob) => void;
}): JSX.Element {
  const { status, navigation } = props;
  const { place, go } = navigation;
  const reader = useReader();
  const naming = useNaming(props.protos);
  const [pairing, setPairing] = useKept<Pairing>("pairing");
  useLayoutEffect(() => void reader.pair(pairing), [pairing]);
  const [inTable, setColumns] = useState<Columns>({ keys: [], pictures: [], hasMedia: false });
  const [unfiltered, setUnfiltered] = useState<number>();
  const shown = useShown(status, navigation, [naming.changes, pairing]);
  const isIndexed = status.indexing !== "running";
  const isLone = isIndexed && status.rows === 1;
  const surveyed = useLoaded(
    async () => (isIndexed && !isLone ? reader.columns(status.bytes / status.records) : undefined),
    [isIndexed],
  ).value;
  const columns = {
    keys: [...new Set([...inTable.keys, ...(surveyed?.keys ?? [])])],
    pictures: [...new Set([...inTable.pictures, ...(surveyed?.pictures ?? [])])],
    hasMedia: inTable.hasMedia || Boolean(surveyed?.hasMedia),
  };

  const isExample = status.payload.endsWith("Example");
  const isLog = status.known === "Event";
  const has = {
    Charts: isLog,
    Records: true,
    Gallery: columns.pictures.length > 0 || place.view === "Gallery",
    Overview: !isLog,
    Code: !isLog,
    Build: !isLog,
  };
  const views = VIEWS.filter((one) => has[one]);
  const view = views.find((one) => one === place.view) ?? views[0]!;
  const [seen] = useState(new Set<View>(["Records"]));
  seen.add(view);
  useEffect(() => void (shown.isFiltered && setUnfiltered(undefined)), [shown.filter]);

  const actions: Actions = {
    async show(row) {
      const { isShown } = await reader.find(row);
      setUnfiltered(isShown ? undefined : row);
      go({
        view: view === "Gallery" ? view : "Records",
        record: row,
        ...(!isShown && { where: "", finding: undefined }),
      });
    },
    narrow: (condition) => go({ where: both(place.where, condition) }),
    pairing,
    pair: setPairing,
    build(draft) {
      openDraft(draft);
      go({ view: "Build" });
    },
  };
  const isAboutRows = view !== "Charts" && view !== "Build";
  const isAhead = !shown.isFiltered && place.record !== undefined && place.record >= status.rows;
  const stem = exportName(status.names);
  const formats: ExportFormat[] = ["TFRecord", "JSON Lines"];
  if (isExample) formats.push("CSV", ...(columns.hasMedia ? (["Images"] as const) : []));
  const pane = (name: View, content: ComponentChildren): JSX.Element => (
    <div class="view" hidden={view !== name}>
      {seen.has(name) && content}
    </div>
  );

  return (
    <ActionsContext.Provider value={actions}>
      {props.header(
        <Tabs label="Views" choices={views} value={view} onChange={(next) => go({ view: next })} />,
      )}
      <main>
        {props.notices}
        <FileNotices
          status={status}
          split={place.split}
          onSplit={(split) =>
            go({
              split,
              record: undefined,
              finding: undefined,
              ...([split, place.split].includes(LOGS) && { where: "", view: undefined }),
            })
          }
          onShow={(row) => void actions.show(row)}
          onRepair={() =>
            props.onExport({ scope: "all", format: "TFRecord", stem: `${stem}.repaired` })
          }
        />
        {status.rows > 0 && isAboutRows && view !== "Code" && (
          <div class="toolbar">
            {!isLone && (
              <FilterBox
                where={place.where}
                names={[...new Set((surveyed?.keys.length ? surveyed : columns).keys.map(nameOf))]}
                onFilter={(where) => {
                  if (where === place.where) shown.retry();
                  go({ where, ...(where && { record: undefined }) });
                }}
              />
            )}
            <ExportMenu
              {...{ stem, formats }}
              matching={shown.isFiltered ? shown.total : undefined}
              selected={rangeOf(shown.selection)}
              disabled={shown.isFiltered && shown.search.loading}
              onExport={props.onExport}
            />
          </div>
        )}
        {shown.isFiltered && isAboutRows && <FilterNotice shown={shown} go={go} />}
        {isAhead && isAboutRows && (
          <Notice tone={isIndexed ? "warning" : "plain"}>
            {isIndexed
              ? `There is no record ${count(place.record!)}; the last is ${count(status.rows - 1)}.`
              : `Waiting for record ${count(place.record!)} to be indexed.`}
          </Notice>
        )}
        {unfiltered !== undefined && (
          <Notice tone="plain" onClose={() => setUnfiltered(undefined)}>
            Record {count(unfiltered)} does not pass the filter, so that was cleared. Back restores
            it.
          </Notice>
        )}
        {view === "Records" && (
          <NamingBar naming={naming} isUsual={status.payload === "protobuf"} />
        )}
        {pane("Charts", <LogsView />)}
        {pane(
          "Records",
          <RecordsView
            key={naming.changes}
            {...{ status, shown, isLone }}
            isVisible={view === "Records"}
            onColumns={setColumns}
          />,
        )}
        {pane("Gallery", view === "Gallery" && <GalleryView {...{ status, shown, columns }} />)}
        {pane(
          "Overview",
          <OverviewView {...{ status, shown, go }} isVisible={view === "Overview"} />,
        )}
        {pane(
          "Code",
          view === "Code" && <CodeView detail={shown.detail.value} hasSpecs={isExample} />,
        )}
        {pane("Build", view === "Build" && <Builder />)}
      </main>
      <Footer status={status} />
    </ActionsContext.Provider>
  );
}
