// A message as a tree, in which every list, text and bytes value can be opened whole.

import type { MessageValue } from "../inspect/index.js";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../shared/format.js";
import { isFields, outline } from "../shared/message.js";
import { Some } from "./controls.js";

const OPEN_SIBLINGS = 4;
const LINE = 100;

type ShowBytes = (bytes: Uint8Array) => JSX.Element;

const isPlain = (value: MessageValue): boolean => typeof value !== "object" || value === null;

function Inside({ value, showBytes }: { value: MessageValue; showBytes: ShowBytes }): JSX.Element {
  if (value instanceof Uint8Array) return showBytes(value);
  if (isPlain(value)) return <pre tabIndex={0}>{value as string}</pre>;
  const isList = Array.isArray(value);
  if (isList && value.every(isPlain)) {
    return (
      <div class="values several">
        <Some items={value} step={200}>
          {(item, i) => <bdi key={i}>{outline(item, Infinity)}</bdi>}
        </Some>
      </div>
    );
  }
  return (
    <Some items={Object.entries(value as Record<string, MessageValue>)} step={60}>
      {([name, item], i) => (
        <Field
          key={name}
          name={isList ? `[${name}]` : name}
          value={item}
          startsOpen={!isList || i < OPEN_SIBLINGS}
          showBytes={showBytes}
        />
      )}
    </Some>
  );
}

function Field(props: {
  name: string;
  value: MessageValue;
  startsOpen: boolean;
  showBytes: ShowBytes;
}): JSX.Element {
  let { value } = props;
  while (Array.isArray(value) && value.length === 1) value = value[0]!;
  const isNested = isFields(value) || (Array.isArray(value) && !value.every(isPlain));
  const [wantsOpen = props.startsOpen && isNested, setOpen] = useState<boolean>();
  const line = outline(value, LINE);
  const opens = isNested || value instanceof Uint8Array || line.includes("…");
  const open = opens && wantsOpen;
  return (
    <>
      <div class="field">
        {opens ? (
          <button class="twist" aria-expanded={open} onClick={() => setOpen(!open)}>
            {props.name}
          </button>
        ) : (
          <bdi class="name">{props.name}</bdi>
        )}{" "}
        {opens && Array.isArray(value) && (
          <span class="muted">{plural(value.length, "value")} </span>
        )}
        {!open && <bdi class={isNested ? "muted" : undefined}>{line}</bdi>}
      </div>
      {open && (
        <div class="inside">
          <Inside value={value} showBytes={props.showBytes} />
        </div>
      )}
    </>
  );
}

export function MessageTree(props: { value: MessageValue; showBytes: ShowBytes }): JSX.Element {
  return (
    <div class="tree">
      <Inside {...props} />
    </div>
  );
}
