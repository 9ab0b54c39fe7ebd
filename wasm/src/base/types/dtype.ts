/** For each dtype: its number in the core, which is TensorFlow's, and the array that holds it. */
export const DTYPES = {
  float32: { code: 1, array: Float32Array },
  float64: { code: 2, array: Float64Array },
  int32: { code: 3, array: Int32Array },
  uint8: { code: 4, array: Uint8Array },
  int16: { code: 5, array: Int16Array },
  int8: { code: 6, array: Int8Array },
  string: { code: 7, array: Uint8Array },
  complex64: { code: 8, array: Float32Array },
  int64: { code: 9, array: BigInt64Array },
  bool: { code: 10, array: Uint8Array },
  bfloat16: { code: 14, array: Uint16Array },
  uint16: { code: 17, array: Uint16Array },
  complex128: { code: 18, array: Float64Array },
  float16: { code: 19, array: Uint16Array },
  variant: { code: 21, array: Uint8Array },
  uint32: { code: 22, array: Uint32Array },
  uint64: { code: 23, array: BigUint64Array },
} as const;

export type DType = keyof typeof DTYPES;

export type TypedArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array;

export const DTYPE_NAMES = Object.keys(DTYPES) as DType[];

const BY_CODE = new Map<number, DType>(DTYPE_NAMES.map((name) => [DTYPES[name].code, name]));

export function dtypeOf(code: number): DType {
  return BY_CODE.get(code)!;
}

export function viewAs(
  dtype: DType,
  buffer: ArrayBufferLike,
  offset: number,
  size: number,
): TypedArray {
  const { array } = DTYPES[dtype];
  return new array(buffer as ArrayBuffer, offset, size / array.BYTES_PER_ELEMENT);
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}
