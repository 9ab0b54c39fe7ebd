// Why something did not open, with the way on if there is one.

import type { Request } from "../inspect/index.js";
import type { JSX } from "preact";
import { messageOf } from "../shared/format.js";
import { Form, Notice } from "./controls.js";

export interface OpenFailure {
  error: unknown;
  request?: Request | undefined;
  /** Tries again, and searches files that do not begin with a record. */
  salvage?: () => void;
}

function advised(error: unknown, request: Request | undefined): string {
  const isRemote = request && "files" in request && typeof request.files[0]?.source === "string";
  const text = messageOf(error);
  return isRemote && text.endsWith("several tries") && !text.includes("server answered")
    ? `${text}. Is the server there, and does it allow this page (CORS)?`
    : text;
}

export function OpenFailureNotice(props: {
  failure: OpenFailure;
  onRequest: (request: Request) => void;
  onClose: () => void;
}): JSX.Element {
  const { error, request, salvage } = props.failure;
  const text = advised(error, request);
  const files = request && "files" in request ? request : undefined;
  return (
    <Notice tone="error" onClose={props.onClose}>
      <bdi>{text}</bdi>
      {salvage && /beginning is damaged|a tar archive/.test(text) && (
        <button onClick={salvage}>Search for records anyway</button>
      )}
      {files && (files.flags !== undefined || /(^|\s)--[a-z]/.test(text)) && (
        <Form
          label="Import"
          class="joined flags"
          onSubmit={(field) => props.onRequest({ ...files, flags: field("flags") })}
        >
          <input
            name="flags"
            class="code"
            aria-label="Options for the table"
            placeholder="Options, as in --cast at=float"
            spellcheck={false}
            defaultValue={files.flags}
          />
          <button>Try again</button>
        </Form>
      )}
    </Notice>
  );
}
