// Arrow's JavaScript objects, described as the structs of its C data interface, which the core takes.

import type { ArrowType, ArrowValues } from "#internal";
import * as arrow from "apache-arrow";

const { Type } = arrow;

const PLAIN_FORMATS: Partial<Record<arrow.Type, string>> = {
  [Type.Null]: "n",
  [Type.Bool]: "b",
  [Type.Binary]: "z",
  [Type.LargeBinary]: "Z",
  [Type.BinaryView]: "vz",
  [Type.Utf8]: "u",
  [Type.LargeUtf8]: "U",
  [Type.Utf8View]: "vu",
  [Type.List]: "+l",
  [Type.LargeList]: "+L",
  [Type.Map]: "+m",
  [Type.Struct]: "+s",
  [Type.Union]: "+u",
  [Type.Interval]: "ti",
};

function formatOf(type: arrow.DataType): string {
  const { DataType } = arrow;
  if (DataType.isDictionary(type)) return formatOf(type.indices as arrow.DataType);
  if (DataType.isInt(type))
    return (type.isSigned ? "csil" : "CSIL")[Math.log2(type.bitWidth / 8)] ?? "?";
  if (DataType.isFloat(type)) return "efg"[type.precision] ?? "?";
  if (DataType.isDecimal(type)) return `d:${type.precision},${type.scale},${type.bitWidth}`;
  if (DataType.isDate(type)) return `td${"Dm"[type.unit] ?? "?"}`;
  if (DataType.isTime(type)) return `tt${"smun"[type.unit] ?? "?"}`;
  if (DataType.isTimestamp(type)) return `ts${"smun"[type.unit] ?? "?"}:`;
  if (DataType.isDuration(type)) return `tD${"smun"[type.unit] ?? "?"}`;
  if (DataType.isFixedSizeBinary(type)) return `w:${type.byteWidth}`;
  if (DataType.isFixedSizeList(type)) return `+w:${type.listSize}`;
  return PLAIN_FORMATS[type.typeId] ?? "?";
}

function typeOf({ name, type, metadata }: arrow.Field<arrow.DataType>): ArrowType {
  const about = { format: formatOf(type), name: name ?? "", metadata: [...metadata] };
  if (!arrow.DataType.isDictionary(type))
    return { ...about, children: type.children?.map(typeOf) ?? [] };
  const values = new arrow.Field(name, type.dictionary as arrow.DataType, true, metadata);
  return { ...about, children: [], dictionary: typeOf(values) };
}

export const typeOfSchema = ({ fields, metadata }: arrow.Schema): ArrowType =>
  typeOf(new arrow.Field("", new arrow.Struct(fields), false, metadata));

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** In a slice, Arrow's JavaScript has cut every buffer but those of bits. */
function bitsOf(bits: Uint8Array, { offset, length }: arrow.Data): Uint8Array {
  return offset === 0 ? bits : arrow.util.truncateBitmap(offset, length, bits);
}

/** A type whose values Arrow's builders take back unchanged. */
function storedAs(type: arrow.DataType): arrow.DataType {
  const { DataType } = arrow;
  if (DataType.isUtf8(type)) return new arrow.Binary();
  if (DataType.isLargeUtf8(type)) return new arrow.LargeBinary();
  if (DataType.isUtf8View(type)) return new arrow.BinaryView();
  const isTime = [Type.Timestamp, Type.Date, Type.Time, Type.Duration].includes(type.typeId);
  if (!isTime) return type;
  return type.ArrayType === Int32Array ? new arrow.Int32() : new arrow.Int64();
}

const joined = new WeakMap<arrow.Vector, arrow.Data>();

/** A dictionary that has grown is in pieces, and the interface takes it whole. */
function inOnePiece(dictionary: arrow.Vector): arrow.Data {
  if (dictionary.data.length === 1) return dictionary.data[0] as arrow.Data;
  if (!joined.has(dictionary)) {
    const type = storedAs(dictionary.type as arrow.DataType);
    const builder = arrow.makeBuilder({ type, nullValues: [null] });
    for (const value of new arrow.Vector(dictionary.data.map((piece) => piece.clone(type))))
      builder.append(value);
    joined.set(dictionary, builder.finish().flush() as arrow.Data);
  }
  return joined.get(dictionary)!;
}

export function valuesOf(data: arrow.Data): ArrowValues {
  const { type, length, nullBitmap, variadicBuffers, dictionary } = data;
  const [offsets, values] = [data.valueOffsets, data.values] as (ArrayBufferView | undefined)[];
  const hasNulls = type.typeId !== Type.Null && data.nullCount > 0;
  const isView = type.typeId === Type.Utf8View || type.typeId === Type.BinaryView;
  const own = [offsets ?? [], values ?? []].flat().map(bytesOf);
  return {
    length,
    offset: 0,
    buffers: [
      hasNulls ? bitsOf(nullBitmap, data) : undefined,
      ...(type.typeId === Type.Bool ? [bitsOf(own[0]!, data)] : own),
      // The last would have the sizes of the others, which these have themselves.
      ...(isView ? [...variadicBuffers, undefined] : []),
    ],
    children: dictionary ? [] : data.children.map(valuesOf),
    dictionary: dictionary && valuesOf(inOnePiece(dictionary)),
  };
}
