// As much of Thrift's compact protocol as it takes to change a Parquet footer and find its pages.

export const [BOOLEAN, BYTE, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT] = [
  2, 3, 5, 6, 7, 8, 9, 10, 11, 12,
];
const MOST_DEPTH = 32;

export interface Field {
  type: number;
  /** Still encoded. */
  value: Uint8Array;
}

/** A struct's fields by id. */
export type Fields = Map<number, Field>;

export const damaged = (): Error => new Error("its footer or the header of a page is damaged");

export class Cursor {
  constructor(
    private readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  private byte(): number {
    if (this.at >= this.bytes.length) throw damaged();
    return this.bytes[this.at++]!;
  }

  varint(): number {
    for (let [value, scale] = [0, 1]; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  listHeader(): { type: number; size: number } {
    const header = this.byte();
    return { type: header & 15, size: header >> 4 === 15 ? this.varint() : header >> 4 };
  }

  struct(depth = 0, fields: Fields | null = new Map()): Fields {
    for (let id = 0, header; (header = this.byte()) !== 0;) {
      id = header >> 4 ? id + (header >> 4) : this.varint() / 2;
      const [type, begin] = [header & 15, this.at];
      if (type > BOOLEAN) this.skip(type, depth + 1); // A field's boolean is in its header.
      fields?.set(id, { type, value: this.bytes.subarray(begin, this.at) });
    }
    return fields!;
  }

  private skip(type: number, depth: number): void {
    if (depth > MOST_DEPTH || type === MAP || type > STRUCT) throw damaged();
    if (type <= BYTE) this.byte();
    else if (type <= I64) this.varint();
    else if (type === STRUCT) this.struct(depth, null);
    else if (type === LIST || type === SET) {
      for (let { type: item, size } = this.listHeader(); size > 0; size--)
        this.skip(item, depth + 1);
    } else {
      const size = type === BINARY ? this.varint() : type === DOUBLE ? 8 : 0;
      this.at += size;
      if (!(this.at <= this.bytes.length)) throw damaged();
    }
  }
}

/** NaN if there is no such integer. */
export function numberOf(field: Field | undefined): number {
  if (field?.type !== I32 && field?.type !== I64) return NaN;
  const zigzag = new Cursor(field.value).varint();
  return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
}

export function textOf(field: Field | undefined): string {
  if (field?.type !== BINARY) return "";
  const cursor = new Cursor(field.value);
  cursor.varint();
  return Buffer.from(field.value.subarray(cursor.at)).toString();
}

export const structOf = (field: Field | undefined): Fields =>
  field?.type === STRUCT ? new Cursor(field.value).struct() : new Map<number, Field>();

export function structsOf(field: Field | undefined): Fields[] {
  if (field?.type !== LIST) return [];
  const cursor = new Cursor(field.value);
  const structs: Fields[] = [];
  for (let { size } = cursor.listHeader(); size > 0; size--) structs.push(cursor.struct());
  return structs;
}

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
  return Uint8Array.of(...bytes, value);
}

/** It must not be negative. */
export const numberField = (type: number, value: number): Field => ({
  type,
  value: varint(2 * value),
});

/** Each field with its id spelled out. No field that a reader knows has an id that takes two bytes. */
export function encodeStruct(fields: Fields): Uint8Array {
  const known = [...fields]
    .filter(([id]) => Number.isInteger(id) && id < 64)
    .sort(([a], [b]) => a - b);
  return Buffer.concat([
    ...known.flatMap(([id, { type, value }]) => [Uint8Array.of(type, 2 * id), value]),
    Uint8Array.of(0),
  ]);
}

export const listField = (structs: Fields[]): Field => ({
  type: LIST,
  value: Buffer.concat([
    Uint8Array.of(0xf0 | STRUCT),
    varint(structs.length),
    ...structs.map(encodeStruct),
  ]),
});
