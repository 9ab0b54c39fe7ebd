// A Parquet file's footer, which is a FileMetaData of parquet.thrift. It is changed before parquet-wasm
// sees it, since that has no option for any of this:
//
// - Strings become plain bytes. A feature need not be UTF-8, and the library would refuse the file.
// - INT96 timestamps become their twelve bytes. The library would make nanoseconds of them, which
//   overflow without a word outside the years 1677 to 2262.
// - Those and UUIDs get a field id that says what they were.
// - Other metadata goes, so that a stored Arrow schema cannot undo this.
// - The number of rows becomes that of the row groups. Some writers leave it 0.

import { call, type Pairs } from "#internal";
import {
  Cursor,
  damaged,
  encodeStruct,
  type Fields,
  I32,
  I64,
  listField,
  numberField,
  numberOf,
  structOf,
  structsOf,
  textOf,
} from "./thrift.js";

export const FIELD_IDS = { int96: 1, uuid: 2, text: 3 };

const FILE = { schema: 2, rows: 3, rowGroups: 4, metadata: 5 };
const ELEMENT = { type: 1, length: 2, convertedType: 6, id: 9, logicalType: 10 };
const GROUP = { columns: 1, bytes: 2, rows: 3 };
const CHUNK = { metadata: 3, bytes: 7, firstPage: 9, dictionaryPage: 11 };
const PAGE = { bytes: 3, crc: 4 };
const [INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY] = [3, 6, 7];
/** The texts are strings, enums and JSON. */
const LOGICAL = { decimal: 5, uuid: 14, texts: [1, 4, 12] };
const CONVERTED = { decimal: 5, texts: [0, 4, 19] };

function changeElement(element: Fields): Fields {
  const setNumber = (id: number, value: number): unknown =>
    element.set(id, numberField(I32, value));
  const type = numberOf(element.get(ELEMENT.type));
  const converted = numberOf(element.get(ELEMENT.convertedType));
  const [logical = NaN] = structOf(element.get(ELEMENT.logicalType)).keys();
  const isDecimal = logical === LOGICAL.decimal || converted === CONVERTED.decimal;
  element.delete(ELEMENT.id);
  if (logical === LOGICAL.uuid) setNumber(ELEMENT.id, FIELD_IDS.uuid);
  if (LOGICAL.texts.includes(logical) || CONVERTED.texts.includes(converted))
    setNumber(ELEMENT.id, FIELD_IDS.text);
  if (logical === LOGICAL.uuid || (type === BYTE_ARRAY && !isDecimal)) {
    element.delete(ELEMENT.convertedType);
    element.delete(ELEMENT.logicalType);
  } else if (type === INT96) {
    setNumber(ELEMENT.type, FIXED_LEN_BYTE_ARRAY);
    setNumber(ELEMENT.length, 12);
    setNumber(ELEMENT.id, FIELD_IDS.int96);
  }
  return element;
}

/** Where the pages of one column of a row group are. */
export interface Chunk {
  begin: number;
  end: number;
}

export interface RowGroup {
  rows: number;
  /** Without compression. */
  bytes: number;
  chunks: () => Chunk[];
}

function chunkOf(column: Fields): Chunk {
  const about = structOf(column.get(CHUNK.metadata));
  const begin = numberOf(about.get(CHUNK.dictionaryPage)) || numberOf(about.get(CHUNK.firstPage));
  return { begin, end: begin + numberOf(about.get(CHUNK.bytes)) };
}

export function readFooter(footer: Uint8Array): {
  changed: Uint8Array;
  groups: RowGroup[];
  metadata: Pairs;
} {
  const fields = new Cursor(footer).struct();
  const groups = structsOf(fields.get(FILE.rowGroups)).map((group) => ({
    rows: numberOf(group.get(GROUP.rows)),
    bytes: numberOf(group.get(GROUP.bytes)),
    chunks: () => structsOf(group.get(GROUP.columns)).map(chunkOf),
  }));
  const schema = structsOf(fields.get(FILE.schema));
  if (schema.length === 0 || !groups.every(({ rows }) => rows >= 0 && rows < 2 ** 48))
    throw damaged();
  const metadata: Pairs = structsOf(fields.get(FILE.metadata)).map((pair) => [
    textOf(pair.get(1)),
    textOf(pair.get(2)),
  ]);
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  fields.set(FILE.schema, listField(schema.map(changeElement)));
  fields.set(FILE.rows, numberField(I64, rows));
  fields.delete(FILE.metadata);
  return { changed: encodeStruct(fields), groups, metadata };
}

/** The library does not check the CRCs that a writer may give each page. `offset` is that of the chunk. */
export function checkPages(chunk: Uint8Array, offset: number): void {
  for (const cursor = new Cursor(chunk); cursor.at < chunk.length;) {
    const at = offset + cursor.at;
    const header = cursor.struct();
    const [size, crc] = [numberOf(header.get(PAGE.bytes)), numberOf(header.get(PAGE.crc))];
    if (!(size >= 0)) throw damaged();
    const page = chunk.subarray(cursor.at, (cursor.at += size));
    if (!Number.isNaN(crc) && call((core) => core.crc32(page)) !== crc >>> 0)
      throw new Error(`it is damaged: the page at offset ${at} does not match its CRC`);
  }
}
