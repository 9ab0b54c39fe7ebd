// The ways to open something.

import type { Picked } from "../inspect/index.js";
import type { JSX } from "preact";
import { Form } from "./controls.js";
import { FilePicker } from "./picking.js";
import type { Source } from "./place.js";
import { addressSource, localSource, type SAMPLES } from "./sources.js";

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
}: {
  onFiles: (files: Picked[]) => void;
  onSource: (source: Source) => void;
}): JSX.Element {
  return (
    <div class="welcome">
      <div class="drop">
        <h2>Look inside a TFRecord file</h2>
        <p class="muted">
          Drop files or a folder anywhere: any name, any compression, one shard or many. They are
          read in this page, and nothing is uploaded.
        </p>
        <div class="bar">
          <FilePicker class="primary" label="Choose files" onPick={onFiles} />
          <FilePicker class="secondary" label="Choose a folder" isFolder onPick={onFiles} />
        </div>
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
      <Form label="Paste" onSubmit={(field) => onSource(localSource({ pasted: field("text") }))}>
        <label>
          Paste a serialized tensor, a sparse triple or an Example
          <textarea
            name="text"
            required
            rows={3}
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
