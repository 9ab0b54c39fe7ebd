// Slicing and mending the tensor on the screen, and taking the result away. The file is never changed.

import { TENSOR_FORMATS, type TensorFormat } from "../inspect/index.js";
import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { messageOf } from "../shared/format.js";
import { FAULTS, REORDER, type TensorModel, type TensorRequest } from "../shared/model.js";
import { Failure } from "./controls.js";
import { save } from "./handing-over.js";
import { ActionsContext, useReader } from "./hooks.js";

const OUT_OF_ORDER = FAULTS.indexOf("out of order");

/** For a button that goes away when it is pressed. */
export const keepFocus = ({ currentTarget }: { currentTarget: Element }): void =>
  currentTarget.closest(".feature")?.querySelector<HTMLElement>(".tools button")?.focus();

export function TensorTools(props: {
  name: string;
  tensor: TensorModel;
  request: TensorRequest;
  onEdits: (edits: string[]) => void;
}): JSX.Element {
  const { tensor, request, onEdits } = props;
  const { edits } = request;
  const reader = useReader();
  const actions = useContext(ActionsContext);
  const [range, setRange] = useState("");
  const [failure, setFailure] = useState<{ tensor: TensorModel; text: string }>();
  const attempt = (action: () => Promise<unknown>): void => {
    setFailure(undefined);
    action().catch((error) => setFailure({ tensor, text: messageOf(error) }));
  };
  // A range that is refused stays in its box.
  const takeRange = async (): Promise<void> => {
    const next = [...edits, range.trim().replace(/^\[(.*)\]$/s, "$1")];
    await reader.checkTensor({ ...request, edits: next });
    setRange("");
    onEdits(next);
  };
  const download = async (format: TensorFormat): Promise<void> =>
    save(
      await reader.tensorFile(request, format),
      `${props.name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}.${TENSOR_FORMATS[format]}`,
    );
  const isMatrix = tensor.shape.length === 2 && !/string|variant/.test(tensor.dtype);
  const formats: TensorFormat[] = isMatrix ? ["TFRecord", ".npz", ".mtx"] : ["TFRecord"];
  return (
    <>
      <div class="bar tools">
        {tensor.shape.length > 0 && (
          <form
            class="joined range"
            aria-label="Slice"
            onSubmit={(event) => {
              event.preventDefault();
              if (range.trim() !== "") attempt(takeRange);
            }}
          >
            <input
              class="code"
              aria-label="Range to take"
              placeholder="2:5, 10:20"
              title="Or drag over the picture; with Shift if it is zoomed"
              spellcheck={false}
              value={range}
              onInput={(event) => setRange(event.currentTarget.value)}
            />
            <button>Slice</button>
          </form>
        )}
        {tensor.faults.includes(OUT_OF_ORDER) && (
          <button onClick={(event) => (keepFocus(event), onEdits([...edits, REORDER]))}>
            Reorder
          </button>
        )}
        <div class="joined" role="group" aria-label="Save the tensor">
          {formats.map((format, i) => (
            <button
              key={format}
              aria-label={`Save as ${format}`}
              onClick={() => attempt(() => download(format))}
            >
              {i === 0 && "Save as "}
              {format}
            </button>
          ))}
        </div>
        {actions && (
          <button
            aria-label="Edit the tensor"
            onClick={() => attempt(async () => actions.build(await reader.tensorDraft(request)))}
          >
            Edit
          </button>
        )}
      </div>
      <Failure error={failure?.tensor === tensor ? failure.text : undefined} />
    </>
  );
}
