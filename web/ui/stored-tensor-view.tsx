// A feature that holds one tensor or more, alone or stacked with those of the next records.

import type { TensorChoice } from "../inspect/index.js";
import type { JSX } from "preact";
import { count, plural } from "../shared/format.js";
import { type Address, REORDER, type TensorFeature, type TensorRequest } from "../shared/model.js";
import { Failure, Notice, Stepper, Toggle } from "./controls.js";
import { CopyBytes } from "./handing-over.js";
import { clamp, useLoaded, useReader } from "./hooks.js";
import { useKept } from "./kept.js";
import { ProtoFields } from "./proto-fields.js";
import { keepFocus, TensorTools } from "./tensor-tools.js";
import { TensorView } from "./tensor-view.js";

const STACKED = { usual: 8, most: 4096 };

export const choiceKey = ({ key }: TensorFeature): string => `choice ${key}`;

const invalidRow = ({ invalid = "" }: TensorFeature): [row: number | undefined, cause: string] => {
  const [, row, cause = invalid] = /^in row (\d+), (.*)/s.exec(invalid) ?? [];
  return [row === undefined ? row : Number(row), cause];
};

/** What the user last chose, as far as this record allows it. At first that is the row with a fault, if any. */
export function choiceFor(
  feature: TensorFeature,
  chosen: TensorChoice | undefined,
  canStack = true,
): TensorChoice {
  if (chosen && "stack" in chosen && canStack && feature.sparse && !feature.invalid) return chosen;
  const first = invalidRow(feature)[0] ?? feature.faultyRows[0]?.row ?? 0;
  return {
    member: Math.min(chosen && "member" in chosen ? chosen.member : first, feature.count - 1),
  };
}

function Bytes({ request, version }: { request: TensorRequest; version: unknown }): JSX.Element {
  const reader = useReader();
  const { value, error } = useLoaded(() => reader.tensorBytes(request), [version]);
  if (!value) return <Failure error={error} />;
  return (
    <>
      {!value.stored && (
        <p class="muted">
          The file does not store these bytes. They are what serializing this tensor gives.
        </p>
      )}
      <div class="bar">
        <CopyBytes values={value.protos.map(({ bytes }) => bytes)} />
      </div>
      <ProtoFields protos={value.protos} />
    </>
  );
}

/** Why the tensor is invalid, or which of its rows have bad indices. `onRow` is absent if the rows are shown as one batch. */
function Faults(props: {
  feature: TensorFeature;
  member: number | undefined;
  onRow: ((row: number) => void) | undefined;
}): JSX.Element | null {
  const { feature, member = -1, onRow } = props;
  const { faultyRows, faultyRowCount } = feature;
  const link = (row: number): JSX.Element | string =>
    onRow ? (
      <button class="link" onClick={() => onRow(row)}>
        row {count(row)}
      </button>
    ) : (
      `row ${count(row)}`
    );
  if (feature.invalid) {
    const [row, cause] = invalidRow(feature);
    return (
      <Notice tone="error">
        <span>
          Not a valid sparse tensor: {row !== undefined && <>in {link(row)}, </>}
          {cause}.
        </span>
      </Notice>
    );
  }
  const shown = faultyRows.find(({ row }) => row === member) ?? faultyRows[0];
  if (!shown) return null;
  const next = faultyRows.find(({ row }) => row > shown.row) ?? faultyRows[0]!;
  return (
    <Notice tone="error">
      <span>
        In {link(shown.row)}, {shown.text}.
        {faultyRowCount > 1 && (
          <>
            {" "}
            {plural(faultyRowCount, "row")} have faults; the next is {link(next.row)}.
          </>
        )}
      </span>
    </Notice>
  );
}

/** With `isBuilt`, it is the builder's, which shows its bytes by itself. */
export function StoredTensorView(props: {
  address: Address;
  feature: TensorFeature;
  isBuilt?: boolean;
}): JSX.Element {
  const { address, feature, isBuilt } = props;
  const reader = useReader();
  const { key, invalid } = feature;
  const canStack = feature.sparse && !invalid && address.step === undefined && !isBuilt;
  const [chosen, choose] = useKept<TensorChoice>(choiceKey(feature));
  const choice = choiceFor(feature, chosen, canStack);
  const [edits = [], setEdits] = useKept<string[]>(
    `edits ${JSON.stringify([address, key, choice])}`,
  );
  const request = { address, key, choice, edits };
  const { value, error } = useLoaded(
    () => reader.tensor(request),
    [feature, JSON.stringify(request)],
  );
  const member = "member" in choice ? choice.member : undefined;
  const goTo = (row: number): void => choose({ member: row });
  return (
    <>
      <Faults feature={feature} member={member} onRow={feature.count > 1 ? goTo : undefined} />
      <div class="bar options">
        {feature.count > 1 && member !== undefined && (
          <Stepper label="tensor" value={member} total={feature.count} onChange={goTo} />
        )}
        {canStack && (
          <Toggle
            label="Stack into a batch"
            value={"stack" in choice}
            onChange={(stacks) => choose(stacks ? { stack: STACKED.usual } : undefined)}
          />
        )}
        {"stack" in choice && (
          <label>
            of up to
            <input
              type="number"
              class="short"
              value={choice.stack}
              onChange={(event) =>
                choose({
                  stack: clamp(Math.floor(event.currentTarget.valueAsNumber) || 1, 1, STACKED.most),
                })
              }
            />
            records from here
          </label>
        )}
      </div>
      {edits.length > 0 && (
        <Notice tone="plain">
          <span>
            Shown after{" "}
            <code>
              {edits.map((edit) => (edit === REORDER ? "reordering" : `[${edit}]`)).join(", ")}
            </code>
            {isBuilt &&
              ". “Save as” takes this. Copy, Download and the bytes at the end are of what is typed."}
          </span>
          <button onClick={(event) => (keepFocus(event), setEdits(edits.slice(0, -1)))}>
            Undo
          </button>
        </Notice>
      )}
      <Failure error={error} />
      {value &&
        ("parts" in value ? (
          value.parts.map(({ title, tensor }) => (
            <div key={title} class="part">
              <h4>{title}</h4>
              <TensorView name={`${key} ${title}`} tensor={tensor} isPart />
            </div>
          ))
        ) : (
          <TensorView
            name={key}
            tensor={value}
            opensAtFault={feature.faultyRows.length > 0}
            onRange={(range) => setEdits([...edits, range])}
            tools={
              <TensorTools
                name={feature.name}
                tensor={value}
                request={request}
                onEdits={setEdits}
              />
            }
            bytes={
              isBuilt && edits.length === 0 ? undefined : (
                <Bytes request={request} version={value} />
              )
            }
          />
        ))}
    </>
  );
}
