// The one box for an expression. It completes names, and points at a mistake.

import { completions, mistakeIn, nameText } from "../inspect/index.js";
import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "./hooks.js";

const MOST_OFFERED = 12;

function Mistake({ text, at, reason }: { text: string; at: number; reason: string }): JSX.Element {
  const [, word, rest] = /^(\S*)(.*)/s.exec(text.slice(at))!;
  return (
    <div class="popup mistake" role="alert">
      <code>
        {text.slice(0, at)}
        <mark>{word || " "}</mark>
        {rest}
      </code>
      <bdi>{reason}</bdi>
    </div>
  );
}

export function FilterBox(props: {
  where: string;
  names: string[];
  onFilter: (where: string) => void;
}): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(props.where);
  // Undefined while nothing is offered.
  const [caret, setCaret] = useState<number>();
  const [active, setActive] = useState(-1);
  const [mistake, setMistake] = useState<ReturnType<typeof mistakeIn>>();
  const change = (next: string, at?: number): void => {
    setText(next);
    setCaret(at);
    setActive(-1);
    setMistake(undefined);
  };
  useLayoutEffect(() => change(props.where), [props.where]);

  const { begin, names } =
    caret === undefined ? { begin: 0, names: [] } : completions(text, caret, props.names);
  const offered = names.slice(0, MOST_OFFERED);
  const accept = (name: string): void => {
    const before = text.slice(0, begin) + nameText(name);
    change((input.current!.value = before + text.slice(caret)));
    input.current!.setSelectionRange(before.length, before.length);
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    const found = mistakeIn(text);
    change(text);
    setMistake(found);
    if (found) input.current!.setSelectionRange(found.at, found.at);
    else props.onFilter(text.trim());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const chosen = offered[key === "Tab" && begin < caret! ? Math.max(active, 0) : active];
    if (key === "Escape") change(text);
    else if (key === "ArrowDown" && caret === undefined) change(text, input.current!.selectionEnd!);
    else if (key === "ArrowDown" || key === "ArrowUp")
      setActive(clamp(active + (key === "ArrowDown" ? 1 : -1), -1, offered.length - 1));
    else if ((key === "Enter" || key === "Tab") && chosen !== undefined) accept(chosen);
    else return;
    event.preventDefault();
  };
  return (
    <form class="joined filter" aria-label="Filter" onSubmit={onSubmit}>
      <input
        ref={input}
        class="code"
        role="combobox"
        aria-label="Filter expression"
        aria-expanded={offered.length > 0}
        aria-controls={id}
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        aria-invalid={mistake !== undefined}
        placeholder="Filter, as in label = 3 and len(tokens) > 8; or click a value"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => change(currentTarget.value, currentTarget.selectionEnd!)}
        onClick={({ currentTarget }) => change(text, currentTarget.selectionEnd!)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
      />
      <ul id={id} class="popup" role="listbox" aria-label="Names" hidden={offered.length === 0}>
        {offered.map((name, i) => (
          <li
            key={name}
            id={`${id}-${i}`}
            role="option"
            aria-selected={i === active}
            onMouseDown={(event) => {
              event.preventDefault();
              accept(name);
            }}
          >
            <bdi>{name}</bdi>
          </li>
        ))}
        {names.length > offered.length && (
          <li role="option" aria-disabled class="muted">
            and {names.length - offered.length} more
          </li>
        )}
      </ul>
      {mistake && <Mistake text={text} {...mistake} />}
      <button>Filter</button>
    </form>
  );
}
