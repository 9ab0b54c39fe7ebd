import os
from decimal import Decimal

import pytest
from pyspark import TaskContext
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql.types import StructType


def save(frame, path, mode="append", **options):
    frame.write.format("tensorwire").mode(mode).options(**options).save(str(path))


def ids(spark, path):
    return sorted(
        row.id
        for row in spark.read.format("tensorwire").schema("id LONG").load(str(path)).collect()
    )


def test_tensorflow_reads_back_each_type_in_each_compression(spark, read_back, tmp_path):
    ddl = "i INT, l LONG, t BOOLEAN, d DOUBLE, m DECIMAL(9,2), s STRING, b BINARY, a ARRAY<STRING>"
    schema = StructType.fromDDL(ddl).add("v", VectorUDT())
    full = (
        -1,
        -(2**63),
        True,
        0.5,
        Decimal("-12.25"),
        "é",
        b"raw",
        ["x", ""],
        Vectors.sparse(3, {1: 2}),
    )
    gaps = (None, None, None, None, None, None, None, [], Vectors.dense(4))
    frame = spark.createDataFrame([full, gaps], schema).coalesce(1)
    save(frame, tmp_path / "gzip", codec="org.apache.hadoop.io.compress.GzipCodec")
    steps = spark.createDataFrame([(7, [[1.5], []])], "id INT, steps ARRAY<ARRAY<FLOAT>>")
    save(steps, tmp_path / "zlib", codec="deflate", recordType="SequenceExample")
    raw = (
        spark.read.format("tensorwire")
        .option("recordType", "ByteArray")
        .load(str(tmp_path / "zlib"))
    )
    save(raw, tmp_path / "raw", recordType="ByteArray")

    rows, sequences, copied = read_back(*(tmp_path / name for name in ("gzip", "zlib", "raw")))
    assert rows == [
        {
            "i": [-1],
            "l": [-(2**63)],
            "t": [1],
            "d": [0.5],
            "m": [-12.25],
            "s": ["é"],
            "b": ["raw"],
            "a": ["x", ""],
            "v": [0, 2, 0],
        },
        {"a": [], "v": [4]},
    ]
    assert sequences == copied == [{"id": [7], "steps": [[1.5], []]}]
    again = spark.read.format("tensorwire").schema(schema).load(str(tmp_path / "gzip")).collect()
    assert [tuple(row) for row in again] == [(*full[:-1], Vectors.dense(0, 2, 0)), gaps]


def failing(frame, markers, attempts):
    """Partition 1 fails after 15,000 rows have gone to the command, so many times."""

    def rows(partition):
        task = TaskContext.get()
        for count, row in enumerate(partition):
            if count == 15_000 and task.partitionId() == 1 and task.attemptNumber() < attempts:
                (markers / str(task.attemptNumber())).touch()
                raise RuntimeError("this attempt fails")
            yield row

    return frame.rdd.mapPartitions(rows).toDF(frame.schema)


def test_a_task_that_fails_once_neither_loses_nor_repeats_a_row(spark, read_back, tmp_path):
    save(failing(spark.range(60_000, numPartitions=3), tmp_path, 1), tmp_path / "out")
    assert (tmp_path / "0").exists()
    assert [name[:10] for name in sorted(os.listdir(tmp_path / "out"))] == [
        "_SUCCESS",
        "part-00000",
        "part-00001",
        "part-00002",
    ]
    assert [row["id"][0] for row in read_back(tmp_path / "out")[0]] == list(range(60_000))


def test_a_job_that_fails_leaves_the_earlier_output(spark, tmp_path):
    save(spark.range(3), tmp_path / "out")
    with pytest.raises(Exception, match="this attempt fails|aborted"):
        save(
            failing(spark.range(40_000, numPartitions=2), tmp_path, 9),
            tmp_path / "out",
            "overwrite",
        )
    assert ids(spark, tmp_path / "out") == [0, 1, 2]


def test_save_modes(spark, tmp_path):
    one = lambda number: spark.range(number, number + 1, numPartitions=1)  # noqa: E731
    save(one(1), tmp_path, ifExists="error")
    save(one(2), tmp_path)
    save(one(3), tmp_path, ifExists="ignore")
    with pytest.raises(Exception, match="already has data"):
        save(one(4), tmp_path, ifExists="error")
    assert ids(spark, tmp_path) == [1, 2]
    save(one(5), tmp_path, "overwrite")
    assert ids(spark, tmp_path) == [5]
    save(one(6).where("id < 0").repartition(1), tmp_path, "overwrite")
    assert ids(spark, tmp_path) == []


def test_a_column_that_cannot_be_stored_is_named(spark, tmp_path):
    with pytest.raises(Exception, match="when"):
        save(spark.sql("SELECT current_date() AS `when`"), tmp_path)
    assert not list(tmp_path.glob("part-*"))
