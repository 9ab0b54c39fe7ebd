"""Filters, and the data sets and options that stop a read."""

import json
import shutil

import pytest

SETTING = "spark.sql.python.filterPushdown.enabled"


def test_no_filter_stays_with_a_data_frame(spark, written):
    spark.conf.set(SETTING, "true")
    try:
        reader = spark.read.format("tensorwire").option("pushFilters", "true")
        frame = reader.schema("small LONG").load(str(written / "shards"))
        assert (frame.where("small = 1").count(), frame.count()) == (600, 1200)
    finally:
        spark.conf.unset(SETTING)


def test_an_expression_is_applied_before_rows_reach_spark(spark, written):
    reader = spark.read.format("tensorwire").option("where", "small = 1 and len(scores) = 2")
    rows = reader.schema("name STRING").load(str(written / "shards")).collect()
    assert [row.name for row in rows] == [f"né {i}" for i in range(5, 1200, 6)]


def test_a_misspelled_name_or_option_stops_the_read(spark, written):
    for options, message in [
        ({"where": "smal = 1"}, 'did you mean "small"'),
        ({"wehre": "small = 1"}, "did you mean where"),
        ({"pathGlobFilter": "*0*"}, "not supported"),
    ]:
        reader = spark.read.format("tensorwire").options(**options).schema("small LONG")
        with pytest.raises(Exception, match=message):
            reader.load(str(written / "shards")).count()


def test_a_missing_or_short_shard_stops_the_read_unless_it_is_allowed(spark, written, tmp_path):
    shard = next(
        path for path in sorted((written / "shards").iterdir()) if path.stat().st_size > 99
    )
    whole = spark.read.format("tensorwire").load(str(shard)).count()
    for name, file in [("gap", "t-00000-of-00002"), ("short", "d-train.tfrecord-00000-of-00001")]:
        (tmp_path / name).mkdir()
        shutil.copy(shard, tmp_path / name / file)
    info = {"name": "d", "splits": [{"name": "train", "shardLengths": [whole + 1]}]}
    (tmp_path / "short/dataset_info.json").write_text(json.dumps(info))
    for name in ["gap", "short"]:
        reader = spark.read.format("tensorwire").schema("small LONG")
        with pytest.raises(Exception, match="allow.+missing.shards"):
            reader.load(str(tmp_path / name)).count()
        assert reader.option("allow", "missing-shards").load(str(tmp_path / name)).count() == whole
