// Changes the schema in a Parquet file's footer before parquet-wasm sees it, since that has no option
// for any of this:
//
// - Strings become plain bytes. A feature need not be UTF-8, and the library would refuse the file.
// - INT96 timestamps become their twelve bytes. The library would make nanoseconds of them, which
//   overflow without a word outside the years 1677 to 2262. They and UUIDs get a field id as a mark.
// - Other metadata goes, so that a stored Arrow schema cannot undo this.
//
// The footer is a FileMetaData of parquet.thrift, in Thrift's compact protocol.

export const FIELD_IDS = { int96: 1, uuid: 2 };

const [BOOLEAN, BYTE, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT] = [
  2, 3, 5, 6, 7, 8, 9, 10, 11, 12,
];
const [SCHEMA, KEY_VALUE_METADATA] = [2, 5];
const [TYPE, TYPE_LENGTH, CONVERTED_TYPE, FIELD_ID, LOGICAL_TYPE] = [1, 2, 6, 9, 10];
const [INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY] = [3, 6, 7];
/** The first is also the number of that converted type. */
const [DECIMAL, UUID] = [5, 14];
const MOST_DEPTH = 32;

/** A struct's fields by id, with their values still encoded. */
type Fields = Map<number, { type: number; value: Uint8Array }>;

class Cursor {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  byte(): number {
    if (this.at >= this.bytes.length) throw new Error("its footer is damaged");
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
    if (depth > MOST_DEPTH || type === MAP || type > STRUCT)
      throw new Error("its footer is damaged");
    if (type <= BYTE) this.byte();
    else if (type <= I64) this.varint();
    else if (type === STRUCT) this.struct(depth, null);
    else if (type === LIST || type === SET) {
      for (let { type: item, size } = this.listHeader(); size > 0; size--)
        this.skip(item, depth + 1);
    } else {
      const size = type === BINARY ? this.varint() : type === DOUBLE ? 8 : 0;
      this.at += size;
      if (!(this.at <= this.bytes.length)) throw new Error("its footer is damaged");
    }
  }
}

/** Each field with its id spelled out. No field that a reader knows has an id that takes two bytes. */
function encode(fields: Fields): Uint8Array[] {
  const known = [...fields]
    .filter(([id]) => Number.isInteger(id) && id < 64)
    .sort(([a], [b]) => a - b);
  return [
    ...known.flatMap(([id, { type, value }]) => [Uint8Array.of(type, 2 * id), value]),
    Uint8Array.of(0),
  ];
}

function changeElement(element: Fields): Fields {
  const numberAt = (id: number): number => (element.get(id)?.value[0] ?? NaN) / 2;
  const setNumber = (id: number, number: number): unknown =>
    element.set(id, { type: I32, value: Uint8Array.of(2 * number) });
  const logical = element.get(LOGICAL_TYPE);
  const [logicalType] = logical ? new Cursor(logical.value).struct().keys() : [];
  const isDecimal = logicalType === DECIMAL || numberAt(CONVERTED_TYPE) === DECIMAL;
  element.delete(FIELD_ID);
  if (logicalType === UUID) setNumber(FIELD_ID, FIELD_IDS.uuid);
  if (logicalType === UUID || (numberAt(TYPE) === BYTE_ARRAY && !isDecimal)) {
    element.delete(CONVERTED_TYPE);
    element.delete(LOGICAL_TYPE);
  } else if (numberAt(TYPE) === INT96) {
    setNumber(TYPE, FIXED_LEN_BYTE_ARRAY);
    setNumber(TYPE_LENGTH, 12);
    setNumber(FIELD_ID, FIELD_IDS.int96);
  }
  return element;
}

export function changeFooter(footer: Uint8Array): Uint8Array {
  const fields = new Cursor(footer).struct();
  const schema = fields.get(SCHEMA);
  if (schema?.type !== LIST) throw new Error("its footer is damaged");
  const cursor = new Cursor(schema.value);
  const { size } = cursor.listHeader();
  const pieces = [schema.value.subarray(0, cursor.at)];
  for (let i = 0; i < size; i++) pieces.push(...encode(changeElement(cursor.struct())));
  fields.set(SCHEMA, { type: LIST, value: Buffer.concat(pieces) });
  fields.delete(KEY_VALUE_METADATA);
  return Buffer.concat(encode(fields));
}
