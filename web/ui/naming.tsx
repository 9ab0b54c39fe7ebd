// Choosing the message that gives the records' fields their names.

import type { Picked } from "../inspect/index.js";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../shared/format.js";
import type { Naming } from "../shared/model.js";
import { Choice, Failure } from "./controls.js";
import { type Reader, useReader } from "./hooks.js";
import { FilePicker } from "./picking.js";

type Change = Parameters<Reader["naming"]>[0];

interface NamingState {
  value?: Naming | undefined;
  error?: string | undefined;
  /** How often it has changed. */
  changes: number;
  change: (change: Change) => void;
}

export function useNaming(protos: Picked[] | undefined): NamingState {
  const reader = useReader();
  const [state, setState] = useState<Omit<NamingState, "change">>({ changes: 0 });
  const apply = async (next: Change): Promise<void> => {
    const error = await reader.naming(next).then(() => undefined, messageOf);
    const value = await reader.naming();
    setState(({ changes }) => ({ value, error, changes: changes + (next ? 1 : 0) }));
  };
  useLayoutEffect(() => void apply(protos), [protos]);
  return { ...state, change: (next) => void apply(next) };
}

/** Records that look like anything else are seldom messages, so for those it waits for a dropped `.proto`. */
export function NamingBar({
  naming,
  isUsual,
}: {
  naming: NamingState;
  isUsual: boolean;
}): JSX.Element | null {
  const { value, error, change } = naming;
  if (!value || !(isUsual || error || value.hasProtos)) return null;
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Read as"
          choices={[
            ["", "no known message"],
            ...value.choices.map((name): [string, string] => [name, name]),
          ]}
          value={value.name ?? ""}
          onChange={(name) => change({ name: name || undefined })}
        />
        <FilePicker label="Add a .proto…" onPick={change} />
        {value.name === undefined && (
          <span class="muted">
            Without a message, fields have numbers, and their types are guesses.
          </span>
        )}
      </div>
      <Failure error={error} />
    </>
  );
}
