// Arrow's numbers, dates and times as int64 or float32.

import { DataType, DateUnit, Precision, TimeUnit, util } from "apache-arrow";
import { TensorwireError } from "tensorwire";
import { bitsOf, checkSound, type Range } from "./buffers.js";

/** Far past a decimal's 76 digits. Raising 10 to a damaged scale would take minutes. */
const LARGEST_SCALE = 1000;

export interface Numbers {
  values: ArrayLike<number> | ArrayLike<bigint>;
  /** Where `values` are rounded: the value itself if it is whole, and else undefined. */
  wholeAt?: (i: number) => bigint | undefined;
  /** And all its digits. */
  textAt?: (i: number) => string;
}

/** Is called with each value that does not fit. It may be one that is null. */
export type OnMisfit = (i: number, value: number | bigint) => void;

const MILLISECONDS_A_DAY = 86_400_000n;

const floorDivide = (a: bigint, b: bigint): bigint => (a - (((a % b) + b) % b)) / b;

function decimals({ data, begin, end }: Range, bitWidth: number, scale: number): Numbers {
  if (Math.abs(scale) > LARGEST_SCALE)
    throw new TensorwireError("MALFORMED", `it is damaged: a decimal has a scale of ${scale}`);
  const [words, width] = [data.values as Uint32Array, bitWidth / 32];
  checkSound(words.length >= end * width);
  const unscaled = Array.from({ length: end - begin }, (_, i) => {
    let value = 0n;
    for (let word = width - 1; word >= 0; word--)
      value = (value << 32n) | BigInt(words[(begin + i) * width + word]!);
    return BigInt.asIntN(bitWidth, value);
  });
  const factor = 10n ** BigInt(Math.abs(scale));
  if (scale <= 0) return { values: unscaled.map((value) => value * factor) };
  return {
    values: unscaled.map((value) => Number(value) / 10 ** scale),
    wholeAt: (i) => (unscaled[i]! % factor === 0n ? unscaled[i]! / factor : undefined),
    textAt(i) {
      const digits = String(unscaled[i])
        .replace("-", "")
        .padStart(scale + 1, "0");
      return `${unscaled[i]! < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
    },
  };
}

export function numbersOf(range: Range): Numbers {
  const { data, begin, end } = range;
  const type = data.type;
  if (DataType.isBool(type)) return { values: bitsOf(data.values as Uint8Array, range) };
  if (DataType.isDecimal(type)) return decimals(range, type.bitWidth, type.scale);
  const values = (data.values as Int32Array).subarray(begin, end);
  checkSound(values.length === end - begin);
  const each = (convert: (value: bigint) => bigint): Numbers => ({
    values: Array.from(values, (value) => convert(BigInt(value))),
  });
  if (DataType.isFloat(type) && type.precision === Precision.HALF)
    return { values: Float32Array.from(values, (bits) => util.uint16ToFloat64(bits)) };
  if (DataType.isDate(type) && type.unit === DateUnit.MILLISECOND)
    return each((value) => floorDivide(value, MILLISECONDS_A_DAY));
  if (!DataType.isTimestamp(type) && !DataType.isTime(type)) return { values };
  if (type.unit === TimeUnit.MICROSECOND) return { values };
  if (type.unit === TimeUnit.NANOSECOND) return each((value) => floorDivide(value, 1000n));
  return each((value) => value * (type.unit === TimeUnit.SECOND ? 1_000_000n : 1000n));
}

export function toInt64s({ values, wholeAt }: Numbers, onMisfit: OnMisfit): BigInt64Array {
  if (values instanceof BigInt64Array) return values;
  const integers = new BigInt64Array(values.length);
  const halves = new Int32Array(integers.buffer);
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if (!wholeAt && typeof value === "number" && Number.isSafeInteger(value)) {
      halves[2 * i] = value; // This spares each the cost of becoming a BigInt.
      halves[2 * i + 1] = Math.floor(value / 2 ** 32);
      continue;
    }
    const whole = wholeAt
      ? wholeAt(i)
      : typeof value === "bigint" || Number.isInteger(value)
        ? BigInt(value)
        : undefined;
    if (whole !== undefined && BigInt.asIntN(64, whole) === whole) integers[i] = whole;
    else onMisfit(i, whole ?? value);
  }
  return integers;
}

/** A misfit is a value that becomes another integer, infinite or zero. */
export function toFloats({ values }: Numbers, onMisfit: OnMisfit): Float32Array {
  if (values instanceof Float32Array) return values;
  const floats = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    const wide = (floats[i] = Number(value));
    const narrow = floats[i]!;
    if (narrow == value || wide !== wide) continue; // A loose comparison is exact with a BigInt.
    const isAnotherInteger =
      typeof value === "bigint" || (Math.abs(narrow - wide) >= 1 && Math.abs(wide) < 2 ** 63);
    if (isAnotherInteger || narrow === 0 || !Number.isFinite(narrow)) onMisfit(i, value);
  }
  return floats;
}
