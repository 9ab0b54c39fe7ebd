// An Example or a sparse tensor that is typed, with its bytes and its picture beside it.

import { framed } from "../inspect/index.js";
import type { JSX } from "preact";
import { useEffect, useId, useMemo, useRef, useState } from "preact/hooks";
import type { DType } from "tensorwire";
import { messageOf, plural } from "../shared/format.js";
import { BUILT, type Built, type Draft, type Mistake } from "../shared/model.js";
import { Choice, Failure, Notice, Tabs } from "./controls.js";
import { useDrafts } from "./drafts.js";
import { CopyBytes, save } from "./handing-over.js";
import { ReaderContext, useReader } from "./hooks.js";
import { KeptContext } from "./kept.js";
import { ProtoFields } from "./proto-fields.js";
import { Session } from "./session.js";
import { StoredTensorView } from "./stored-tensor-view.js";

const DTYPES =
  `float32 float64 float16 bfloat16 int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool string complex64 complex128`.split(
    " ",
  ) as DType[];
const QUIET_MILLISECONDS = 80;

type Result = Exclude<Built, { mistake: Mistake }> & { kind: Draft["kind"] };

/** The last result stays while there is a mistake. */
function useBuilt(draft: Draft): {
  result?: Result | undefined;
  mistake?: Mistake;
  isCurrent: boolean;
} {
  const reader = useReader();
  const [state, setState] = useState<{
    draft?: Draft;
    result?: Result | undefined;
    mistake?: Mistake;
  }>({});
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(() => {
      void reader
        .build(draft)
        .catch((error): Built => ({ mistake: { field: "text", reason: messageOf(error) } }))
        .then((built) => {
          if (!isWanted) return;
          setState(({ result }) =>
            "mistake" in built
              ? { draft, result, ...built }
              : { draft, result: { ...built, kind: draft.kind } },
          );
        });
    }, QUIET_MILLISECONDS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [draft]);
  const result = state.result?.kind === draft.kind ? state.result : undefined;
  return { ...state, result, isCurrent: state.draft === draft && !state.mistake };
}

function Editor({
  draft,
  mistake,
  onChange,
}: {
  draft: Draft;
  mistake: Mistake | undefined;
  onChange: (draft: Draft) => void;
}): JSX.Element {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  // The button that led here is gone, and the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) box.current!.focus();
  }, []);
  const lines = mistake?.line === undefined ? [] : draft.text.split("\n", mistake.line);
  const selectLine = (): void => {
    const end = lines.join("\n").length;
    box.current!.focus();
    box.current!.setSelectionRange(end - lines.at(-1)!.length, end);
  };
  const marks = (field: Mistake["field"]) =>
    mistake?.field === field ? { "aria-invalid": true, "aria-describedby": id } : {};
  return (
    <>
      {draft.kind === "Sparse tensor" && (
        <div class="bar">
          <label>
            shape
            <input
              class="code"
              value={draft.shape}
              {...marks("shape")}
              onInput={(event) => onChange({ ...draft, shape: event.currentTarget.value })}
            />
          </label>
          <Choice
            label="dtype"
            choices={DTYPES.map((name) => [name, name])}
            value={draft.dtype}
            onChange={(dtype) => onChange({ ...draft, dtype })}
          />
        </div>
      )}
      <label class="typed">
        {draft.kind === "Example" ? "Features, as JSON" : "Entries, one to a line"}
        <textarea
          ref={box}
          spellcheck={false}
          autocapitalize="off"
          wrap="off"
          value={draft.text}
          {...marks("text")}
          onInput={(event) => onChange({ ...draft, text: event.currentTarget.value })}
        />
      </label>
      <div id={id}>
        {mistake && (
          <Notice tone="error">
            <span>
              {lines.length > 0 ? (
                <button class="link" onClick={selectLine}>
                  Line {mistake.line}
                </button>
              ) : (
                mistake.field === "shape" && "The shape"
              )}
              {(lines.length > 0 || mistake.field === "shape") && ": "}
              <bdi>{mistake.reason}</bdi>
            </span>
            {lines.length > 0 && <code class="quoted">{lines.at(-1)!.slice(0, 200)}</code>}
          </Notice>
        )}
      </div>
    </>
  );
}

function Outcome({ result, isCurrent }: { result: Result; isCurrent: boolean }): JSX.Element {
  const { kind, records, protos, tensors, remarks } = result;
  const download = async (): Promise<void> =>
    save(
      new Blob([await framed(records)]),
      kind === "Example" ? "example.tfrecord" : "sparse.tfrecord",
    );
  return (
    <fieldset class="outcome" aria-label="Result" disabled={!isCurrent}>
      <div class="bar">
        <CopyBytes values={kind === "Example" ? records : protos.map(({ bytes }) => bytes)} />
        <button onClick={() => void download()}>Download TFRecord</button>
        {records.length > 1 && (
          <span class="muted">{plural(records.length, "record")}, of which the first is shown</span>
        )}
      </div>
      {remarks.map((text) => (
        <Notice key={text} tone="warning">
          <bdi>{text}</bdi>
        </Notice>
      ))}
      {tensors.map((feature) => (
        <section key={feature.key} class="feature">
          {kind === "Example" && (
            <h3>
              <bdi>{feature.name}</bdi>
            </h3>
          )}
          <StoredTensorView address={BUILT} feature={feature} isBuilt />
        </section>
      ))}
      <ProtoFields protos={protos} />
    </fieldset>
  );
}

export function Builder(): JSX.Element {
  const { draft, change, choose, restore } = useDrafts();
  const { result, mistake, isCurrent } = useBuilt(draft);
  const kept = useMemo(() => new Map<string, unknown>(), [draft.kind]);
  return (
    <div class="sheet builder">
      <div class="editor">
        <div class="bar">
          <Tabs
            label="What to build"
            choices={["Sparse tensor", "Example"]}
            value={draft.kind}
            onChange={choose}
          />
          {restore && (
            <button class="link" onClick={restore}>
              Bring back what was typed before
            </button>
          )}
        </div>
        <Editor draft={draft} mistake={mistake} onChange={change} />
      </div>
      <KeptContext.Provider value={kept}>
        {result && <Outcome result={result} isCurrent={isCurrent} />}
      </KeptContext.Provider>
    </div>
  );
}

/** With no data set open, it has a worker of its own. */
export function LoneBuilder(): JSX.Element {
  const [state, setState] = useState<Session | string>();
  useEffect(() => {
    const session = Session.take();
    session.ready.then(
      () => setState(session),
      (error) => setState(messageOf(error)),
    );
    return () => session.release();
  }, []);
  if (!(state instanceof Session)) return <Failure error={state} />;
  return (
    <ReaderContext.Provider value={state.reader}>
      <Builder />
    </ReaderContext.Provider>
  );
}
