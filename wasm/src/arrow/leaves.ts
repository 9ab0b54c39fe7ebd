// The features that an Arrow schema maps to: one for each column, or for each field of its structs.

import { type Data, DataType, type Field, TimeUnit } from "apache-arrow";
import { type Kind, TensorwireError } from "tensorwire";

export interface Leaf {
  /** With the names of the structs around it, as in a/b. */
  name: string;
  /** The names of those structs, outermost first. */
  within: string[];
  /** The position of its column, and then of its field in each struct. */
  route: number[];
  /** How many lists are around the values. */
  depth: number;
  type: DataType;
  /** Makes the stored values into values of `type`, where they are not. */
  decode?: Reinterpretation["decode"] | undefined;
}

export interface Reinterpretation {
  type: DataType;
  decode: (stored: Data) => Data;
}

export const isList = (type: DataType): boolean =>
  DataType.isList(type) ||
  DataType.isLargeList(type) ||
  DataType.isFixedSizeList(type) ||
  DataType.isMap(type);

export const misfit = (feature: string, problem: string, record?: number): TensorwireError =>
  new TensorwireError("MISMATCH", `column ${JSON.stringify(feature)} ${problem}`, {
    feature,
    record,
  });

export function leavesOf(
  fields: readonly Field[],
  reinterpret?: (field: Field) => Reinterpretation | undefined,
): Leaf[] {
  const under = (field: Field, place: Omit<Leaf, "type">, isEntry = false): Leaf[] => {
    const own = field.type as DataType;
    const type = DataType.isDictionary(own) ? (own.dictionary as DataType) : own;
    const { name, within, route, depth } = place;
    if (isList(type)) {
      // The older form of a Parquet list has one field for itself and its items.
      const item = type.children[0]!;
      const marked = item.metadata.size > 0 ? item : item.clone({ metadata: field.metadata });
      return under(marked, { ...place, depth: depth + 1 }, DataType.isMap(type));
    }
    if (!DataType.isStruct(type)) return [{ ...place, type, ...reinterpret?.(field) }];
    return type.children.flatMap((child, i) =>
      under(child, {
        name: `${name}/${isEntry ? ["key", "value"][i] : child.name}`,
        within: [...within, name],
        route: [...route, i],
        depth,
      }),
    );
  };
  return fields.flatMap((field, i) =>
    under(field, { name: field.name ?? "", within: [], route: [i], depth: 0 }),
  );
}

/** What its integers count, if it is a point or a span of time. */
export function unitOf({ type }: Leaf): string | undefined {
  if (DataType.isTimestamp(type)) return "microseconds since 1970 in UTC";
  if (DataType.isDate(type)) return "days since 1970";
  if (DataType.isTime(type)) return "microseconds since midnight";
  return DataType.isDuration(type) ? `${TimeUnit[type.unit].toLowerCase()}s` : undefined;
}

/** Undefined if it has only nulls. Fails if no feature can hold it. */
export function kindOf(leaf: Leaf): Kind | undefined {
  const { name, type, depth } = leaf;
  const refuse = (what: string): Error =>
    misfit(name, `holds ${what}, which no feature can; leave it out with --drop`);
  if (depth > 2) throw refuse("lists in lists in lists");
  if (DataType.isInt(type) || DataType.isBool(type) || unitOf(leaf)) return "int64";
  if (DataType.isFloat(type) || DataType.isDecimal(type)) return "float";
  if (/Utf8|Binary/.test(type[Symbol.toStringTag])) return "bytes";
  if (DataType.isNull(type)) return undefined;
  throw refuse(type[Symbol.toStringTag]);
}

export function checkDistinct(leaves: readonly Leaf[]): void {
  const seen = new Set<string>();
  const repeated = leaves.find(({ name }) => seen.size === seen.add(name).size)?.name;
  if (repeated !== undefined)
    throw new TensorwireError("MISMATCH", `two columns are named ${JSON.stringify(repeated)}`, {
      feature: repeated,
    });
}
