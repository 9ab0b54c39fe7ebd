// The forms above the table. Each applies what was typed when it is submitted.

import type { JSX } from "preact";
import { count, nameOf } from "../shared/format.js";
import { Form } from "./controls.js";
import { useActions } from "./hooks.js";

export function GoTo({ rows }: { rows: number }): JSX.Element {
  const { show } = useActions();
  return (
    <form
      aria-label="Go to"
      onSubmit={(event) => {
        event.preventDefault();
        const input = event.currentTarget.querySelector("input")!;
        const digits = input.value.replace(/[\s,_]/g, "");
        if (/^\d+$/.test(digits) && Number(digits) < rows) return void show(Number(digits));
        input.setCustomValidity(`Records are numbered from 0 to ${count(rows - 1)}.`);
        input.reportValidity();
      }}
    >
      <input
        class="goto"
        aria-label="Go to record"
        placeholder="Go to record"
        inputMode="numeric"
        onInput={(event) => event.currentTarget.setCustomValidity("")}
      />
    </form>
  );
}

export function QueryForm({
  keys,
  onQuery,
}: {
  keys: string[];
  onQuery: (key: string) => void;
}): JSX.Element {
  const example = `0:10, ${JSON.stringify(nameOf(keys.at(-1) ?? "fname"))}, :8`;
  return (
    <Form label="Query" class="joined query" onSubmit={(field) => onQuery(field("key").trim())}>
      <input
        name="key"
        class="code"
        aria-label="Structured key"
        placeholder={example}
        spellcheck={false}
      />
      <button>Query</button>
    </Form>
  );
}
