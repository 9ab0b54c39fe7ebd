// One record in full.

import { isValue } from "../inspect/index.js";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { count, damageText, messageOf, numberText } from "../shared/format.js";
import type { Address, Detail, FeatureDetail } from "../shared/model.js";
import { BytesView, MessageView } from "./bytes-view.js";
import { Line } from "./charts.js";
import { Failure, Notice, Some, Sound, Stepper } from "./controls.js";
import { type Loaded, useActions, useLoaded, useReader } from "./hooks.js";
import { PairingForm } from "./pairing-form.js";
import { RowTable } from "./row-table.js";
import { StoredTensorView } from "./stored-tensor-view.js";
import { only } from "./virtual-grid.js";

const SHORTEST_PLOT = 4;

function Values({
  address,
  feature,
}: {
  address: Address;
  feature: FeatureDetail;
}): JSX.Element | null {
  const { narrow } = useActions();
  if (feature.type === "message") return <MessageView value={feature.value} />;
  if (feature.type === "tensor") return <StoredTensorView address={address} feature={feature} />;
  if (feature.type === "bytes") return <BytesView address={address} feature={feature} />;
  if (feature.type === "none") return null;
  const isNumbers = feature.type === "numbers";
  return (
    <>
      {isNumbers && feature.values.length >= SHORTEST_PLOT && (
        <Line values={feature.values} label={`Plot of ${feature.name}`} />
      )}
      {isNumbers && feature.audio && <Sound audio={feature.audio} label={feature.name} />}
      <div class={feature.values.length > 1 ? "values several" : "values"}>
        <Some<string | number | bigint> items={feature.values} step={48}>
          {(value, i) => (
            <bdi
              key={i}
              role="button"
              tabIndex={i === 0 ? 0 : -1}
              title="Filter by this value"
              // Selecting some of the text is no click.
              onClick={() => getSelection()!.isCollapsed && narrow(isValue(feature.name, value))}
              onKeyDown={({ key }) => key === "Enter" && narrow(isValue(feature.name, value))}
            >
              {typeof value === "string" ? value || '""' : numberText(value)}
              {isNumbers && feature.classes && ` ${feature.classes[Number(value)] ?? ""}`}
            </bdi>
          )}
        </Some>
      </div>
    </>
  );
}

function Features({ address, detail }: { address: Address; detail: Detail }): JSX.Element {
  return (
    <Some items={detail.features} step={100}>
      {(feature) => (
        <section
          key={feature.type + feature.name}
          class={
            ["tensor", "bytes", "message"].includes(feature.type) ? "feature" : "feature brief"
          }
        >
          <h3>
            <bdi>{feature.name}</bdi> <bdi class="muted">{feature.summary}</bdi>
          </h3>
          <div class="body">
            <Values address={address} feature={feature} />
          </div>
        </section>
      )}
    </Some>
  );
}

function Steps({ row, steps }: Detail): JSX.Element {
  const reader = useReader();
  const [selection, setSelection] = useState(only(0));
  const step = selection.cursor;
  const { value, error } = useLoaded(
    async () => ({ step, detail: await reader.detail({ row, step }) }),
    [step],
  );
  // Frames get the room that the table of steps would take.
  const hasFrames =
    value?.detail.features.some((one) => one.type === "bytes" && one.isImage) ?? true;
  const [isListed = !hasFrames, setListed] = useState<boolean>();
  return (
    <>
      <div class="bar step">
        <Stepper
          label="step"
          hasSlider
          value={step}
          total={steps}
          onChange={(next) => setSelection(only(next))}
        />
        <button aria-pressed={isListed} onClick={() => setListed(!isListed)}>
          All steps
        </button>
      </div>
      {isListed && (
        <RowTable
          label="Steps"
          count={steps}
          highest={steps}
          mostRows={10}
          load={(begin, end) => reader.steps(row, begin, end)}
          selection={selection}
          onSelect={({ cursor }) => setSelection(only(cursor))}
        />
      )}
      <Failure error={error} />
      {value && (
        <div class="frames">
          <Features address={{ row, step: value.step }} detail={value.detail} />
        </div>
      )}
    </>
  );
}

export function DetailPane(props: {
  loaded: Loaded<Detail | undefined>;
  actions: ComponentChildren;
}): JSX.Element {
  const { value: detail, error, loading } = props.loaded;
  const reader = useReader();
  const { build } = useActions();
  const [failure, setFailure] = useState<{ detail: Detail; text: string }>();
  const edit = (shown: Detail): void =>
    void reader
      .recordDraft(shown.row)
      .then(build, (cause) => setFailure({ detail: shown, text: messageOf(cause) }));
  return (
    <aside class="detail" aria-label="Record" aria-busy={loading} tabIndex={0}>
      <Failure error={error} />
      {detail && (
        <>
          <header>
            <h2>
              Record {count(detail.row)} <span class="muted">{detail.summary}</span>
            </h2>
            <div class="bar">
              {detail.isExample && (
                <button aria-label="Edit the record" onClick={() => edit(detail)}>
                  Edit
                </button>
              )}
              {props.actions}
            </div>
          </header>
          <Failure error={failure?.detail === detail ? failure.text : undefined} />
          <Failure error={detail.damage && damageText(detail.damage)} />
          {detail.problems.length > 0 && (
            <Notice tone="warning">
              <ul>
                {detail.problems.map((text) => (
                  <li key={text}>{text}</li>
                ))}
              </ul>
            </Notice>
          )}
          <Features address={{ row: detail.row }} detail={detail} />
          {detail.steps > 0 ? (
            <Steps key={detail.row} {...detail} />
          ) : (
            <PairingForm lists={detail.lists} />
          )}
          {!detail.damage && detail.features.length + detail.steps === 0 && (
            <p class="empty">This record has no features.</p>
          )}
        </>
      )}
    </aside>
  );
}
