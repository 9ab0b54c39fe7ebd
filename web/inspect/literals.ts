// The quoted strings in what a program has printed, as bytes. It takes time in the length of the text, and no stack.

export interface Literal {
  bytes: Uint8Array;
  /** The same with each character as one byte, if it has any above ASCII and all fit in one. */
  latin1: Uint8Array | undefined;
  /** Only white space parts it from the one before. */
  isAdjacent: boolean;
  /** The key of a dict that it is under. */
  key: string | undefined;
}

export interface Literals {
  literals: Literal[];
  /** The text without them. */
  around: string;
  /** The last quote is never closed. */
  isCut: boolean;
}

const BACKSLASH = 92;
const NAMED_ESCAPES = new Map(
  [..."abfnrtv\\'\""].map((c, i) => [c, "\x07\b\f\n\r\t\v\\'\"".charCodeAt(i)]),
);

/** The value of the digit with this code, or 16 if it is none. */
function digitOf(code: number | undefined): number {
  const letter = ((code ?? 0) | 0x20) - 97;
  return code! >= 48 && code! <= 57 ? code! - 48 : letter >= 0 && letter < 6 ? 10 + letter : 16;
}

/** Undoes the escapes of Python and of C, in place. */
export function unescaped(text: Uint8Array): Uint8Array {
  let size = 0;
  for (let at = 0; at < text.length;) {
    let byte = text[at++]!;
    if (byte === BACKSLASH && at < text.length) {
      const isHex = text[at] === 120 && digitOf(text[at + 1]) < 16 && digitOf(text[at + 2]) < 16;
      const named = isHex ? undefined : NAMED_ESCAPES.get(String.fromCharCode(text[at]!));
      if (isHex) {
        byte = 16 * digitOf(text[at + 1]) + digitOf(text[at + 2]);
        at += 3;
      } else if (named !== undefined) {
        byte = named;
        at++;
      } else if (digitOf(text[at]) < 8) {
        byte = 0;
        for (const end = at + 3; at < end && digitOf(text[at]) < 8;)
          byte = 8 * byte + digitOf(text[at++]);
      }
    }
    text[size++] = byte;
  }
  return text.subarray(0, size);
}

function closingQuote(text: string, open: number): number {
  for (let at = open; (at = text.indexOf(text[open]!, at + 1)) >= 0;) {
    let backslashes = 0;
    while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}

function bytesOf(body: string): Pick<Literal, "bytes" | "latin1"> {
  const utf8 = new TextEncoder().encode(body);
  const mayBeLatin1 = utf8.length > body.length && !/[^\0-\xff]/.test(body);
  return {
    bytes: unescaped(utf8),
    latin1: mayBeLatin1 ? unescaped(Uint8Array.from(body, (c) => c.charCodeAt(0))) : undefined,
  };
}

/** If any is a bytes literal of Python, only those count. */
export function literalsIn(printed: string): Literals {
  // A print has no line break inside a literal, unless a terminal or a mail has wrapped it.
  const text = printed.replace(/\r?\n/g, "");
  const found: (Literal & { isBytes: boolean })[] = [];
  const quotes = /['"]/g;
  let [around, end, isCut] = ["", 0, false];
  let key: string | undefined;
  for (let quote; !isCut && (quote = quotes.exec(text));) {
    const { index } = quote;
    const before = text.slice(Math.max(index - 2, end), index);
    const isBytes = /(^|\W)b$/.test(before) || (before.endsWith("b") && text[index + 1] === "\\");
    if (quote[0] === "'" && !isBytes && /\w$/.test(before)) continue; // An apostrophe.
    const between = text.slice(end, index);
    around += between;
    const close = closingQuote(text, index);
    isCut = close < 0;
    quotes.lastIndex = end = isCut ? text.length : close + 1;
    const body = text.slice(index + 1, close);
    if (text[end] === ":") key = body;
    else if (!isCut)
      found.push({ ...bytesOf(body), isAdjacent: /^\s*b?$/.test(between), key, isBytes });
  }
  const hasBytes = found.some(({ isBytes }) => isBytes);
  const literals = found.filter(({ isBytes }) => isBytes || !hasBytes);
  return { literals, around: around + text.slice(end), isCut };
}
