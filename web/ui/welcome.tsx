// The ways to open something.

import type { JSX } from "preact";
import { Form } from "./controls.js";

export type Request = (File | string)[] | { pasted: string };

const SAMPLES = [
  ["sparse", "Sparse tensors", "Each of the three ways to store one"],
  ["shapes", "Images with boxes", "Detection data with labels and masks"],
  ["weather", "A table", "Numbers, text, lists and gaps"],
  ["walks", "Sequences", "SequenceExamples, step by step"],
] as const;

export function FilePicker(props: {
  class: string;
  label: string;
  onOpen: (request: Request) => void;
}): JSX.Element {
  return (
    <label class={`button ${props.class}`}>
      {props.label}
      <input
        type="file"
        multiple
        class="unseen"
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) props.onOpen([...currentTarget.files]);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

export function Welcome({ onOpen }: { onOpen: (request: Request) => void }): JSX.Element {
  return (
    <div class="welcome">
      <div class="drop">
        <h2>Look inside a TFRecord file</h2>
        <p class="muted">
          Drop files anywhere: any name, any compression, one shard or many. They are read in this
          page, and nothing is uploaded.
        </p>
        <FilePicker class="primary" label="Choose files" onOpen={onOpen} />
      </div>
      <div class="samples" role="group" aria-label="Samples">
        {SAMPLES.map(([file, title, text]) => (
          <button
            key={file}
            class={`sample ${file}`}
            onClick={() => onOpen([new URL(`samples/${file}.tfrecord`, location.href).href])}
          >
            <i />
            <b>{title}</b>
            <span class="muted">{text}</span>
          </button>
        ))}
      </div>
      <Form label="Paste" onSubmit={(field) => onOpen({ pasted: field("text") })}>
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
      <Form label="Address" onSubmit={(field) => onOpen([field("address").trim()])}>
        <label>
          Or fetch an address, such as a signed bucket link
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
