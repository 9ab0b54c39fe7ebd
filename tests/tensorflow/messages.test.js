// Messages with field names, against protobuf's Python package and the types that TensorFlow carries.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cli, folder, ROOT } from "../package/support.js";
import { python } from "./peer.js";

const SCALARS =
  "double float int64 uint64 int32 fixed64 fixed32 bool string bytes uint32 sfixed32 sfixed64 sint32 sint64".split(
    " ",
  );

const PROTO = `syntax = "proto3"; package t;
  enum Colour { RED = 0; GREEN = 1; NEGATIVE = -1; }
  message All {
    ${SCALARS.map((type, i) => `${type} one_${type} = ${i + 1}; repeated ${type} many_${type} = ${i + 21};`).join("\n")}
    Colour colour = 40; All child = 41; map<sint32, All> children = 42;
    oneof choice { string left = 43; All right = 44; }
  }`;

/** Compares lines of ours with messages, by protobuf's own view of them. */
const COMPARE = `
import base64, math, struct
from google.protobuf.descriptor import FieldDescriptor as F
def same_value(field, theirs, ours):
    if field.type == F.TYPE_MESSAGE: return same(theirs, ours)
    if field.type == F.TYPE_ENUM:
        known = field.enum_type.values_by_number.get(theirs)
        return ours == (known.name if known else theirs)
    if field.type == F.TYPE_BYTES: return theirs == (base64.b64decode(ours["base64"]) if isinstance(ours, dict) else ours.encode())
    if field.type == F.TYPE_FLOAT: ours = struct.unpack("f", struct.pack("f", float(ours)))[0]
    if field.type in (F.TYPE_FLOAT, F.TYPE_DOUBLE): return float(ours) == theirs or math.isnan(theirs) and math.isnan(float(ours))
    return ours == theirs
def same(message, ours):
    if message.DESCRIPTOR.name == "TensorProto": return ours["shape"] == [d.size for d in message.tensor_shape.dim]
    fields = message.ListFields()
    if {field.name for field, _ in fields} != set(ours): return False
    for field, value in fields:
        own = ours[field.name]
        if field.message_type and field.message_type.GetOptions().map_entry:
            ok = set(own) == set(map(str, value)) and all(same(value[key], own[str(key)]) for key in value)
        elif field.label == F.LABEL_REPEATED:
            ok = len(own) == len(value) and all(same_value(field, *pair) for pair in zip(value, own))
        else: ok = same_value(field, value, own)
        if not ok: return False
    return True
`;

const DEFINE = `
import os, random, tensorflow as tf
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
os.chdir(input["cwd"])
files = descriptor_pb2.FileDescriptorSet()
file = files.file.add(name="all.proto", package="t", syntax="proto3")
file.enum_type.add(name="Colour", value=[dict(name=n, number=v) for n, v in (("RED", 0), ("GREEN", 1), ("NEGATIVE", -1))])
kind = file.message_type.add(name="All", oneof_decl=[dict(name="choice")])
for i, name in enumerate(input["scalars"]):
    kind.field.add(name="one_" + name, number=i + 1, type="TYPE_" + name.upper(), label=1)
    kind.field.add(name="many_" + name, number=i + 21, type="TYPE_" + name.upper(), label=3)
own = dict(type="TYPE_MESSAGE", type_name=".t.All", label=1)
kind.field.add(name="colour", number=40, type="TYPE_ENUM", type_name=".t.Colour", label=1)
kind.field.add(name="child", number=41, **own)
kind.nested_type.add(name="ChildrenEntry", options=dict(map_entry=True), field=[dict(name="key", number=1, type="TYPE_SINT32", label=1), dict(name="value", number=2, **own)])
kind.field.add(name="children", number=42, type="TYPE_MESSAGE", type_name=".t.All.ChildrenEntry", label=3)
kind.field.add(name="left", number=43, type="TYPE_STRING", label=1, oneof_index=0)
kind.field.add(name="right", number=44, oneof_index=0, **own)
pool = descriptor_pool.DescriptorPool()
pool.Add(file)
All = message_factory.GetMessageClass(pool.FindMessageTypeByName("t.All"))
`;

test("random messages, some of them joined, read as protobuf reads them, from a .proto or a descriptor set", () => {
  const cwd = folder({ "all.proto": PROTO });
  const input = { cwd, scalars: SCALARS };
  python(
    `${DEFINE}
rng = random.Random(1)
def value(name):
    if name in ("double", "float"): return rng.choice([rng.gauss(0, 1e3), float("nan"), float("-inf"), 1e-30])
    if name in ("bool", "string", "bytes"): return {"bool": True, "string": rng.choice(['é\\n"', "x"]), "bytes": rng.randbytes(rng.randint(1, 5))}[name]
    bits = int(name[-2:])
    low = 0 if name[0] in "uf" else -2 ** (bits - 1)
    return rng.choice([low, low + 2 ** bits - 1, rng.randrange(low, low + 2 ** bits), 1])
def fill(message, depth):
    message.SetInParent()
    for name in rng.sample(input["scalars"], 4):
        setattr(message, "one_" + name, value(name))
        getattr(message, "many_" + name).extend(value(name) for _ in range(rng.randrange(3)))
    message.colour = rng.choice([0, 1, -1, 7])
    if rng.random() < 0.4: message.left = rng.choice(["", "l"])
    for part in (lambda: message.child, lambda: message.right, lambda: message.children[rng.randint(-2, 2)]):
        if depth < 2 and rng.random() < 0.5: fill(part(), depth + 1)
    return message
with tf.io.TFRecordWriter("data") as writer:
    for _ in range(400): writer.write(b"".join(fill(All(), 0).SerializeToString() for _ in range(rng.randint(1, 3))))
open("all.desc", "wb").write(files.SerializeToString())
output = None`,
    input,
  );
  const [text, descriptors] = ["all.proto", "all.desc"].map(
    (name) => cli(["cat", "data", "--proto", name], { cwd }).stdout,
  );
  assert.equal(text, descriptors);
  const agreed = python(
    `${DEFINE}${COMPARE}
output = sum(same(All.FromString(record.numpy()), json.loads(line)) for record, line in zip(tf.data.TFRecordDataset("data"), input["lines"]))`,
    { ...input, lines: text.trim().split("\n") },
  );
  assert.equal(agreed, 400);
});

test("the built-in Event has TensorFlow's names and types", () => {
  const logs = join(ROOT, "tests/fixtures/shipped/logs/**/*tfevents*");
  const lines = cli(["cat", logs, "--message=Event"]).stdout.trim().split("\n");
  const agreed = python(
    `${COMPARE}
import glob, tensorflow as tf
events = [event for path in sorted(glob.glob(input["logs"], recursive=True)) for event in tf.compat.v1.train.summary_iterator(path)]
output = [same(event, json.loads(line)) for event, line in zip(events, input["lines"], strict=True)]`,
    { logs, lines },
  );
  assert.ok(lines.length > 15);
  assert.deepEqual(
    agreed,
    lines.map(() => true),
  );
});
