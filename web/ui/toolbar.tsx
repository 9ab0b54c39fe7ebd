// The forms above the table. Each applies what was typed when it is submitted.

import type { JSX } from "preact";
import { count, nameOf } from "../shared/format.js";
import type { Status } from "../shared/model.js";
import { Form } from "./controls.js";
import { useActions } from "./hooks.js";

/** While the files are indexed, a record that has not been reached is waited for. */
export function GoTo({ status: { rows, indexing } }: { status: Status }): JSX.Element {
  const { show } = useActions();
  return (
    <form
      aria-label="Go to"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        const input = event.currentTarget.querySelector("input")!;
        const digits = input.value.replace(/[\s,_]/g, "");
        const isRunning = indexing === "running";
        input.setCustomValidity("");
        if (/^\d{1,15}$/.test(digits) && (isRunning || Number(digits) < rows))
          return void show(Number(digits));
        input.setCustomValidity(
          `Records are numbered from 0${isRunning ? "" : ` to ${count(rows - 1)}`}.`,
        );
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
