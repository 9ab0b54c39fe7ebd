// Code to paste: for a tensor of the chosen record, as it is on the screen, or for all the features.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, plural } from "../shared/format.js";
import type { Detail } from "../shared/model.js";
import { Choice, Failure, Tabs } from "./controls.js";
import { useActions, useLoaded, useReader } from "./hooks.js";
import { choiceFor, type TensorFeature } from "./stored-tensor-view.js";

const LANGUAGES = { Python: "python", JavaScript: "js" } as const;
const SPECS = "specs";

export function CodeView({
  detail,
  hasSpecs,
}: {
  detail: Detail | undefined;
  hasSpecs: boolean;
}): JSX.Element {
  const reader = useReader();
  const actions = useActions();
  const tensors = (detail?.features ?? []).filter(
    (one): one is TensorFeature => one.type === "tensor" && one.hasCode,
  );
  const [language, setLanguage] = useState<keyof typeof LANGUAGES>("Python");
  const touched = tensors.findLast(({ key }) => actions.choices.has(key));
  const [subject = (touched ?? tensors[0])?.key ?? SPECS, setSubject] = useState<string>();
  const [outcome, setOutcome] = useState("");
  const tensor = tensors.find(({ key }) => key === subject);
  const { value, error } = useLoaded(async () => {
    setOutcome("");
    if (tensor) {
      const code = await reader.tensorCode(
        detail!.row,
        tensor.key,
        choiceFor(tensor, actions),
        LANGUAGES[language],
      );
      return {
        code,
        remark: `It rebuilds the tensor of record ${count(detail!.row)}, as the Records view shows it.`,
      };
    }
    if (!hasSpecs) return undefined;
    const { code, records } = await reader.snippet(LANGUAGES[language]);
    return { code, remark: `The specs fit the first ${plural(records, "record")}.` };
  }, [language, tensor]);
  // Only secure pages have a clipboard.
  const copy = async (code: string): Promise<void> => navigator.clipboard.writeText(code);
  if (!hasSpecs && tensors.length === 0)
    return (
      <p class="empty">
        There is code for Examples and for valid tensors, and this record is neither.
      </p>
    );
  const subjects = tensors.map(({ key, name }): [string, string] => [key, `the tensor ${name}`]);
  if (hasSpecs) subjects.push([SPECS, "parsing all features"]);
  return (
    <div class="sheet">
      <div class="bar">
        <Tabs
          label="Language"
          choices={["Python", "JavaScript"]}
          value={language}
          onChange={setLanguage}
        />
        {subjects.length > 1 && (
          <Choice label="Code for" choices={subjects} value={subject} onChange={setSubject} />
        )}
        <button
          disabled={!value}
          onClick={() =>
            void copy(value!.code).then(
              () => setOutcome("Copied."),
              () => setOutcome("The browser refused. Select the code and copy it."),
            )
          }
        >
          Copy
        </button>
        <span role="status">{outcome}</span>
      </div>
      <Failure error={error} />
      {value && (
        <>
          <pre class="card" role="group" aria-label="Parsing code" tabIndex={0}>
            {value.code}
          </pre>
          <p class="muted">{value.remark}</p>
        </>
      )}
    </div>
  );
}
