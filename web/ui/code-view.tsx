// Code to paste: for a tensor of the chosen record, as it is on the screen, or for all the features.

import type { TensorChoice } from "../inspect/index.js";
import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { count, plural } from "../shared/format.js";
import type { Detail, TensorFeature } from "../shared/model.js";
import { Choice, Failure, Tabs } from "./controls.js";
import { CopyButtons } from "./handing-over.js";
import { useLoaded, useReader } from "./hooks.js";
import { KeptContext, useKept } from "./kept.js";
import { choiceFor, choiceKey } from "./stored-tensor-view.js";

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
  const kept = useContext(KeptContext);
  const tensors = (detail?.features ?? []).filter(
    (one): one is TensorFeature => one.type === "tensor" && one.hasCode,
  );
  const [language = "Python", setLanguage] = useKept<keyof typeof LANGUAGES>("language");
  const touched = tensors.findLast((one) => kept.has(choiceKey(one)));
  const [subject = (touched ?? tensors[0])?.key ?? SPECS, setSubject] = useState<string>();
  const tensor = tensors.find(({ key }) => key === subject);
  const { value, error } = useLoaded(async () => {
    if (tensor) {
      const choice = choiceFor(tensor, kept.get(choiceKey(tensor)) as TensorChoice | undefined);
      const request = { address: { row: detail!.row }, key: tensor.key, choice, edits: [] };
      const code = await reader.tensorCode(request, LANGUAGES[language]);
      return {
        code,
        remark: `It rebuilds the tensor of record ${count(detail!.row)}, as the Records view shows it before any slicing.`,
      };
    }
    if (!hasSpecs) return undefined;
    const { code, records } = await reader.snippet(LANGUAGES[language]);
    return { code, remark: `The specs fit the first ${plural(records, "record")}.` };
  }, [language, tensor]);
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
        {value && <CopyButtons version={value} texts={{ Copy: () => value.code }} />}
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
