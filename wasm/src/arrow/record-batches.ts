// The core's columns as Arrow's record batches, on the same memory but for booleans.

import type { CoreArray } from "#internal";
import * as arrow from "apache-arrow";

const NUMBERS: Partial<Record<CoreArray["dtype"], arrow.DataType>> = {
  int8: new arrow.Int8(),
  int16: new arrow.Int16(),
  int32: new arrow.Int32(),
  int64: new arrow.Int64(),
  uint8: new arrow.Uint8(),
  uint16: new arrow.Uint16(),
  uint32: new arrow.Uint32(),
  uint64: new arrow.Uint64(),
  float16: new arrow.Float16(),
  float32: new arrow.Float32(),
  float64: new arrow.Float64(),
};
const [BOOL, TEXT, BINARY] = [new arrow.Bool(), new arrow.Utf8(), new arrow.Binary()];

/**
 * For each record batch that it makes, Arrow merges the schema with its own fields, which takes time
 * in the square of their number: minutes for 100,000 columns. This schema skips that merge.
 */
class WideSchema extends arrow.Schema<arrow.TypeMap> {
  override assign(...given: unknown[]): arrow.Schema {
    const [fields] = given;
    const isSame =
      Array.isArray(fields) &&
      fields.length === this.fields.length &&
      fields.every((field, i) => field === this.fields[i]);
    return isSame ? this : super.assign(...(given as arrow.Field[]));
  }
}

interface Column {
  name: string;
  /** With "string", its bytes are text. */
  type: string;
  /** Present if its fixed lists are tensors. */
  fixedShape?: number[] | undefined;
}

const metadataOf = ({ fixedShape: shape }: Column): Map<string, string> =>
  new Map(
    shape && [
      ["ARROW:extension:name", "arrow.fixed_shape_tensor"],
      ["ARROW:extension:metadata", JSON.stringify({ shape })],
    ],
  );

/** Makes batches that share one schema. */
export class RecordBatches {
  private schema: arrow.Schema | undefined;
  private readonly lists = new Map<arrow.DataType, arrow.List>();

  /** `item` names the items of lists. */
  constructor(
    private readonly fields: readonly Column[],
    private readonly item = "item",
  ) {}

  /** It takes a child for each field. */
  of({ length, children: columns }: Pick<CoreArray, "length" | "children">): arrow.RecordBatch {
    const children = this.fields.map(({ type }, i) => this.dataOf(columns[i]!, type === "string"));
    this.schema ??= new WideSchema(
      this.fields.map(
        (column, i) => new arrow.Field(column.name, children[i]!.type, true, metadataOf(column)),
      ),
    );
    const type = new arrow.Struct(this.schema.fields);
    return new arrow.RecordBatch(this.schema, arrow.makeData({ type, length, children }));
  }

  private dataOf(array: CoreArray, isText: boolean): arrow.Data {
    const { layout, dtype, length, validity: nullBitmap, offsets: valueOffsets, values } = array;
    const make = (parts: object): arrow.Data =>
      arrow.makeData({ length, nullBitmap, ...parts } as never);
    if (layout === "list") {
      const child = this.dataOf(array.children[0]!, isText);
      if (!this.lists.has(child.type))
        this.lists.set(child.type, new arrow.List(new arrow.Field(this.item, child.type, true)));
      return make({ type: this.lists.get(child.type), valueOffsets, child });
    }
    if (layout === "fixedList") {
      const child = this.dataOf(array.children[0]!, isText);
      const item = new arrow.Field(this.item, child.type, true);
      return make({ type: new arrow.FixedSizeList(array.listSize, item), child });
    }
    if (layout === "struct") {
      const children = array.children.map((child) => this.dataOf(child, isText));
      const fields = array.names.map((name, i) => new arrow.Field(name, children[i]!.type, true));
      return make({ type: new arrow.Struct(fields), children });
    }
    if (layout === "binary")
      return make({ type: isText ? TEXT : BINARY, valueOffsets, data: values });
    if (dtype === "bool") return make({ type: BOOL, data: arrow.util.packBools(values) });
    return make({ type: NUMBERS[dtype], data: values });
  }
}
