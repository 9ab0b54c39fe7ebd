// A feature that holds one tensor or more, alone or stacked with those of the next records.

import type { TensorChoice } from "../inspect/index.js";
import type { JSX } from "preact";
import { count, size } from "../shared/format.js";
import type { Address, FeatureDetail, ProtoNode, TensorBytes } from "../shared/model.js";
import { Failure, Notice, Some, Stepper, Toggle } from "./controls.js";
import { type Actions, clamp, useActions, useLoaded, useReader } from "./hooks.js";
import { TensorView } from "./tensor-view.js";

const STACKED = { usual: 8, most: 4096 };

export type TensorFeature = FeatureDetail & { type: "tensor" };

/** What the user last chose for this feature, as far as this record allows it. */
export function choiceFor(
  feature: TensorFeature,
  { choices }: Actions,
  canStack = true,
): TensorChoice {
  const choice = choices.get(feature.key) ?? { member: 0 };
  if ("member" in choice) return { member: Math.min(choice.member, feature.count - 1) };
  return canStack && feature.sparse && !feature.invalid ? choice : { member: 0 };
}

function Fields({ nodes, level }: { nodes: ProtoNode[]; level: number }): JSX.Element {
  const indent = { paddingLeft: `${level * 14}px` };
  return (
    <Some items={nodes} step={60}>
      {({ offset, head, body, name, text, children }) => (
        <>
          <div class="field">
            <span class="muted offset">{offset}</span>
            <span class="wire" style={indent}>
              <b>{head}</b> {body}
            </span>
            <span style={indent}>
              <bdi class="name">{name}</bdi> <bdi class={children && "muted"}>{text}</bdi>
            </span>
          </div>
          {children && <Fields nodes={children} level={level + 1} />}
        </>
      )}
    </Some>
  );
}

function Protos({
  load,
  version,
}: {
  load: () => Promise<TensorBytes>;
  version: unknown;
}): JSX.Element {
  const { value, error } = useLoaded(load, [version]);
  return (
    <>
      <Failure error={error} />
      {value?.stored === false && (
        <p class="muted">
          The file does not store these bytes. They are what serializing this tensor gives.
        </p>
      )}
      {value?.protos.map((proto) => (
        <div key={proto.title} class="proto">
          <h4>
            {proto.title} <span class="muted">{size(proto.size)}</span>
          </h4>
          <div class="tree annotated">
            <Fields nodes={proto.fields} level={0} />
          </div>
        </div>
      ))}
    </>
  );
}

function Invalid({ reason, onRow }: { reason: string; onRow: (row: number) => void }): JSX.Element {
  const [, row, cause = reason] = /^in row (\d+), (.*)/s.exec(reason) ?? [];
  return (
    <Notice tone="error">
      <span>
        Not a valid sparse tensor:{" "}
        {row && (
          <>
            in{" "}
            <button class="link" onClick={() => onRow(Number(row))}>
              row {count(Number(row))}
            </button>
            ,{" "}
          </>
        )}
        {cause}.
      </span>
    </Notice>
  );
}

export function StoredTensorView({
  address,
  feature,
}: {
  address: Address;
  feature: TensorFeature;
}): JSX.Element {
  const reader = useReader();
  const actions = useActions();
  const { key, invalid } = feature;
  const canStack = feature.sparse && !invalid && address.step === undefined;
  const choice = choiceFor(feature, actions, canStack);
  const choose = (next: TensorChoice): void => actions.choose(key, next);
  const { value, error } = useLoaded(
    () => reader.tensor(address, key, choice),
    [feature, JSON.stringify(choice)],
  );
  return (
    <>
      {invalid && <Invalid reason={invalid} onRow={(member) => choose({ member })} />}
      <div class="bar options">
        {feature.count > 1 && "member" in choice && (
          <Stepper
            label="tensor"
            value={choice.member}
            total={feature.count}
            onChange={(member) => choose({ member })}
          />
        )}
        {canStack && (
          <Toggle
            label="Stack into a batch"
            value={"stack" in choice}
            onChange={(stacks) => choose(stacks ? { stack: STACKED.usual } : { member: 0 })}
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
      <Failure error={error} />
      {value &&
        ("parts" in value ? (
          value.parts.map(({ title, tensor }) => (
            <div key={title} class="part">
              <h4>{title}</h4>
              <TensorView tensor={tensor} isPlain />
            </div>
          ))
        ) : (
          <TensorView
            tensor={value}
            bytes={<Protos version={value} load={() => reader.tensorBytes(address, key, choice)} />}
          />
        ))}
    </>
  );
}
