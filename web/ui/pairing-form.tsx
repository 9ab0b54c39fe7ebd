// Makes a sparse tensor of features whose names do not show that they belong together.

import type { Pairing } from "../inspect/index.js";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Detail } from "../shared/model.js";
import { Choice } from "./controls.js";
import { useActions } from "./hooks.js";

export function PairingForm({ lists }: Pick<Detail, "lists">): JSX.Element | null {
  const { pairing, pair } = useActions();
  const [chosen, setChosen] = useState<Pairing>(pairing ?? { values: "", indices: [] });
  const choices = (names: string[], none: string): [string, string][] => [
    ["", none],
    ...names.map((name): [string, string] => [name, name]),
  ];
  const integers = lists.filter(({ isInt64 }) => isInt64).map(({ name }) => name);
  if (!pairing && (lists.length < 2 || integers.length === 0)) return null;
  return (
    <details class="pairing">
      <summary>Pair features as a sparse tensor</summary>
      <div class="bar">
        <Choice
          label="values"
          choices={choices(
            lists.map(({ name }) => name),
            "choose…",
          )}
          value={chosen.values}
          onChange={(values) => setChosen({ ...chosen, values })}
        />
        {[...chosen.indices, ""].map((name, d) => (
          <Choice
            key={d}
            label={`indices ${d}`}
            choices={choices(integers, d === 0 ? "choose…" : "none")}
            value={name}
            onChange={(next) =>
              setChosen({
                ...chosen,
                indices: chosen.indices.toSpliced(d, 1, next).filter(Boolean),
              })
            }
          />
        ))}
        <Choice
          label="dense shape"
          choices={choices(integers, "inferred")}
          value={chosen.shape ?? ""}
          onChange={(shape) => setChosen({ ...chosen, shape: shape || undefined })}
        />
        <button
          disabled={!chosen.values || chosen.indices.length === 0}
          onClick={() => pair(chosen)}
        >
          Pair
        </button>
        {pairing && <button onClick={() => pair(undefined)}>Unpair</button>}
      </div>
    </details>
  );
}
