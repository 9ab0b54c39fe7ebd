import os
from decimal import Decimal
from pathlib import Path

import pytest
from pyspark import TaskContext
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql.types import StructType

from pyspark_tensorwire.paths import check_overwrite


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


def test_only_a_folder_that_can_be_a_data_set_is_overwritten(spark, driver_folders, tmp_path):
    home, working = driver_folders
    (tmp_path / "link").symlink_to(working)
    (tmp_path / "checkout/.git").mkdir(parents=True)
    for path, message in [
        ("", "the path is empty"),
        ("file:", "the path is empty"),
        (".", "the working folder"),
        (tmp_path / "link", "the working folder"),
        (working.parent, "is or holds the"),
        (home, "the home folder"),
        (tmp_path / "checkout", "a Git checkout"),
    ]:
        with pytest.raises(Exception, match=message):
            save(spark.range(1), path, "overwrite")
    assert (working / "precious").exists() and (home / "precious").exists()
    # Only the check is called, so that even a fault in it could remove nothing.
    with pytest.raises(PermissionError, match="the root folder"):
        check_overwrite(Path("/"))


@pytest.mark.parametrize("path", ["dbfs:/mnt/out", "hdfs:/x", "s3a://b/x", "file://host/x"])
def test_another_file_system_is_refused(spark, driver_folders, path):
    with pytest.raises(
        Exception, match="can only be read" if "s3a" in path else "cannot be opened"
    ):
        save(spark.range(1), path)
    assert not list(driver_folders[1].glob("*:"))


def test_hadoop_picks_the_codec_by_the_ending(spark, tmp_path):
    save(spark.range(1, numPartitions=1), tmp_path, codec="zlib")
    [written] = tmp_path.glob("part-*")
    hadoop = spark._jvm.org.apache.hadoop
    factory = hadoop.io.compress.CompressionCodecFactory(spark._jsc.hadoopConfiguration())
    assert written.suffix == ".deflate"
    assert factory.getCodec(hadoop.fs.Path(str(written))).getDefaultExtension() == ".deflate"


def test_partitioned_output_is_refused_and_not_written_flat(spark, tmp_path):
    writer = spark.range(2).selectExpr("id", "id AS k").write.format("tensorwire")
    with pytest.raises(Exception, match="(?i)partition"):
        writer.partitionBy("k").mode("append").save(str(tmp_path))
    assert not list(tmp_path.glob("part-*"))
