// The forms above the table. Each applies what was typed when it is submitted.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, isListKey, nameOf } from "../shared/format.js";
import { type Filter, OPERATORS } from "../shared/model.js";
import { Form } from "./controls.js";

export function GoTo({ rows, onGo }: { rows: number; onGo: (row: number) => void }): JSX.Element {
  return (
    <form
      aria-label="Go to"
      onSubmit={(event) => {
        event.preventDefault();
        const input = event.currentTarget.querySelector("input")!;
        const digits = input.value.replace(/[\s,_]/g, "");
        if (/^\d+$/.test(digits) && Number(digits) < rows) return onGo(Number(digits));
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

export function FilterForm(props: {
  keys: string[];
  onFilter: (filter: Filter) => void;
}): JSX.Element {
  const [operator, setOperator] = useState<Filter["operator"]>("=");
  return (
    <Form
      label="Filter"
      class="joined"
      onSubmit={(field) => props.onFilter({ key: field("key"), operator, value: field("value") })}
    >
      <select name="key" aria-label="Feature to filter by" required>
        {props.keys.map((key) => (
          <option key={key} value={key}>
            {nameOf(key)}
            {isListKey(key) && " (list)"}
          </option>
        ))}
      </select>
      <select
        aria-label="Comparison"
        value={operator}
        onChange={(event) => setOperator(event.currentTarget.value as Filter["operator"])}
      >
        {OPERATORS.map((one) => (
          <option key={one}>{one}</option>
        ))}
      </select>
      <input
        name="value"
        aria-label="Value to compare with"
        placeholder="value"
        disabled={operator === "is missing"}
      />
      <button>Filter</button>
    </Form>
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
