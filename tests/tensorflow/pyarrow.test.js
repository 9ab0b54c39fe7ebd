import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, example, floats, folder, frames, hex, ints, strings } from "../package/support.js";
import { python } from "./peer.js";

test("pyarrow reads our Arrow and Parquet", () => {
  const cwd = folder({
    in: frames([
      example({
        b: strings(hex("ff")),
        l: floats(0.5, 2),
        n: ints(2n ** 53n + 1n),
        t: strings("é"),
      }),
      example({ l: floats() }),
      example({}),
    ]),
  });
  for (const name of ["a.arrow", "a.parquet"]) cli(["convert", "in", name], { cwd });
  const found = python(
    `
import pyarrow.feather, pyarrow.parquet
tables = pyarrow.feather.read_table(input + "/a.arrow"), pyarrow.parquet.read_table(input + "/a.parquet")
for table in tables:
    table.validate(full=True)
output = [repr(table.to_pydict()) for table in tables]`,
    cwd,
  );
  assert.deepEqual(
    found,
    Array(2).fill(
      "{'b': [b'\\xff', None, None], 'l': [[0.5, 2.0], [], None], 'n': [9007199254740993, None, None], 't': ['é', None, None]}",
    ),
  );
});

test("we read pyarrow's", () => {
  const cwd = folder();
  const names = python(
    `
import pyarrow as pa, pyarrow.feather, pyarrow.parquet
table = pa.table({
    "b": [b"\\xff", None], "c": pa.array(["x", "x"]).dictionary_encode(), "f": [1.0, None], "h": pa.array([[], [200]], pa.large_list(pa.uint8())),
    "n": [2**53 + 1, -1], "ok": [True, False], "s": [[["a"], []], None], "t": pa.array(["é", ""], pa.large_string()), "u": pa.array([2**32 - 1, 0], pa.uint32()),
})
pyarrow.feather.write_feather(table, input + "/a.arrow", compression="uncompressed", chunksize=1)
pyarrow.parquet.write_table(table, input + "/a.parquet", row_group_size=1)
pyarrow.parquet.write_table(table, input + "/z.parquet", compression="zstd")
output = ["a.arrow", "a.parquet", "z.parquet"]`,
    cwd,
  );
  for (const name of names) {
    assert.match(cli(["convert", name, "out"], { cwd }).stderr, /^wrote 2/);
    assert.deepEqual(
      cli(["cat", "out"], { cwd }).stdout.trim().split("\n"),
      [
        '{"context":{"b":[{"base64":"/w=="}],"c":["x"],"f":[1.0],"h":[],"n":[9007199254740993],"ok":[1],"t":["é"],"u":[4294967295]},"featureLists":{"s":[["a"],[]]}}',
        '{"context":{"c":["x"],"h":[200],"n":[-1],"ok":[0],"t":[""],"u":[0]},"featureLists":{}}',
      ],
      name,
    );
  }
});
