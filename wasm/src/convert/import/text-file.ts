// A text file as blocks of UTF-8, whatever its encoding and compression. A place in it is an offset
// in that UTF-8, whose line is counted only if a message needs it.

import { chunksOf, FrameDecoder, invalid, platform } from "#internal";
import { isGzipName, isZstdName } from "../formats.js";
import { badInput, type File } from "./common.js";

const [LINE_FEED, RETURN] = [10, 13];
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

export interface Block {
  text: Buffer;
  isLast: boolean;
  /** How much of the stored file has been read. */
  bytesRead: number;
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch {
    throw invalid(`there is no encoding named ${encoding}`);
  }
}

/** After the last line feed if there is one, and else before the last character, which may be cut. */
function placeToCut(text: Buffer): number {
  let cut = text.lastIndexOf(LINE_FEED) + 1;
  if (cut > 0) return cut;
  for (cut = text.length - 1; cut > text.length - 4 && (text[cut]! & 0xc0) === 0x80;) cut--;
  return cut;
}

async function* decoded(
  codec: "gzip" | "zstd",
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const decoder = new FrameDecoder(codec);
  try {
    for await (const chunk of chunks) yield* decoder.decode(chunk, false);
    yield* decoder.decode(new Uint8Array(0), true);
  } finally {
    decoder.delete();
  }
}

function decompressed(name: string, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  if (isGzipName(name)) return decoded("gzip", chunks);
  return isZstdName(name) ? decoded("zstd", chunks) : chunks;
}

export class TextFile {
  readonly name;

  constructor(
    readonly file: File,
    private readonly encoding = "utf-8",
  ) {
    this.name = file.name;
  }

  /** From `begin` on. Each has about `size` bytes, and if it can it ends with a line. */
  async *blocks(size: number, begin = 0): AsyncGenerator<Block> {
    const { name, input, retry } = this.file;
    const decoder = decoderFor(this.encoding);
    const notText = (): Error =>
      badInput(
        name,
        undefined,
        `it is not ${this.encoding} text; name its --encoding, such as windows-1252 or utf-16`,
      );
    const decode = (chunk?: Uint8Array): Uint8Array => {
      if (decoder.encoding === "utf-8") return chunk ?? new Uint8Array(0);
      try {
        return Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
      } catch {
        throw notText();
      }
    };
    let bytesRead = 0;
    async function* stored(): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunksOf(input, retry)) {
        bytesRead += chunk.length;
        yield chunk;
      }
    }

    let pieces: Uint8Array[] = [];
    let [held, skipped]: [number, number | undefined] = [0, undefined];
    const take = (isLast: boolean): Block => {
      const all =
        pieces.length === 1
          ? Buffer.from(pieces[0]!.buffer, pieces[0]!.byteOffset, held)
          : Buffer.concat(pieces);
      const end = isLast ? held : placeToCut(all);
      if (!platform.isUtf8(all.subarray(0, end))) throw notText();
      pieces = end < held ? [all.subarray(end)] : [];
      held -= end;
      skipped ??= all.subarray(0, 3).equals(BYTE_ORDER_MARK) ? -3 : 0;
      const start = Math.min(begin - skipped, end);
      skipped += start;
      return { text: all.subarray(start, end), isLast, bytesRead };
    };
    try {
      for await (const chunk of decompressed(name, stored())) {
        const text = decode(chunk);
        for (let at = 0; at < text.length; at += size) {
          const piece = text.subarray(at, at + size);
          pieces.push(piece);
          if ((held += piece.length) >= Math.max(size, 4)) yield take(false);
        }
      }
    } catch (error) {
      retry.signal?.throwIfAborted();
      throw badInput(name, undefined, error);
    }
    const rest = decode();
    pieces.push(rest);
    held += rest.length;
    yield take(true);
  }

  /** Calls `visit` with the offset at which each line after the first begins, until it returns true. */
  async forEachLine(visit: (offset: number) => boolean): Promise<void> {
    let [offset, isAfterReturn] = [0, false];
    for await (const { text } of this.blocks(2 ** 18)) {
      const hasReturns = isAfterReturn || text.includes(RETURN);
      for (let at = 0; at < text.length; at++) {
        if (!hasReturns && (at = text.indexOf(LINE_FEED, at)) < 0) break;
        if (isAfterReturn && text[at] !== LINE_FEED && visit(offset + at)) return;
        isAfterReturn = text[at] === RETURN;
        if (text[at] === LINE_FEED && visit(offset + at + 1)) return;
      }
      offset += text.length;
    }
  }

  /** The line, from 1, that each offset is in. */
  async linesAt(offsets: readonly number[]): Promise<Map<number, number>> {
    const left = [...offsets].sort((a, b) => b - a);
    const lines = new Map<number, number>();
    if (left.length === 0) return lines;
    let line = 1;
    await this.forEachLine((next) => {
      while (left.length > 0 && left.at(-1)! < next) lines.set(left.pop()!, line);
      line++;
      return left.length === 0;
    });
    for (const offset of left) lines.set(offset, line);
    return lines;
  }

  async faultAt(offset: number, cause: unknown): Promise<Error> {
    return badInput(this.name, `line ${(await this.linesAt([offset])).get(offset)}`, cause);
  }
}
