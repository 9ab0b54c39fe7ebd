// The JavaScript packages that people use for Examples today.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const require = createRequire(resolve("bench/package.json"));

interface ProtobufJs {
  parse(source: string): {
    root: { lookupType(name: string): { decode(bytes: Uint8Array): unknown } };
  };
}

interface TfRecord {
  createReader(path: string): Promise<{ readExample(): Promise<unknown> }>;
}

/** Decodes every record, and checks no CRC. */
export function protobufjsReader(path: string, use?: (example: unknown) => unknown): () => void {
  const schema = readFileSync("core/proto/example.proto", "utf8").replace(
    /message Features \{.*?\n\}/s,
    "message Features { map<string, Feature> feature = 1; }",
  );
  const example = (require("protobufjs") as ProtobufJs).parse(schema).root.lookupType("Example");
  return () => {
    const file = readFileSync(path);
    for (let at = 0; at < file.length; at += file.readUInt32LE(at) + 16) {
      const decoded = example.decode(file.subarray(at + 12, at + 12 + file.readUInt32LE(at)));
      use?.(decoded);
    }
  };
}

export async function readWithTfrecord(path: string): Promise<void> {
  const reader = await (require("tfrecord") as TfRecord).createReader(path);
  while (await reader.readExample());
}
