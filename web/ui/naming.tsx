// Choosing the message that gives the records' fields their names.

import type { Picked } from "../inspect/index.js";
import type { JSX } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../shared/format.js";
import type { Naming } from "../shared/model.js";
import { Choice, Failure } from "./controls.js";
import { type Reader, useReader } from "./hooks.js";
import { KeptContext } from "./kept.js";
import { FilePicker } from "./picking.js";

type Change = Parameters<Reader["naming"]>[0];

interface NamingState {
  value?: Naming | undefined;
  error?: string | undefined;
  /** How often it has changed. */
  changes: number;
  change: (change: Change) => void;
}

/** `dropped` are the `.proto` files that were last dropped. The changes are kept, and made again in a new worker. */
export function useNaming(dropped: Picked[] | undefined): NamingState {
  const kept = useContext(KeptContext);
  const made = (kept.get("naming") ?? kept.set("naming", []).get("naming")) as Change[];
  const reader = useReader();
  const [state, setState] = useState<Omit<NamingState, "change">>({ changes: 0 });
  const apply = async (changes: Change[]): Promise<void> => {
    let error: string | undefined;
    for (const one of changes) error = await reader.naming(one).then(() => undefined, messageOf);
    const value = await reader.naming();
    setState((before) => ({ value, error, changes: before.changes + changes.length }));
  };
  const change = (next: Change): void => {
    made.push(next);
    void apply([next]);
  };
  useLayoutEffect(() => void apply([...made]), []);
  useLayoutEffect(() => dropped && change(dropped), [dropped]);
  return { ...state, change };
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
