// Files that pyarrow, pandas, Polars and DuckDB write, with each codec, against their own reading of them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { decodeExample, readRecords } from "tensorwire";
import { convert } from "tensorwire/convert";
import { collect, folder, text } from "../package/support.js";
import { python } from "./peer.js";

const WRITERS = `
import os, random, duckdb, pandas as pd, polars as pl, pyarrow as pa
import pyarrow.feather as feather, pyarrow.parquet as pq
os.chdir(input)
random.seed(1)
def column(make, type):
    return pa.array([None if random.random() < 0.1 else make() for _ in range(3000)], type)
word = lambda: random.choice(["a", "é, \\"b\\"", "a text that is too long for a view"]) + str(random.randrange(50))
table = pa.table({
    "id": pa.array([random.randrange(-2**63, 2**63) for _ in range(3000)]),
    "gap": column(lambda: random.randrange(2**40), pa.int64()),
    "x": column(lambda: random.randrange(-9999, 9999) / 8, pa.float64()),
    "word": column(word, pa.string()),
    "class": column(word, pa.string()).dictionary_encode(),
    "list": column(lambda: [random.randrange(99) for _ in range(random.randrange(4))], pa.list_(pa.int32())),
})
flat, frame, polars = table.drop_columns("list"), table.to_pandas(), pl.from_arrow(table)
output = {}
def add(name, write, read):
    write(name)
    rows = read(name)
    rows = rows if isinstance(rows, pa.Table) else pa.table(rows) if isinstance(rows, pl.DataFrame) else pa.Table.from_pandas(rows)
    cell = lambda value: str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
    output[name] = [
        {key: [cell(one) for one in (value if isinstance(value, list) else [value])] for key, value in row.items() if value is not None}
        for row in rows.to_pylist()
    ]
def stream(name, codec):
    with pa.ipc.new_stream(name, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table, 700)
duck = lambda name: pa.table(duckdb.sql(f"from '{name}'"))
copy = lambda source, options: lambda name: duckdb.from_arrow(source).query("t", f"copy t to '{name}' ({options})")

for codec in "none snappy gzip brotli lz4 zstd".split():
    for version in ("1.0", "2.0"):
        options = dict(compression=codec, data_page_version=version, row_group_size=1100, write_page_checksum=True)
        add(f"pyarrow-{codec}-{version}.parquet", lambda name: pq.write_table(table, name, **options), pq.read_table)
    add(f"pandas-{codec}.parquet", lambda name: frame.to_parquet(name, compression=None if codec == "none" else codec), pd.read_parquet)
    own = codec.replace("none", "uncompressed")
    add(f"polars-{codec}.parquet", lambda name: polars.write_parquet(name, compression=own), pl.read_parquet)
    for version in ("v1", "v2"):
        add(f"duckdb-{codec}-{version}.parquet", copy(table, f"compression {own}, parquet_version {version}"), duck)
for codec in "uncompressed lz4 zstd".split():
    add(f"pyarrow-{codec}.feather", lambda name: feather.write_feather(table, name, codec, chunksize=700), feather.read_table)
    add(f"pyarrow-{codec}.arrows", lambda name: stream(name, None if codec == "uncompressed" else codec), lambda name: pa.ipc.open_stream(name).read_all())
    add(f"pandas-{codec}.feather", lambda name: frame.to_feather(name, compression=codec), pd.read_feather)
    add(f"polars-{codec}.arrow", lambda name: polars.write_ipc(name, compression=codec), lambda name: pl.read_ipc(name, memory_map=False))
    add(f"polars-{codec}.arrows", lambda name: polars.write_ipc_stream(name, compression=codec), pl.read_ipc_stream)
for ending in ("", ".gz", ".zst"):
    add(f"duckdb.csv{ending}", copy(flat, "header"), duck)
    add(f"duckdb.jsonl{ending}", copy(table, "format json"), duck)
add("pandas.csv", lambda name: flat.to_pandas().to_csv(name, index=False), pd.read_csv)
add("polars.csv", pl.from_arrow(flat).write_csv, pl.read_csv)
add("polars.jsonl", polars.write_ndjson, pl.read_ndjson)`;

test("each program's files have the values that it reads from them", async () => {
  const cwd = folder();
  const files = Object.entries(python(WRITERS, cwd, process.env.TABLES_PYTHON));
  assert.equal(files.length, 60);
  const cell = (value) => (value instanceof Uint8Array ? text(value) : String(value));
  for (const [i, [name, expected]] of files.entries()) {
    const threads = i % 4 === 0 ? { threads: 2, splitBytes: 20_000 } : {};
    await convert(join(cwd, name), join(cwd, "out"), threads);
    const rows = (await collect(readRecords(join(cwd, "out")))).map((record) =>
      Object.fromEntries(
        Object.entries(decodeExample(record)).flatMap(([key, values]) =>
          values ? [[key, Array.from(values, cell)]] : [],
        ),
      ),
    );
    assert.deepEqual(rows, expected, name);
  }
});

test("a dictionary that grows from batch to batch keeps its values", async () => {
  const cwd = folder();
  python(
    `
import pyarrow as pa
batch = lambda indices, words: pa.record_batch({"w": pa.DictionaryArray.from_arrays(pa.array(indices, pa.int8()), words)})
batches = [batch([0, None], ["a"]), batch([2, 0, 1], ["a", None, "c"])]
with pa.ipc.new_stream(input + "/a.arrows", batches[0].schema, options=pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)) as writer:
    output = [writer.write(one) for one in batches]`,
    cwd,
  );
  const records = (await collect(readRecords(join(cwd, "a.arrows")))).map((one) =>
    decodeExample(one),
  );
  assert.deepEqual(
    records.map(({ w }) => w && text(w[0])),
    ["a", undefined, "c", "a", undefined],
  );
});
