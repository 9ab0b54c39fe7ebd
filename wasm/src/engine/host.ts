import { platform } from "../base/platform.js";
import { decodeText } from "../base/text.js";
import { bytesOf } from "../base/types/dtype.js";
import type { CoreArray } from "./array.js";
import { FIRST_BUFFER_WORD, type Packed, unpack, WORDS_OF_AN_ARRAY } from "./packed.js";
import type { ReusedMemory } from "./reused-memory.js";

const padded = (size: number): number => Math.ceil(size / 8) * 8;

/**
 * The functions that the module calls to move data in and out of its memory.
 * wasm/bindings/boundary.cc is the other half.
 */
export class Host {
  private memory: ReusedMemory | undefined;

  constructor(private readonly heap: () => Uint8Array) {}

  /** What `take` copies out of the module goes into `memory`, if there is one. */
  takeInto<T>(memory: ReusedMemory | undefined, take: () => T): T {
    (this.memory = memory)?.beginBatch();
    try {
      return take();
    } finally {
      this.memory = undefined;
    }
  }

  text(address: number, size: number): string {
    return decodeText(this.heap().subarray(address, address + size));
  }

  write(view: ArrayBufferView, address: number): void {
    this.heap().set(bytesOf(view), address);
  }

  /** False if `bytes` is too short. */
  copy(bytes: Uint8Array, begin: number, size: number, address: number): boolean {
    if (begin + size > bytes.length) return false;
    this.heap().set(bytes.subarray(begin, begin + size), address);
    return true;
  }

  /** Writes the offsets of the strings, and returns their total size. */
  measure(strings: Uint8Array[], address: number): number {
    const offsets = new Int32Array(this.heap().buffer, address, strings.length + 1);
    let size = (offsets[0] = 0);
    for (let i = 0; i < strings.length; i++) offsets[i + 1] = size += strings[i]!.length;
    return size;
  }

  gather(strings: Uint8Array[], address: number): void {
    const heap = this.heap();
    for (const string of strings) {
      heap.set(string, address);
      address += string.length;
    }
  }

  pack(...tables: Parameters<Host["copyOut"]>): Packed {
    const packed = this.copyOut(...tables);
    return { ...packed, words: packed.words.slice() };
  }

  /** Copies out trees of arrays, with one allocation for all their buffers. The words stay in the module. */
  private copyOut(
    wordsAddress: number,
    wordsSize: number,
    namesAddress: number,
    namesSize: number,
  ): Packed {
    const heap = this.heap();
    const words = new Uint32Array(heap.buffer, wordsAddress, wordsSize / 4);
    let total = 0;
    for (let at = 0; at < words.length; at += WORDS_OF_AN_ARRAY)
      for (let i = FIRST_BUFFER_WORD; i < WORDS_OF_AN_ARRAY; i += 2)
        total += padded(words[at + i + 1]!);
    const bytes = new Uint8Array((this.memory ?? platform).allocate(total), 0, total);
    let written = 0;
    for (let at = 0; at < words.length; at += WORDS_OF_AN_ARRAY) {
      for (let i = at + FIRST_BUFFER_WORD; i < at + WORDS_OF_AN_ARRAY; i += 2) {
        const address = words[i]!;
        const size = words[i + 1]!;
        words[i] = written;
        if (size > 0) bytes.set(heap.subarray(address, address + size), written);
        for (written += size; written % 8 !== 0;) bytes[written++] = 0;
      }
    }
    const table = new Uint32Array(heap.buffer, namesAddress, namesSize / 4); // Address, size, address...
    const names: string[] = [];
    for (let i = 0; i < table.length; i += 2) names.push(this.text(table[i]!, table[i + 1]!));
    return { bytes, words, names };
  }

  arrays(...tables: Parameters<Host["copyOut"]>): CoreArray[] {
    return unpack(this.copyOut(...tables));
  }
}
