// Opens what the user or the address asks for. What is open stays so until the next has opened.

import type { Picked } from "../inspect/index.js";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Status } from "../shared/model.js";
import { LoneBuilder } from "./builder.js";
import { Notice, Progress } from "./controls.js";
import { DatasetView } from "./dataset-view.js";
import { useExports } from "./exports.js";
import { Header } from "./header.js";
import { ReaderContext } from "./hooks.js";
import { KeptContext, keptFor } from "./kept.js";
import { type OpenFailure, OpenFailureNotice } from "./open-failure.js";
import { droppedFiles, FilePicker, pickedOf } from "./picking.js";
import { type Place, type Source, useNavigation } from "./place.js";
import { Session } from "./session.js";
import { localSource, requestFor, titleOf } from "./sources.js";
import { Welcome } from "./welcome.js";

type Wanted = Pick<Place, "source" | "split">;

const NOWHERE: Place = {
  source: undefined,
  split: undefined,
  view: undefined,
  where: "",
  finding: undefined,
  record: undefined,
};

const keyOf = ({ source, split }: Wanted): string => JSON.stringify([source, split]);

export function App(): JSX.Element {
  const navigation = useNavigation();
  const { place, go } = navigation;
  const [open, setOpen] = useState<{ session: Session; status: Status; key: string }>();
  const [opening, setOpening] = useState(false);
  const [failure, setFailure] = useState<OpenFailure>();
  const [protos, setProtos] = useState<Picked[]>();
  const [dragging, setDragging] = useState(false);
  const sessions = useRef<{ shown?: Session | undefined; next?: Session | undefined }>({}).current;
  const exports = useExports();

  const stopOpening = (): void => {
    sessions.next?.release();
    sessions.next = undefined;
    setOpening(false);
  };
  const show = (session: Session | undefined): void => {
    sessions.shown?.release();
    sessions.shown = session;
    setProtos(undefined);
    if (!session) setOpen(undefined);
  };
  const load = async (wanted: Wanted, onOpen?: () => void, salvage = false): Promise<void> => {
    stopOpening();
    setFailure(undefined);
    setOpening(true);
    const session = (sessions.next = Session.take());
    const onStatus = (status: Status): void => {
      if (sessions.next === session) {
        sessions.next = undefined;
        show(session);
        setOpening(false);
        onOpen?.();
      }
      if (sessions.shown === session) setOpen({ session, status, key: keyOf(wanted) });
    };
    let request;
    try {
      request = await requestFor(wanted.source!);
      if (!request)
        throw new Error(
          `This page no longer holds ${wanted.source![1]}. Open it again to return to where you were.`,
        );
      await session.open(
        "files" in request
          ? { ...request, salvage, split: wanted.split ?? request.split }
          : request,
        onStatus,
      );
    } catch (error) {
      if (sessions.next !== session) return;
      stopOpening();
      if (!onOpen) show(undefined);
      setFailure({ error, request, salvage: () => void load(wanted, onOpen, true) });
    }
  };
  // After a reload, the same data opens where it was left.
  const openSource = (given: Source | Promise<Source>): void =>
    void Promise.resolve(given).then((source) => {
      const returns = !sessions.shown && source.join() === place.source?.join();
      const wanted = { ...(returns ? place : NOWHERE), source };
      return load(wanted, () => go(wanted));
    });
  const openFiles = (files: Picked[]): void => {
    if (files.length === 0) setFailure({ error: "There are no files here." });
    else if (sessions.shown && files.every(({ name }) => /\.proto$/i.test(name))) setProtos(files);
    else openSource(localSource({ files }));
  };

  useEffect(() => {
    setFailure(undefined);
    if (open?.key === keyOf(place)) return stopOpening();
    if (place.source) return void load(place);
    stopOpening();
    show(undefined);
    Session.prepare();
  }, [keyOf(place)]);
  useEffect(() => {
    const onPaste = ({ target, clipboardData }: ClipboardEvent): void => {
      if (!clipboardData || (target as Element).closest("input, textarea")) return;
      const pasted = clipboardData.getData("text");
      if (clipboardData.files.length > 0) openFiles(pickedOf(clipboardData.files));
      else if (pasted && !sessions.shown) openSource(localSource({ pasted }));
    };
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, [place]);

  const isBuilding = !place.source && place.view === "Build";
  const close = <button onClick={() => go(NOWHERE)}>Close</button>;
  const notices = (
    <>
      {opening && (
        <Notice tone="plain">
          <Progress label="Opening" share={undefined} onCancel={stopOpening} />
        </Notice>
      )}
      {failure && (
        <OpenFailureNotice
          failure={failure}
          onRequest={(request) => openSource(localSource(request))}
          onClose={() => setFailure(undefined)}
        />
      )}
      {exports.notices}
    </>
  );
  return (
    <div
      class={dragging ? "app dragging" : "app"}
      onDragOver={(event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setDragging(true);
      }}
      onDragLeave={({ relatedTarget }) => setDragging(relatedTarget !== null)}
      onDrop={(event) => {
        setDragging(false);
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        droppedFiles(event.dataTransfer).then(openFiles, (error) => setFailure({ error }));
      }}
    >
      {open?.key === keyOf(place) ? (
        <ReaderContext.Provider key={open.session.number} value={open.session.reader}>
          <KeptContext.Provider value={keptFor(place.source!)}>
            <DatasetView
              {...{ navigation, protos, notices }}
              status={open.status}
              onExport={(job) => exports.start(open.session, job)}
              header={(tabs) => (
                <Header title={titleOf(open.status.names)} tabs={tabs}>
                  <FilePicker label="Open…" onPick={openFiles} />
                  {close}
                </Header>
              )}
            />
          </KeptContext.Provider>
        </ReaderContext.Provider>
      ) : (
        <>
          <Header>{isBuilding && close}</Header>
          <main>
            {notices}
            <div class="view">
              {isBuilding ? (
                <LoneBuilder />
              ) : (
                <Welcome
                  onFiles={openFiles}
                  onSource={openSource}
                  onBuild={() => go({ ...NOWHERE, view: "Build" })}
                />
              )}
            </div>
          </main>
        </>
      )}
    </div>
  );
}
