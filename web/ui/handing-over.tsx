// Giving the user a file, or text on the clipboard.

import { toBase64 } from "#internal";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

const KEEP_MILLISECONDS = 60_000;

export function save(file: Blob, download: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

/** Only secure pages have a clipboard, so where the browser refuses, the text is shown. */
export function CopyButtons({
  texts,
  version,
}: {
  texts: Record<string, () => string>;
  version: unknown;
}): JSX.Element {
  const [outcome, setOutcome] = useState<{ version: unknown; refused?: string }>();
  const copy = async (text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ version });
    } catch {
      setOutcome({ version, refused: text });
    }
  };
  const current = outcome && outcome.version === version ? outcome : undefined;
  return (
    <>
      {Object.entries(texts).map(([label, text]) => (
        <button key={label} onClick={() => void copy(text())}>
          {label}
        </button>
      ))}
      {current && (
        <span role="status">
          {current.refused === undefined ? "Copied." : "The browser refused. Copy it from here:"}
        </span>
      )}
      {current?.refused !== undefined && (
        <textarea
          readOnly
          aria-label="Text to copy"
          value={current.refused}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </>
  );
}

const IN_PYTHON = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[ -&(-[\]-~]/.test(character) ? character : `\\x${byte.toString(16).padStart(2, "0")}`;
});

/** Several values are a line each in base64, and a list in Python. */
export function CopyBytes({ values }: { values: Uint8Array[] }): JSX.Element {
  const python = (): string => {
    const literals = values.map(
      (value) => `b'${Array.from(value, (byte) => IN_PYTHON[byte]).join("")}'`,
    );
    return literals.length > 1 ? `[${literals.join(", ")}]` : literals[0]!;
  };
  const base64 = (): string => values.map((value) => toBase64(value)).join("\n");
  return (
    <CopyButtons
      version={values[0]}
      texts={{ "Copy as base64": base64, "Copy as Python": python }}
    />
  );
}
