// Message types, wherever they were defined, and the table of them that the core prints records with.

import { invalid } from "../../base/errors.js";
import { type CoreMessageType, MESSAGE_FORMS } from "../../engine/bindings.js";

/** In the order of their numbers in descriptor.proto, from 1. */
export const FIELD_TYPES =
  "double float int64 uint64 int32 fixed64 fixed32 bool string group message bytes uint32 enum sfixed32 sfixed64 sint32 sint64".split(
    " ",
  );

export interface FieldDefinition {
  number: number;
  name: string;
  /** A scalar type, or the name of a message or an enum as the file spells it. An enum's values have none. */
  type?: string;
  repeated?: boolean;
  /** Counted from 1 in its message. */
  oneof?: number;
}

export interface Definition {
  form: "plain" | "mapEntry" | "enum";
  fields: FieldDefinition[];
}

/** By full name. */
export type Definitions = Map<string, Definition>;

/** The layers of an Example, which `cat` does not show either. */
const WRAPPERS = /^tensorflow\.(Example|Features|Feature|FeatureLists?|(Bytes|Float|Int64)List)$/;

/** As protoc looks a name up: from the innermost scope outwards. */
function resolve(type: string, scope: string, definitions: Definitions): string | undefined {
  if (type.startsWith(".")) return definitions.has(type.slice(1)) ? type.slice(1) : undefined;
  const parts = scope.split(".");
  return [...parts.map((_, i) => [...parts.slice(0, parts.length - i), type].join(".")), type].find(
    (name) => definitions.has(name),
  );
}

/** `root` first, and then each type that it needs. `whyAbsent` ends the message about one that is not defined. */
export function tableOf(root: string, definitions: Definitions, whyAbsent = ""): CoreMessageType[] {
  const positions = new Map([[root, 0]]);
  const table: CoreMessageType[] = [];
  // The loop also visits the names that are added in it.
  for (const name of positions.keys()) {
    const { form, fields } = definitions.get(name)!;
    const placed = fields.map(
      ({ number, name: field, type = "int32", repeated = false, oneof = 0 }) => {
        const own = { number, name: field, repeated, oneof };
        // Bytes in an Example are mostly text, and are shown as `cat` shows them.
        const scalar = name === "tensorflow.BytesList" ? "string" : type;
        if (FIELD_TYPES.includes(scalar))
          return { ...own, type: FIELD_TYPES.indexOf(scalar) + 1, target: 0 };
        const target = resolve(type, name, definitions);
        if (!target)
          throw invalid(`${name}.${field} has the type ${type}, which no file defines${whyAbsent}`);
        if (!positions.has(target)) positions.set(target, positions.size);
        const kind = definitions.get(target)!.form === "enum" ? "enum" : "message";
        return { ...own, type: FIELD_TYPES.indexOf(kind) + 1, target: positions.get(target)! };
      },
    );
    placed.sort((a, b) => a.number - b.number);
    const shown =
      name === "tensorflow.TensorProto"
        ? "tensor"
        : WRAPPERS.test(name)
          ? "wrapper"
          : form === "enum"
            ? "plain"
            : form;
    // An enum may give one number two names.
    table.push({
      name,
      form: MESSAGE_FORMS.indexOf(shown),
      fields: placed.filter(({ number }, i) => number !== placed[i - 1]?.number),
    });
  }
  return table;
}
