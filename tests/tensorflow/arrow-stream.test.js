// The C++ library's Arrow C stream, read by pyarrow and compared with TensorFlow's own parse.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  example,
  field,
  file,
  floats,
  frames,
  ints,
  ROOT,
  sample,
  sequenceExample,
  steps,
  strings,
} from "../package/support.js";
import { python } from "./peer.js";

const LIBRARY = join(ROOT, "build/native/tests/core/consumer/libarrow_stream.so");

const COMPARE = `
import ctypes, pyarrow as pa, tensorflow as tf
library = ctypes.CDLL(input["library"])
def values(feature):
    kind = feature.WhichOneof("kind")
    return list(getattr(feature, kind).value) if kind else None
output = []
for path, where, rows, kept in input["cases"]:
    stream = ctypes.create_string_buffer(40)
    library.export_stream(path.encode(), where.encode(), ctypes.c_size_t(rows), stream)
    table = pa.RecordBatchReader._import_from_c(ctypes.addressof(stream)).read_all()
    table.validate(full=True)
    expected = []
    for record in tf.data.TFRecordDataset(path).take(kept):
        parsed = tf.train.SequenceExample.FromString(record.numpy())
        row = dict.fromkeys(table.column_names)
        row |= {name: values(one) for name, one in parsed.context.feature.items()}
        row |= {name: [values(step) for step in one.feature] for name, one in parsed.feature_lists.feature_list.items()}
        expected.append(row)
    assert table.to_pylist() == expected, path
    output.append([table.num_rows, {one.name: str(one.type) for one in table.schema}])
`;

test("pyarrow reads the stream, with the values that TensorFlow parses", () => {
  const late = frames([
    example({ kindless: field(9), a: ints(), late: "" }),
    sequenceExample({ a: ints(-1n, 2n ** 62n) }, { list: steps("") }),
    sequenceExample({ late: strings("x", "") }, { list: steps(floats(0.5), floats(), "") }),
  ]);
  const cases = [
    [file(late), "", 1, -1],
    [sample("weather"), "day < 150", 64, 150],
    ...["walks", "shapes", "sparse"].map((name) => [sample(name), "", 7, -1]),
  ];
  const [first, ...others] = python(COMPARE, { library: LIBRARY, cases });
  assert.deepEqual(first, [
    3,
    {
      a: "list<item: int64>",
      kindless: "list<item: null>",
      late: "list<item: binary>",
      list: "list<item: list<item: float>>",
    },
  ]);
  assert.deepEqual(
    others.map(([rows]) => rows),
    [150, 30, 12, 8],
  );
});
