// The ways to open something.

import type { Picked } from "../inspect/index.js";
import type { JSX } from "preact";
import { Form } from "./controls.js";
import { FilePicker } from "./picking.js";
import type { Source } from "./place.js";
import { addressSource, localSource, type SAMPLES } from "./sources.js";

/** A browser takes seconds to lay out more than this in a box, so it is opened at once. */
const LONGEST_SHOWN_PASTE = 100_000;

const OFFERED: [keyof typeof SAMPLES, string, string][] = [
  ["sparse", "Sparse tensors", "Each of the three ways to store one"],
  ["shapes", "Images with boxes", "Detection data with labels and masks"],
  ["weather", "A table", "Numbers, text, lists and gaps"],
  ["walks", "Sequences", "SequenceExamples, step by step"],
  ["logs", "Event logs", "Curves, images and text of two runs"],
];

export function Welcome({
  onFiles,
  onSource,
  onBuild,
}: {
  onFiles: (files: Picked[]) => void;
  onSource: (source: Source | Promise<Source>) => void;
  onBuild: () => void;
}): JSX.Element {
  const openText = (pasted: string): void => onSource(localSource({ pasted }));
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (text.length <= LONGEST_SHOWN_PASTE) return;
    event.preventDefault();
    openText(text);
  };
  return (
    <div class="welcome">
      <div class="drop">
        <h2>Look inside a TFRecord file</h2>
        <p class="muted">
          Drop files or a folder anywhere: any name, any compression, one shard or many. A table or
          a matrix is converted. They are read in this page, and nothing is uploaded.
        </p>
        <div class="bar">
          <FilePicker class="primary" label="Choose files" onPick={onFiles} />
          <FilePicker class="secondary" label="Choose a folder" isFolder onPick={onFiles} />
        </div>
        <button class="link" onClick={onBuild}>
          Or build a sparse tensor or an Example
        </button>
      </div>
      <div class="samples" role="group" aria-label="Samples">
        {OFFERED.map(([file, title, text]) => (
          <button key={file} class={`sample ${file}`} onClick={() => onSource(["sample", file])}>
            <i />
            <b>{title}</b>
            <span class="muted">{text}</span>
          </button>
        ))}
      </div>
      <Form label="Paste" onSubmit={(field) => openText(field("text"))}>
        <label>
          Paste a serialized tensor, a sparse triple or an Example
          <textarea
            name="text"
            required
            rows={3}
            onPaste={onPaste}
            spellcheck={false}
            placeholder="base64, hex, or Python's b'\x08\x01\x12…'"
          />
        </label>
        <button>Decode</button>
      </Form>
      <Form label="Address" onSubmit={(field) => onSource(addressSource(field("address").trim()))}>
        <label>
          Or fetch a URL, such as a signed bucket link
          <input
            name="address"
            type="url"
            required
            pattern="\s*[hH][tT][tT][pP][sS]?://.*"
            placeholder="https://"
          />
        </label>
        <button>Fetch</button>
      </Form>
    </div>
  );
}
