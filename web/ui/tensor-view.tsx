import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count, percent, shapeText, size } from "../shared/format.js";
import { type Address, FAULTS, type FeatureDetail, type TensorModel } from "../shared/model.js";
import { planeOf, usualAxis } from "../shared/plane.js";
import { Facts, Failure, Notice, Stepper, Tabs } from "./controls.js";
import { clamp, useLoaded, useReader } from "./hooks.js";
import { PlanePicture } from "./plane-picture.js";
import { ProtoTree } from "./proto-tree.js";
import { Dense, Entries, MOST_DENSE_CELLS } from "./tensor-tables.js";
import { only } from "./virtual-grid.js";

const MOST_STACKED = 4096;

function factsOf({
  sparse,
  dtype,
  shape,
  shapeInferred,
  faults,
}: TensorModel): Record<string, string> {
  const elements = Number(shape.reduce((a, b) => a * b, 1n));
  return {
    dtype,
    [shapeInferred ? "shape (inferred)" : "shape"]: shapeText(shape),
    [sparse ? "entries" : "non-zeros"]: count(faults.length),
    density: elements > 0 ? percent(faults.length / elements) : "–",
  };
}

function Protos({ protos }: TensorModel): JSX.Element {
  return (
    <>
      {!protos[0]!.stored && (
        <p class="muted">
          The file does not store these bytes. They are what serializing this tensor gives.
        </p>
      )}
      {protos.map(({ title, bytes }) => (
        <div key={title} class="proto">
          <h4>
            {title} <span class="muted">{size(bytes.length)}</span>
          </h4>
          <ProtoTree bytes={bytes} isTensor />
        </div>
      ))}
    </>
  );
}

export function TensorView({ tensor }: { tensor: TensorModel }): JSX.Element {
  const { shape, coordinates, faults } = tensor;
  const rank = shape.length;
  const indexOf = (entry: number): number[] =>
    shape.map((side, d) => clamp(coordinates[entry * rank + d] ?? 0, 0, Number(side) - 1));
  const [chosenAxis, setAxis] = useState<number>();
  const [chosen, setChosen] = useState({ tensor, position: indexOf(0), selection: only(-1) });
  const { position, selection } =
    chosen.tensor === tensor ? chosen : { position: indexOf(0), selection: only(-1) };
  const axis = chosenAxis !== undefined && chosenAxis < rank ? chosenAxis : usualAxis(tensor);
  const plane = useMemo(() => planeOf(tensor, axis, position), [tensor, axis, position.join()]);
  const outer = [...shape.keys()].filter((d) => !plane.axes.includes(d));
  const faultCounts = useMemo(
    () => faults.reduce((all, fault) => (all[fault]!++, all), [0, 0, 0, 0]),
    [faults],
  );

  const isSmall = Math.max(plane.rows, 1) * Math.max(plane.columns, 1) <= MOST_DENSE_CELLS;
  const tabs = [
    "Entries",
    ...(isSmall ? ["Dense"] : []),
    ...(tensor.protos.length > 0 ? ["Bytes"] : []),
  ];
  const [wantedTab, setTab] = useState(tensor.sparse ? "Entries" : "Dense");
  const tab = tabs.includes(wantedTab) ? wantedTab : "Entries";
  const select = (entry: number): void =>
    setChosen({ tensor, position: indexOf(entry), selection: only(entry) });
  const nextWith = (fault: number): void => {
    const next = faults.indexOf(fault, selection.cursor + 1);
    select(next < 0 ? faults.indexOf(fault) : next);
    setTab("Entries");
  };

  return (
    <div class="tensor">
      <Facts facts={factsOf(tensor)} />
      {faultCounts[0]! < faults.length && (
        <Notice tone="warning">
          <i class="swatch" /> Bad indices:
          {FAULTS.map(
            (fault, code) =>
              fault &&
              faultCounts[code]! > 0 && (
                <button
                  key={fault}
                  class="link"
                  title="Show the next one"
                  onClick={() => nextWith(code)}
                >
                  {count(faultCounts[code]!)} {fault}
                </button>
              ),
          )}
        </Notice>
      )}
      {outer.length > 0 && (
        <div class="bar">
          {outer.map((d) => (
            <Stepper
              key={d}
              label={`dimension ${d}`}
              value={position[d]!}
              total={Number(shape[d])}
              onChange={(value) =>
                setChosen({ tensor, position: position.with(d, value), selection: only(-1) })
              }
            />
          ))}
          <select
            aria-label="Dimensions to draw"
            value={axis}
            onChange={(event) => setAxis(Number(event.currentTarget.value))}
          >
            {shape.slice(1).map((_, d) => (
              <option key={d} value={d + 1}>
                draw {d} × {d + 1}
              </option>
            ))}
          </select>
          <span class="muted">{count(plane.entries.length)} in this slice</span>
        </div>
      )}
      {rank > 0 && !shape.includes(0n) && (
        <PlanePicture plane={plane} focus={selection.cursor < 0 ? undefined : selection.cursor} />
      )}
      <Tabs label="Views of the tensor" choices={tabs} value={tab} onChange={setTab} />
      {tab === "Entries" && (
        <Entries tensor={tensor} selection={selection} onSelect={({ cursor }) => select(cursor)} />
      )}
      {tab === "Dense" && <Dense plane={plane} />}
      {tab === "Bytes" && <Protos {...tensor} />}
    </div>
  );
}

/** A feature that holds one tensor or more, alone or stacked with those of the next records. */
export function StoredTensorView(props: {
  address: Address;
  feature: FeatureDetail & { type: "tensor" };
}): JSX.Element {
  const { address, feature } = props;
  const reader = useReader();
  const [wantedMember, setMember] = useState(0);
  const [wantsStack, setStacked] = useState(false);
  const stacked = wantsStack && feature.sparse;
  const [rows, setRows] = useState(8);
  const member = Math.min(wantedMember, feature.count - 1);
  const { value, error } = useLoaded(
    () =>
      stacked
        ? reader.stack(address.row, feature.key, rows)
        : reader.tensor(address, feature.key, member),
    [feature, member, stacked, rows],
  );
  return (
    <>
      <div class="bar options">
        {feature.count > 1 && !stacked && (
          <Stepper label="tensor" value={member} total={feature.count} onChange={setMember} />
        )}
        {feature.sparse && address.step === undefined && (
          <label>
            <input type="checkbox" checked={stacked} onChange={() => setStacked(!stacked)} /> Stack
            into a batch
          </label>
        )}
        {stacked && (
          <label>
            of up to
            <input
              type="number"
              class="short"
              value={rows}
              onChange={(event) =>
                setRows(clamp(Math.floor(event.currentTarget.valueAsNumber) || 1, 1, MOST_STACKED))
              }
            />
            records from here
          </label>
        )}
      </div>
      <Failure error={error} />
      {value && <TensorView tensor={value} />}
    </>
  );
}
