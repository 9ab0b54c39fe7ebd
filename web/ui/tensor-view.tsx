import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { findEntries, indexOf } from "../shared/entries.js";
import { count, messageOf, percent, plural, shapeText } from "../shared/format.js";
import { FAULTS, type TensorModel } from "../shared/model.js";
import { type Axes, planeOf, usualAxes } from "../shared/plane.js";
import { Choice, Facts, Form, Notice, Stepper, Tabs } from "./controls.js";
import { clamp } from "./hooks.js";
import { useKept } from "./kept.js";
import { PlanePicture } from "./plane-picture.js";
import { Dense, Entries, MOST_DENSE_CELLS } from "./tensor-tables.js";
import { only } from "./virtual-grid.js";

const FEW_ENTRIES = 8;

type EntryTest = (entry: number) => boolean;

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

/** The kinds of entry that need a look, and that it has. */
function oddities({
  faults,
  numbers,
}: TensorModel): { name: string; total: number; has: EntryTest }[] {
  return [
    ...FAULTS.slice(1).map((name, i) => ({
      name: name!,
      has: (entry: number) => faults[entry] === i + 1,
    })),
    { name: "NaN", has: (entry: number) => Number.isNaN(numbers[entry]) },
    { name: "infinite", has: (entry: number) => Math.abs(numbers[entry]!) === Infinity },
  ]
    .map(({ name, has }) => ({
      name,
      has,
      total: faults.reduce((sum, _, entry) => sum + Number(has(entry)), 0),
    }))
    .filter(({ total }) => total > 0);
}

function FindForm({
  tensor,
  cursor,
  onFind,
}: {
  tensor: TensorModel;
  cursor: number;
  onFind: (entry: number) => void;
}): JSX.Element {
  const [outcome, setOutcome] = useState({ tensor, text: "" });
  const find = (query: string): string => {
    try {
      const found = findEntries(tensor, query);
      if (found.length === 0) return "No entry matches.";
      const at = Math.max(
        found.findIndex((entry) => entry > cursor),
        0,
      );
      onFind(found[at]!);
      return `${count(at + 1)} of ${plural(found.length, "match", "matches")}`;
    } catch (error) {
      return messageOf(error);
    }
  };
  return (
    <Form
      label="Find"
      class="bar find"
      onSubmit={(field) => setOutcome({ tensor, text: find(field("query")) })}
    >
      <input
        name="query"
        class="code"
        aria-label="Find an entry"
        placeholder="Find: 3, 5  or  :, 5  or  = 1.5  or  #12"
        spellcheck={false}
      />
      <output class="muted">{outcome.tensor === tensor && outcome.text}</output>
    </Form>
  );
}

/** The first entry of the next slice that has any, in row-major order of the other axes; after the last, of the first. */
function entryOfNextSlice(tensor: TensorModel, outer: number[], position: bigint[]): number {
  const { indices, faults, shape } = tensor;
  const compare = (entry: number, other: (d: number) => bigint): number => {
    const d = outer.find((axis) => indices[entry * shape.length + axis] !== other(axis));
    return d === undefined ? 0 : Number(indices[entry * shape.length + d]! - other(d));
  };
  const isBefore = (entry: number, best: number): boolean =>
    best < 0 || compare(entry, (d) => indices[best * shape.length + d]!) < 0;
  let [next, first] = [-1, -1];
  for (let entry = 0; entry < faults.length; entry++) {
    if (FAULTS[faults[entry]!] === "out of range") continue;
    if (isBefore(entry, first)) first = entry;
    if (compare(entry, (d) => position[d]!) > 0 && isBefore(entry, next)) next = entry;
  }
  return next < 0 ? first : next;
}

interface Props {
  /** Its axes and its tab are kept under this. */
  name: string;
  tensor: TensorModel;
  opensAtFault?: boolean;
  /** One part of an invalid sparse tensor, which has no picture. */
  isPart?: boolean;
  /** Takes a range that was dragged over. */
  onRange?: (range: string) => void;
  tools?: JSX.Element;
  /** Fills a tab of its own. */
  bytes?: JSX.Element | undefined;
}

export function TensorView({
  name,
  tensor,
  opensAtFault,
  isPart,
  onRange,
  tools,
  bytes,
}: Props): JSX.Element {
  const { shape, faults } = tensor;
  const rank = shape.length;
  const positionOf = (entry: number): bigint[] => {
    const index = indexOf(tensor, entry);
    return shape.map((side, d) => clamp(index[d] ?? 0n, 0n, side - 1n));
  };
  const [chosenAxes, setAxes] = useKept<Axes>(`axes ${name}`);
  const atFirst = useMemo(() => {
    const entry = opensAtFault ? faults.findIndex(Boolean) : -1;
    return { tensor, position: positionOf(Math.max(entry, 0)), selection: only(entry) };
  }, [tensor]);
  const [chosen, setChosen] = useState(atFirst);
  const { position, selection } = chosen.tensor === tensor ? chosen : atFirst;
  const axes = chosenAxes?.every((axis) => axis < rank) ? chosenAxes : usualAxes(tensor);
  const outer = [...shape.keys()].filter((d) => !axes.includes(d));
  const plane = useMemo(
    () => planeOf(tensor, axes, position),
    [tensor, axes.join(), outer.map((d) => position[d]).join()],
  );
  const odd = useMemo(() => oddities(tensor), [tensor]);

  const isSmall = (plane.rows || 1n) * (plane.columns || 1n) <= MOST_DENSE_CELLS;
  const tabs = ["Entries", ...(isSmall ? ["Dense"] : []), ...(bytes ? ["Bytes"] : [])];
  const [wantedTab = tensor.sparse ? "Entries" : "Dense", setTab] = useKept<string>(`tab ${name}`);
  const tab = tabs.includes(wantedTab) ? wantedTab : "Entries";
  const select = (entry: number): void =>
    setChosen({ tensor, position: positionOf(entry), selection: only(entry) });
  const reveal = (entry: number): void => {
    select(entry);
    setTab("Entries");
  };
  const nextWith = (has: EntryTest): void => {
    const next = faults.findIndex((_, entry) => entry > selection.cursor && has(entry));
    reveal(next < 0 ? faults.findIndex((_, entry) => has(entry)) : next);
  };
  const nextSlice = (): void => {
    const entry = entryOfNextSlice(tensor, outer, position);
    if (entry >= 0) reveal(entry);
  };
  // An index that is out of range would vanish from a slice, so the library takes none.
  const canSlice = !odd.some((one) => one.name === "out of range");
  const takeRange = (spans: [bigint, bigint][]): void =>
    onRange!(shape.map((_, d) => spans[axes.indexOf(d)]?.join(":") ?? ":").join(", "));
  const axisChoice = (side: 0 | 1): JSX.Element => (
    <Choice
      label={side === 0 ? "rows" : "columns"}
      choices={shape.map((_, d) => [String(d), `axis ${d}`])}
      value={String(axes[side])}
      onChange={(next) =>
        setAxes(
          Number(next) === axes[1 - side]
            ? [axes[1], axes[0]]
            : (axes.with(side, Number(next)) as Axes),
        )
      }
    />
  );

  return (
    <div class="tensor">
      <Facts facts={factsOf(tensor)} />
      {odd.length > 0 && (
        <Notice tone="warning">
          {odd.map(({ name, total, has }) => (
            <button key={name} class="link" title="Show the next one" onClick={() => nextWith(has)}>
              {name !== "infinite" && <i class={name === "NaN" ? "swatch nan" : "swatch"} />}
              {count(total)} {name}
            </button>
          ))}
        </Notice>
      )}
      {outer.length > 0 && (
        <div class="bar">
          {axisChoice(0)}
          {axisChoice(1)}
          {outer.map((d) => (
            <Stepper
              key={d}
              label={`axis ${d}`}
              value={position[d]!}
              total={shape[d]!}
              onChange={(value) =>
                setChosen({ tensor, position: position.with(d, value), selection: only(-1) })
              }
            />
          ))}
          <span class="muted">{count(plane.entries.length)} in this slice</span>
          {tensor.sparse && plane.entries.length < faults.length && (
            <button class="link" onClick={nextSlice}>
              Next slice with entries
            </button>
          )}
        </div>
      )}
      {rank > 0 && !shape.includes(0n) && !isPart && (
        <PlanePicture
          plane={plane}
          focus={selection.cursor < 0 ? undefined : selection.cursor}
          onPick={reveal}
          onRange={canSlice && onRange ? takeRange : undefined}
        />
      )}
      {tools}
      <div class="bar">
        <Tabs label="Views of the tensor" choices={tabs} value={tab} onChange={setTab} />
        {faults.length > FEW_ENTRIES && (
          <FindForm tensor={tensor} cursor={selection.cursor} onFind={reveal} />
        )}
      </div>
      {tab === "Entries" && (
        <Entries tensor={tensor} selection={selection} onSelect={({ cursor }) => select(cursor)} />
      )}
      {tab === "Dense" && <Dense plane={plane} />}
      {tab === "Bytes" && bytes}
    </div>
  );
}
