// The structs of Arrow's C data interface, as parquet-wasm has them in its own 32-bit memory.

import type { ArrowType, ArrowValues, Pairs } from "#internal";

const SCHEMA = { format: 0, name: 4, metadata: 8, childCount: 24, children: 32, dictionary: 36 };
const ARRAY = {
  length: 0,
  nulls: 8,
  offset: 16,
  bufferCount: 24,
  childCount: 32,
  buffers: 40,
  children: 44,
};

/** Good until the library is next called. */
export class ForeignStructs {
  private readonly view;

  constructor(private readonly memory: ArrayBuffer) {
    this.view = new DataView(memory);
  }

  /** A dictionary counts as the type of its values. */
  typeAt(at: number): ArrowType {
    const dictionary = this.word(at + SCHEMA.dictionary);
    if (dictionary) return this.typeAt(dictionary);
    return {
      format: this.cString(this.word(at + SCHEMA.format)),
      name: this.cString(this.word(at + SCHEMA.name)),
      metadata: this.pairsAt(this.word(at + SCHEMA.metadata)),
      children: this.pointers(at + SCHEMA.children, at + SCHEMA.childCount).map((child) =>
        this.typeAt(child),
      ),
    };
  }

  /** It must have no dictionary. */
  valuesAt(at: number): ArrowValues {
    // The interface does not say where a buffer ends.
    const buffers = this.pointers(at + ARRAY.buffers, at + ARRAY.bufferCount).map((address) =>
      address ? new Uint8Array(this.memory, address) : undefined,
    );
    if (this.count(at + ARRAY.nulls) === 0) buffers[0] = undefined;
    return {
      length: this.count(at + ARRAY.length),
      offset: this.count(at + ARRAY.offset),
      buffers,
      children: this.pointers(at + ARRAY.children, at + ARRAY.childCount).map((child) =>
        this.valuesAt(child),
      ),
    };
  }

  private word(at: number): number {
    return this.view.getUint32(at, true);
  }

  private count(at: number): number {
    return Number(this.view.getBigInt64(at, true));
  }

  private pointers(listAt: number, countAt: number): number[] {
    const length = this.count(countAt);
    return length > 0 ? [...new Uint32Array(this.memory, this.word(listAt), length)] : [];
  }

  private cString(at: number): string {
    const bytes = Buffer.from(this.memory, at);
    return at ? bytes.toString("utf8", 0, bytes.indexOf(0)) : "";
  }

  private pairsAt(at: number): Pairs {
    const text = (): string => {
      const bytes = Buffer.from(this.memory, at + 8, this.word(at + 4));
      at += 4 + bytes.length;
      return bytes.toString();
    };
    return Array.from({ length: at && this.word(at) }, () => [text(), text()]);
  }
}
