// A message's values as text.

import type { MessageValue } from "../inspect/index.js";
import { clipped, size } from "./format.js";

export const isFields = (value: MessageValue): value is Record<string, MessageValue> =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !(value instanceof Uint8Array);

/** On one line, of about so many characters at most. */
export function outline(value: MessageValue, room: number): string {
  if (value instanceof Uint8Array) return size(value.length);
  if (typeof value === "string") return JSON.stringify(clipped(value, room));
  if (typeof value !== "object" || value === null) return String(value);
  const isList = Array.isArray(value);
  let text = "";
  for (const [name, item] of isList ? value.entries() : Object.entries(value)) {
    if (text.length >= room) return `${text} …`;

    const inner = outline(item, room - text.length - 4);
    text +=
      (text && (isList ? ", " : "  ")) +
      (isList ? "" : `${name}: `) +
      (isFields(item) ? `{ ${inner} }` : inner);
  }
  return text;
}
