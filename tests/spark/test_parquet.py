"""Parquet that Spark writes, with each of its codecs, against Spark's own reading of it."""

import json
import subprocess
from pathlib import Path

import pytest

import tensorwire as tw

COLUMNS = {
    "id": "id * 1000000007",
    "x": "if(id % 7 = 0, null, id / 8)",
    "price": "cast(id / 4 as decimal(10, 2))",
    "word": "concat('é', id % 5)",
    "list": "sequence(0, id % 3)",
    "at": "timestamp_micros(id * 86400000001)",
    "part": "id % 2",
}


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "lz4", "lz4_raw", "zstd"])
def test_each_codec_gives_the_values_that_spark_reads(spark, tmp_path, codec):
    path = str(tmp_path / "table")
    frame = spark.range(500).selectExpr(*(f"{text} as {name}" for name, text in COLUMNS.items()))
    frame.write.partitionBy("part").parquet(path, compression=codec)
    rows = spark.read.parquet(path).selectExpr(
        "id", "x", "double(price) as price", "word", "list", "unix_micros(at) as at", "part"
    )
    expected = [
        {
            name: value if isinstance(value, list) else [value]
            for name, value in row.asDict().items()
            if value is not None
        }
        for row in rows.orderBy("id").collect()
    ]
    command = [Path(__file__).parents[2] / "dist/cli/main.cjs", "cat", path]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    assert sorted(map(json.loads, lines), key=lambda record: record["id"]) == expected
    records = [
        {
            name: [v.decode() for v in values] if name == "word" else values.tolist()
            for name, values in record.items()
        }
        for record in tw.open(path)
    ]
    assert sorted(records, key=lambda record: record["id"]) == expected
