// What `protoc --descriptor_set_out` writes. The core prints it as JSON, like any other message.

import { invalid, TensorwireError } from "../../base/errors.js";
import { coreLimits } from "../../base/limits.js";
import { decodeText } from "../../base/text.js";
import { PAYLOADS } from "../../engine/bindings.js";
import { call } from "../../engine/runtime.js";
import { type Definitions, FIELD_TYPES, tableOf } from "./definitions.js";
import { parseProto } from "./proto-text.js";

/** As much of descriptor.proto as is needed. */
const DESCRIPTORS = `
  syntax = "proto2";
  message Set { repeated File file = 1; }
  message File { optional string name = 1; optional string package = 2; repeated Type types = 4; repeated Enum enums = 5; }
  message Type {
    optional string name = 1; repeated Field fields = 2; repeated Type types = 3; repeated Enum enums = 4;
    optional Options options = 7;
  }
  message Options { optional bool isMapEntry = 7; }
  message Field {
    optional string name = 1; optional int32 number = 3; optional int32 label = 4; optional int32 type = 5;
    optional string typeName = 6; optional int32 oneof = 9;
  }
  message Enum { optional string name = 1; repeated Value values = 2; }
  message Value { optional string name = 1; optional int32 number = 2; }`;
const REPEATED = 3;

interface Scope {
  types?: Type[];
  enums?: { name: string; values?: { name: string; number?: number }[] }[];
}

interface Type extends Scope {
  name: string;
  fields?: {
    name: string;
    number: number;
    label?: number;
    type?: number;
    typeName?: string;
    oneof?: number;
  }[];
  options?: { isMapEntry?: boolean };
}

function collect({ types = [], enums = [] }: Scope, prefix: string, into: Definitions): void {
  for (const { name, values = [] } of enums)
    into.set(prefix + name, {
      form: "enum",
      fields: values.map(({ name, number = 0 }) => ({ name, number })),
    });
  for (const type of types) {
    const fields = (type.fields ?? []).map(
      ({ name, number, label, type = 0, typeName, oneof = -1 }) => {
        const kind = typeName ?? FIELD_TYPES[type - 1];
        if (
          typeof name !== "string" ||
          !(number > 0) ||
          typeof kind !== "string" ||
          (!typeName && /^(message|enum|group)$/.test(kind))
        )
          throw invalid("a field lacks its name, number or type");
        return {
          name,
          number,
          type: kind,
          repeated: label === REPEATED,
          oneof: Math.max(oneof + 1, 0),
        };
      },
    );
    const isMapEntry = type.options?.isMapEntry && fields.length === 2;
    into.set(prefix + type.name, { form: isMapEntry ? "mapEntry" : "plain", fields });
    collect(type, `${prefix}${type.name}.`, into);
  }
}

export async function parseDescriptorSet(
  bytes: Uint8Array,
  file: string | undefined,
): Promise<Definitions> {
  const types = tableOf("Set", (await parseProto(DESCRIPTORS, undefined)).definitions);
  const settings = {
    payload: PAYLOADS.indexOf("bytes"),
    limits: coreLimits({}),
    protoJson: false,
    abbreviate: false,
    tensors: false,
    select: [],
    declared: [],
    texts: [],
    types,
  };
  const sink = call((core) => core.jsonSink(settings));
  try {
    call(() => sink.addRecords([bytes]));
    const set = JSON.parse(decodeText(call(() => sink.take()))) as {
      file?: (Scope & { package?: string })[];
    };
    const definitions: Definitions = new Map();
    for (const one of set.file ?? [])
      collect(one, one.package ? `${one.package}.` : "", definitions);
    return definitions;
  } catch (cause) {
    if (!(cause instanceof TensorwireError)) throw cause;
    throw new TensorwireError(
      "INVALID_ARGUMENT",
      "it is not a .proto file in UTF-8, or a descriptor set",
      { file, cause },
    );
  } finally {
    sink.delete();
  }
}
