import functools
import http.server
import threading

import pytest


def source(spark, **options):
    return spark.read.format("tensorwire").options(**options)


def test_there_are_two_executor_processes(spark):
    executors = spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()
    assert len(executors) == 3  # With the driver.


def test_shards_of_tensorflow_are_read_with_a_merged_schema(spark, written):
    frame = source(spark).load(str(written / "shards"))
    assert frame.schema.simpleString() == (
        "struct<blob:binary,id:bigint,late:float,name:string,scores:array<float>,small:bigint>"
    )
    assert frame.rdd.getNumPartitions() == 3
    assert [tuple(row) for row in frame.collect()] == [
        (
            bytes([255, i % 256]),
            2**53 + i,
            i if i >= 900 else None,
            f"né {i}",
            [i / 4] * (i % 3),
            i % 2,
        )
        for i in range(1200)
    ]


def test_a_given_schema_is_read_from_ranges_of_a_plain_file(spark, written):
    schema = "small BOOLEAN, scores ARRAY<DOUBLE>, id LONG, absent INT"
    frame = source(spark, splitBytes=10_000).schema(schema).load(f"file://{written}/shards/*0-of-*")
    assert frame.rdd.getNumPartitions() > 2
    assert [tuple(row) for row in frame.collect()] == [
        (i % 2 == 1, [i / 4] * (i % 3), 2**53 + i, None) for i in range(400)
    ]


def test_a_value_that_does_not_fit_names_its_record(spark, written):
    with pytest.raises(
        Exception, match=r"00000-of-00003: record 0, .* out of range for an integer"
    ):
        source(spark).schema("id INT").load(str(written / "shards/train-00000-of-00003")).collect()


def test_sequence_examples_are_read_from_an_address(spark, written):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=written)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/sequence?signature=x"
        rows = source(spark, recordType="SequenceExample").load(address).collect()
        server.shutdown()
    assert [row.asDict() for row in rows] == [{"id": 7, "steps": [[1, 2], [], [3]]}]


def test_ranges_are_not_fooled_by_records_that_hold_records(spark, written):
    paths = [str(written / "nested"), str(written / "abc")]
    frame = source(spark, recordType="ByteArray", splitBytes=45_000).load(paths)
    assert frame.rdd.getNumPartitions() == 4
    payload = (written / "abc").read_bytes() * 500
    assert [row.byteArray for row in frame.collect()] == [payload] * 6 + [b"aaaa", b"bbbb", b"cccc"]


def test_damage_fails_the_job_or_is_skipped_and_reported(spark, written, tmp_path):
    damaged = tmp_path / "damaged"
    damaged.write_bytes((written / "abc").read_bytes().replace(b"bbbb", b"cbbb"))
    with pytest.raises(Exception, match="damaged: record 1, offset 20: the payload CRC"):
        source(spark, recordType="ByteArray").load(str(damaged)).collect()
    skipping = source(
        spark, recordType="ByteArray", onDamage="skip", damageReport=str(tmp_path / "report")
    )
    assert [row[0] for row in skipping.load(str(damaged)).collect()] == [b"aaaa", b"cccc"]
    [report] = (tmp_path / "report").iterdir()
    assert "record 1" in report.read_text() and "payload CRC" in report.read_text()


@pytest.mark.parametrize(
    ("options", "path", "message"),
    [
        (
            {"recordType": "Row"},
            "x",
            "recordType must be one of Example, SequenceExample, ByteArray",
        ),
        ({}, "hdfs://host/x", "hdfs:// cannot be opened"),
        ({}, "/no/such/folder", "/no/such/folder: No such file or directory"),
    ],
)
def test_what_is_missing_is_named(spark, options, path, message):
    with pytest.raises(Exception, match=message):
        source(spark, **options).load(path)
