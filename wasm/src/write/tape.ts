// JavaScript values onto a tape for the core to encode (core/example/tape_encoder.h).

import { checkChoice, checkObject, isBytes, isNumbers, isObject, typeTag } from "../base/check.js";
import { mustBe, TensorwireError } from "../base/errors.js";
import { coreLimits, type CoreLimits, type Limits } from "../base/limits.js";
import { encodeText } from "../base/text.js";
import { encodeBatch } from "../values/batch/columns.js";
import { KINDS } from "../engine/bindings.js";
import type { Scalar } from "../values/tensor/from-js.js";
import { serializeSparse, serializeTensor } from "../values/tensor/serialize.js";
import type { Batch, Kind } from "../base/types/batch.js";
import type { TypedArray } from "../base/types/dtype.js";
import type { SparseTensor, Tensor } from "../base/types/tensor.js";
import {
  addAscii,
  addFloat,
  addFloats,
  addInt64s,
  addSafeInteger,
  addStrings,
  Growing,
} from "./values.js";

/** Null is a feature with no kind. A Uint8Array is one bytes value. Tensors are stored serialized. */
export type FeatureInput = Scalar | readonly Scalar[] | TypedArray | Tensor | SparseTensor | null;

/** A name whose value is undefined is left out. */
export type ExampleInput = Readonly<Record<string, FeatureInput | undefined>>;

export interface SequenceExampleInput {
  context?: ExampleInput | undefined;
  featureLists?: Readonly<Record<string, readonly FeatureInput[] | undefined>> | undefined;
}

export interface EncodeOptions extends Limits {
  /**
   * The kinds of features, by name. Without one, a typed array decides; and plain numbers are int64
   * if they are all integers, else float.
   */
  kinds?: Readonly<Record<string, Kind>> | undefined;
}

const [NONE, BYTES, FLOAT, INT64] = [0, 1, 2, 3];
/** Plain integers, which suit either kind of number. */
const INTEGERS = 4;
const [EXAMPLE, SEQUENCE_EXAMPLE, PAYLOAD] = [0, 1, 2];

interface Name {
  id: number;
  kind: number;
  declared: boolean;
  key: string;
  /** Of the tensors that it has been given. */
  dtype?: string | undefined;
  /** The name that came after it last time. Checking that is quicker than a lookup. */
  next: Name | undefined;
}

function toList(value: unknown): ArrayLike<unknown> {
  if (Array.isArray(value)) return value as unknown[];
  if (typeof value !== "object" || isBytes(value)) return [value];
  if (isNumbers(value)) return value as TypedArray;
  if (isObject(value) && "denseShape" in value)
    return serializeSparse(value as unknown as SparseTensor).values;
  if (isObject(value) && "dtype" in value) return [serializeTensor(value as unknown as Tensor)];
  throw mustBe("it", "a number, BigInt, boolean, string, Uint8Array, tensor, or flat array", value);
}

function kindOf(list: ArrayLike<unknown>): number {
  if (!Array.isArray(list)) return typeTag(list)!.startsWith("Float") ? FLOAT : INT64;
  if (list.length === 0) return NONE;
  const type = typeof list[0];
  if (type === "number") return INTEGERS;
  if (type === "bigint" || type === "boolean") return INT64;
  if (type === "string" || isBytes(list[0])) return BYTES;
  throw mustBe("each value", "a number, BigInt, boolean, string or Uint8Array", list[0]);
}

const hasFraction = (list: ArrayLike<unknown>): boolean =>
  Array.isArray(list) &&
  list.some((value) => typeof value === "number" && !Number.isInteger(value));

const about = (feature: string, { code, reason }: TensorwireError): TensorwireError =>
  new TensorwireError(code, `feature ${JSON.stringify(feature)}: ${reason}`, { feature });

export class TapeWriter {
  readonly limits: CoreLimits;
  private readonly declared: Map<string, number>;
  private readonly names = [new Map<string, Name>(), new Map<string, Name>()] as const; // Features, lists.
  private newNames: Uint8Array[] = [];
  private learned: Name[] = [];
  /** The names that have had their first tensor in this record. */
  private typed: Name[] = [];
  private readonly words = new Growing(Int32Array);
  private readonly bytes = new Growing(Uint8Array);
  private readonly ends = new Growing(Int32Array);
  private readonly floats = new Growing(Float32Array);
  private readonly int64s = new Growing(Int32Array);
  private readonly parts = [this.words, this.bytes, this.ends, this.floats, this.int64s];

  constructor(options: EncodeOptions) {
    this.limits = coreLimits(options);
    const kinds = Object.entries(checkObject(options.kinds ?? {}, "kinds"));
    this.declared = new Map(
      kinds.map(([name, kind]) => [
        name,
        1 + checkChoice(kind, `the kind of ${JSON.stringify(name)}`, KINDS.slice(1)),
      ]),
    );
    this.ends.push(0);
  }

  get size(): number {
    return (
      this.bytes.length +
      4 * (this.words.length + this.ends.length + this.floats.length + this.int64s.length)
    );
  }

  addExample(example: ExampleInput): void {
    this.addWhole(EXAMPLE, checkObject(example, "an Example"));
  }

  addSequenceExample(example: SequenceExampleInput): void {
    const {
      context = {},
      featureLists = {},
      ...others
    } = checkObject(example, "a SequenceExample");
    const [other] = Object.keys(others);
    if (other !== undefined)
      throw mustBe("each key of a SequenceExample", '"context" or "featureLists"', other);
    this.addWhole(
      SEQUENCE_EXAMPLE,
      checkObject(context, "context"),
      checkObject(featureLists, "featureLists"),
    );
  }

  addPayload(payload: Uint8Array): void {
    this.checkSize(payload.length);
    addStrings([payload], this.bytes, this.ends);
    this.words.push(PAYLOAD);
  }

  /** Returns how many records it was. The kinds of its columns are held to those written so far. */
  addBatch(batch: Batch): number {
    const columns = [
      ...Object.entries(batch.columns).map(([key, { kind }]) => ({
        key,
        kind,
        names: this.names[0],
      })),
      ...Object.entries(batch.featureLists).map(([key, { steps }]) => ({
        key,
        kind: steps.kind,
        names: this.names[1],
      })),
    ].map(({ key, kind, names }) => ({
      name: names.get(key) ?? this.addName(key, names),
      kind: KINDS.indexOf(kind),
    }));
    for (const { name, kind } of columns) {
      if (kind !== NONE && name.kind !== NONE && kind !== name.kind)
        throw about(name.key, this.drift(name, kind));
    }
    const records = encodeBatch(batch);
    for (const record of records) this.checkSize(record.length);
    for (const record of records) this.addPayload(record);
    for (const { name, kind } of columns) name.kind ||= kind;
    return records.length;
  }

  /** What has been added since the last call, until the next is added. */
  take(): object {
    const [words, bytes, offsets, floats, int64s] = this.parts.map((part) => part.used());
    const tape = { words, bytes, offsets, floats, int64s, newNames: this.newNames };
    this.newNames = [];
    for (const part of this.parts) part.length = part === this.ends ? 1 : 0;
    return tape;
  }

  /** A record that is refused leaves nothing behind: no values, and no kind for a name. */
  private addWhole(
    type: number,
    features: Record<string, unknown>,
    lists?: Record<string, unknown>,
  ): void {
    const lengths = [
      this.words.length,
      this.bytes.length,
      this.ends.length,
      this.floats.length,
      this.int64s.length,
    ];
    if (this.learned.length > 0) this.learned = [];
    if (this.typed.length > 0) this.typed = [];
    try {
      this.words.push(type);
      this.addMap(features, false);
      if (lists) this.addMap(lists, true);
      else this.words.push(0);
      this.checkSize(this.bytes.length - lengths[1]!);
    } catch (error) {
      this.parts.forEach((part, i) => (part.length = lengths[i]!));
      for (const name of this.learned) name.kind = NONE;
      for (const name of this.typed) name.dtype = undefined;
      throw error;
    }
  }

  private checkSize(size: number): void {
    const { maxRecordBytes } = this.limits;
    if (size > maxRecordBytes)
      throw new TensorwireError(
        "LIMIT",
        `the record has ${size} bytes or more, over the limit maxRecordBytes of ${maxRecordBytes}`,
      );
  }

  private addMap(map: Record<string, unknown>, ofLists: boolean): void {
    const { words } = this;
    const countAt = words.length;
    words.push(0);
    const names = this.names[ofLists ? 1 : 0];
    // Not map[key], which is slow for objects of many shapes.
    const values = Object.values(map);
    const keys = Object.keys(map);
    let previous: Name | undefined;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i]!;
      const value = values[i];
      if (value === undefined) continue;
      try {
        let name = previous?.next;
        if (name?.key !== key) name = names.get(key) ?? this.addName(key, names);
        if (previous) previous.next = name;
        previous = name;
        words.array[countAt]!++;
        words.push(name.id);
        if (!ofLists) {
          if (!this.addUsual(name.kind, value)) this.addFeature(name, value);
        } else if (Array.isArray(value)) {
          words.push(value.length);
          // The steps decide the kind together.
          const fractional =
            name.kind === NONE
              ? (value as unknown[]).find((step) => hasFraction([step].flat()))
              : undefined;
          if (fractional !== undefined) this.settleKind(name, toList(fractional));
          for (const step of value) this.addFeature(name, step);
        } else {
          throw mustBe("it", "an array of steps", value);
        }
      } catch (error) {
        throw error instanceof TensorwireError ? about(key, error) : error;
      }
    }
  }

  private addName(key: string, names: Map<string, Name>): Name {
    const id = this.names[0].size + this.names[1].size;
    const { maxFeatureNames } = this.limits;
    if (id >= maxFeatureNames)
      throw new TensorwireError(
        "LIMIT",
        `more distinct feature names than the limit maxFeatureNames of ${maxFeatureNames}`,
      );
    this.newNames.push(encodeText(key, "its name"));
    const name = {
      id,
      kind: this.declared.get(key) ?? NONE,
      declared: this.declared.has(key),
      key,
      next: undefined,
    };
    names.set(key, name);
    return name;
  }

  /** Whether the value is a single one that plainly has the name's kind, and has been added. */
  private addUsual(kind: number, value: unknown): boolean {
    const only: unknown = Array.isArray(value) && value.length === 1 ? value[0] : value;
    if (typeof only === "string") {
      if (kind !== BYTES || !addAscii(only, this.bytes)) return false;
      this.ends.push(this.bytes.length);
    } else if (typeof only === "number" && kind === FLOAT) {
      addFloat(only, this.floats);
    } else if (Number.isSafeInteger(only) && kind === INT64) {
      addSafeInteger(only as number, this.int64s);
    } else {
      return false;
    }
    this.words.push(kind);
    this.words.push(1);
    return true;
  }

  private addFeature(name: Name, value: unknown): void {
    const list = value === null ? [] : toList(value);
    const kind = value === null ? NONE : this.settleKind(name, list);
    if (kind === BYTES && isObject(value)) this.settleDType(name, value);
    this.words.push(kind);
    this.words.push(list.length);
    if (kind === FLOAT) addFloats(list, this.floats);
    else if (kind === BYTES) addStrings(list, this.bytes, this.ends);
    else if (kind === INT64) this.addIntegers(name, list);
  }

  private settleDType(name: Name, tensor: Record<string, unknown>): void {
    const { dtype } = ("denseShape" in tensor ? tensor.values : tensor) as Tensor;
    if (name.dtype === undefined) this.typed.push(name);
    if ((name.dtype ??= dtype) !== dtype)
      throw new TensorwireError(
        "MISMATCH",
        `it was first written as a tensor of ${name.dtype}, but here is one of ${dtype}, and TensorFlow could not batch them`,
      );
  }

  private addIntegers(name: Name, list: ArrayLike<unknown>): void {
    try {
      addInt64s(list, this.int64s);
    } catch (error) {
      throw !name.declared && hasFraction(list) && !this.learned.includes(name)
        ? this.drift(name, FLOAT)
        : error;
    }
  }

  private settleKind(name: Name, list: ArrayLike<unknown>): number {
    const found = kindOf(list);
    if (name.kind === NONE && found !== NONE) {
      name.kind = found !== INTEGERS ? found : hasFraction(list) ? FLOAT : INT64;
      this.learned.push(name);
    } else if (found !== name.kind && found !== NONE) {
      const bothNumbers = found !== BYTES && name.kind !== BYTES;
      if (!bothNumbers || !(found === INTEGERS || name.declared)) throw this.drift(name, found);
    }
    return name.kind;
  }

  private drift({ kind, declared }: Name, found: number): TensorwireError {
    const advice =
      found === FLOAT && kind === INT64
        ? '; declare it as "float" in `kinds`, or use a Float32Array from the start'
        : "";
    const origin = declared ? "is declared as" : "was first written as";
    return new TensorwireError(
      "MISMATCH",
      `it ${origin} ${KINDS[kind]}, but here is ${KINDS[found] ?? "a number"}${advice}`,
    );
  }
}
