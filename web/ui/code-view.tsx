import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../shared/format.js";
import { Failure, Tabs } from "./controls.js";
import { useLoaded, useReader } from "./hooks.js";

const LANGUAGES = { Python: "python", JavaScript: "js" } as const;

export function CodeView(): JSX.Element {
  const reader = useReader();
  const [language, setLanguage] = useState<keyof typeof LANGUAGES>("Python");
  const [outcome, setOutcome] = useState("");
  const { value, error } = useLoaded(
    () => reader.snippet(LANGUAGES[language]).finally(() => setOutcome("")),
    [language],
  );
  // Only secure pages have a clipboard.
  const copy = async (code: string): Promise<void> => navigator.clipboard.writeText(code);
  return (
    <div class="sheet">
      <Failure error={error} />
      {value && (
        <>
          <div class="bar">
            <Tabs
              label="Language"
              choices={["Python", "JavaScript"]}
              value={language}
              onChange={setLanguage}
            />
            <button
              onClick={() =>
                void copy(value.code).then(
                  () => setOutcome("Copied."),
                  () => setOutcome("The browser refused. Select the code and copy it."),
                )
              }
            >
              Copy
            </button>
            <span role="status">{outcome}</span>
          </div>
          <pre class="card" role="group" aria-label="Parsing code" tabIndex={0}>
            {value.code}
          </pre>
          <p class="muted">The specs fit the first {plural(value.records, "record")}.</p>
        </>
      )}
    </div>
  );
}
