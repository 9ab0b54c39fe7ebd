import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { findEntries, indexOf } from "../shared/entries.js";
import { count, messageOf, percent, plural, shapeText } from "../shared/format.js";
import { FAULTS, type TensorModel } from "../shared/model.js";
import { type Axes, planeOf, usualAxes } from "../shared/plane.js";
import { Choice, Facts, Form, Notice, Stepper, Tabs } from "./controls.js";
import { clamp } from "./hooks.js";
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

/** `bytes` fills a tab of its own. With `isPlain` there is no picture. */
export function TensorView({
  tensor,
  bytes,
  isPlain,
}: {
  tensor: TensorModel;
  bytes?: JSX.Element;
  isPlain?: boolean;
}): JSX.Element {
  const { shape, faults } = tensor;
  const rank = shape.length;
  const positionOf = (entry: number): bigint[] => {
    const index = indexOf(tensor, entry);
    return shape.map((side, d) => clamp(index[d] ?? 0n, 0n, side - 1n));
  };
  const [chosenAxes, setAxes] = useState<Axes>();
  const [chosen, setChosen] = useState({ tensor, position: positionOf(0), selection: only(-1) });
  const { position, selection } =
    chosen.tensor === tensor ? chosen : { position: positionOf(0), selection: only(-1) };
  const axes = chosenAxes?.every((axis) => axis < rank) ? chosenAxes : usualAxes(tensor);
  const outer = [...shape.keys()].filter((d) => !axes.includes(d));
  const plane = useMemo(
    () => planeOf(tensor, axes, position),
    [tensor, axes.join(), outer.map((d) => position[d]).join()],
  );
  const odd = useMemo(() => oddities(tensor), [tensor]);

  const isSmall = (plane.rows || 1n) * (plane.columns || 1n) <= MOST_DENSE_CELLS;
  const tabs = ["Entries", ...(isSmall ? ["Dense"] : []), ...(bytes ? ["Bytes"] : [])];
  const [wantedTab, setTab] = useState(tensor.sparse ? "Entries" : "Dense");
  const tab = tabs.includes(wantedTab) ? wantedTab : "Entries";
  const select = (entry: number): void =>
    setChosen({ tensor, position: positionOf(entry), selection: only(entry) });
  const reveal = (entry: number): void => {
    select(entry);
    setTab("Entries");
  };
  const nextWith = (has: EntryTest, from = selection.cursor): void => {
    const next = faults.findIndex((_, entry) => entry > from && has(entry));
    reveal(next < 0 ? faults.findIndex((_, entry) => has(entry)) : next);
  };
  const nextSlice = (): void => {
    const inside = new Set(plane.entries);
    nextWith((entry) => !inside.has(entry), plane.entries.at(-1) ?? -1);
  };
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
      {rank > 0 && !shape.includes(0n) && !isPlain && (
        <PlanePicture
          plane={plane}
          focus={selection.cursor < 0 ? undefined : selection.cursor}
          onPick={reveal}
        />
      )}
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
