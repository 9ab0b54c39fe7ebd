import { invalid } from "./errors.js";

// A leading byte order mark is part of a name or value like any other character.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

const strictDecoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });
const encoder = new TextEncoder();

/** Undefined if the bytes are not UTF-8. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** Refuses half a surrogate pair, which UTF-8 cannot hold and an encoder would replace. */
export function checkText(text: string, what: string): string {
  if (/\p{Surrogate}/u.test(text))
    throw invalid(`${what} has half of a surrogate pair, which UTF-8 cannot hold`);
  return text;
}

export function encodeText(text: string, what: string): Uint8Array {
  return encoder.encode(checkText(text, what));
}

/** In pieces, since a call takes only so many arguments. */
export function toBase64(bytes: Uint8Array): string {
  const PIECE = 3 * 2 ** 12;
  let text = "";
  for (let at = 0; at < bytes.length; at += PIECE)
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE)));
  return text;
}

export const fromBase64 = (text: string): Uint8Array =>
  Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
