// The text of a .proto file, which protobufjs parses. Nothing else of that library is used, so no code is generated.

import type Protobuf from "protobufjs";
import { TensorwireError } from "../../base/errors.js";
import type { Definitions, FieldDefinition } from "./definitions.js";

const library = async (): Promise<typeof Protobuf> => (await import("protobufjs")).default;

function collect(
  protobuf: typeof Protobuf,
  object: Protobuf.ReflectionObject,
  into: Definitions,
): Definitions {
  const name = object.fullName.slice(1);
  if (object instanceof protobuf.Enum)
    into.set(name, {
      form: "enum",
      fields: Object.entries(object.values).map(([value, number]) => ({ number, name: value })),
    });
  if (object instanceof protobuf.Type) {
    const fields = object.fieldsArray
      .filter((field) => !field.declaringField)
      .map((field): FieldDefinition => {
        const own = { number: field.id, name: field.name };
        if (!(field instanceof protobuf.MapField))
          return {
            ...own,
            type: field.type,
            repeated: field.repeated,
            oneof: object.oneofsArray.indexOf(field.partOf!) + 1,
          };
        const entry = `${name}.entry of ${field.name}`;
        into.set(entry, {
          form: "mapEntry",
          fields: [
            { number: 1, name: "key", type: field.keyType },
            { number: 2, name: "value", type: field.type },
          ],
        });
        return { ...own, type: `.${entry}`, repeated: true };
      });
    into.set(name, { form: "plain", fields });
  }
  if (object instanceof protobuf.Namespace)
    for (const child of object.nestedArray) collect(protobuf, child, into);
  return into;
}

export async function parseProto(
  text: string,
  file: string | undefined,
): Promise<{ definitions: Definitions; imports: string[] }> {
  const protobuf = await library();
  try {
    const { root, imports = [], weakImports = [] } = protobuf.parse(text, { keepCase: true });
    return {
      definitions: collect(protobuf, root, new Map()),
      imports: [...imports, ...weakImports],
    };
  } catch (cause) {
    throw new TensorwireError(
      "INVALID_ARGUMENT",
      `it is not a .proto file or a descriptor set: ${(cause as Error).message}`,
      { file, cause },
    );
  }
}

/** Of an import such as google/protobuf/timestamp.proto. */
export async function wellKnown(path: string): Promise<Definitions | undefined> {
  const protobuf = await library();
  const json = path.startsWith("google/protobuf/") && protobuf.common.get(path);
  if (!json) return undefined;
  const definitions = collect(protobuf, new protobuf.Root().addJSON(json.nested!), new Map());
  // The library spells some of these fields in camel case.
  for (const { form, fields } of definitions.values())
    for (const field of form === "enum" ? [] : fields)
      field.name = field.name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return definitions;
}
