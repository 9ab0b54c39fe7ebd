import gzip
import os

import numpy as np
import pyarrow as pa
import pytest
from support import WALKS, WEATHER, example, frames, numbered, plain, raises, save

import tensorwire as tw


def written(path, *items, **options):
    with tw.Writer(path, **options) as writer:
        for item in items:
            writer.write(item)
    return [plain(record) for record in tw.open(writer.files)]


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        (7, [7]),
        (True, [1]),
        ([1, 2**63 - 1], [1, 2**63 - 1]),
        ((1, 0.5), [1.0, 0.5]),
        ("é", ["é".encode()]),
        ([b"a\0", "b"], [b"a\0", b"b"]),
        (bytearray(b"ab"), [b"ab"]),
        (None, None),
        (np.float32(0.5), [0.5]),
        ([np.int8(1), np.uint64(2**62 + 1)], [1, 2**62 + 1]),
        (np.arange(6, dtype=">u2")[::2], [0, 2, 4]),
        (np.array([0.5], np.float16), [0.5]),
        (np.array(["a", "é"]), [b"a", "é".encode()]),
        (np.array([], np.int32), []),
    ],
)
def test_a_value_has_protobufs_bytes(value, stored):
    assert tw.encode_example({"x": value}) == example({"x": stored})


def test_shapes_members_and_steps_are_kept():
    record = {
        "m": np.arange(6).reshape(3, 2).T,
        "a": {"b": {"c": 1}},
        "s": [[1], np.array([2, 3], np.int8), []],
    }
    features = {"m": [0, 2, 4, 1, 3, 5], "m/shape": [2, 3], "a/b/c": [1]}
    assert tw.encode_example(record) == example(features, {"s": [[1], [2, 3], []]})
    assert tw.encode_sequence_example(
        {"s": 1}, {"s": [1.0], "t": []}, kinds={"s": "int64"}
    ) == example({"s": [1]}, {"s": [[1]], "t": []})


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"x": 2**63}, "out of the range of int64"),
        ({"x": np.array([2**63], np.uint64)}, "out of the range of int64"),
        ({"x": 1700000001.5}, r'would change as a 32-bit float; kinds=\{"x": "float"\}'),
        ({"x": np.array([1e300])}, "would change as a 32-bit float"),
        ({"x": [0.5, 2**24 + 1]}, "would change as a 32-bit float"),
        ({"x": [1, "a"]}, "several kinds"),
        ({"x": [np.int8(1), "a"]}, "several kinds"),
        ({"x": [1, None]}, "or None"),
        ({"x": 1j}, "complex128"),
        ({"x": {1, 2}}, "is a set"),
        ({"x": np.ma.array([1, 2], mask=[0, 1])}, "masked"),
        ({"x": "\ud800"}, "not valid Unicode"),
        ({"x": [[[1], [2]]]}, "flat list"),
        ({"x": {"y": 1}, "x/y": 2}, "given twice"),
        ({1: 1}, "must be a string"),
    ],
)
def test_what_would_be_changed_is_refused(record, message):
    with raises(message):
        tw.encode_example(record)


def test_a_refused_record_is_left_out_and_the_first_fixes_the_kinds(tmp_path):
    with tw.Writer(tmp_path / "t") as writer:
        writer.write({"n": 1, "f": 0.5})
        with raises(r't: record 1: feature "n" is 1.5 here, but was int64 before; kinds='):
            writer.write({"new": b"x", "n": 1.5})
        writer.write({"n": 2.0, "f": 2, "new": 3})
    expected = [example({"n": [1], "f": [0.5]}), example({"n": [2], "f": [2.0], "new": [3]})]
    assert (tmp_path / "t").read_bytes() == frames(expected)


def test_rounding_is_told_once_unless_it_is_declared(tmp_path):
    with pytest.warns(tw.TensorwireWarning, match="is rounded") as caught:
        written(tmp_path / "t", {"x": 1 / 3}, {"x": 2 / 3, "t": 1.7e9 + 1}, kinds={"t": "float"})
    assert len(caught) == 1


def test_shards_appear_together_or_not_at_all(tmp_path):
    with tw.Writer(tmp_path / "t", shards=2, compression="gzip") as writer:
        for record in numbered(0, 5):
            writer.write(record)
        assert all(name.startswith(".") for name in os.listdir(tmp_path))
    with pytest.raises(ZeroDivisionError), tw.Writer(tmp_path / "t", shards=2) as failing:
        failing.write({"text": bytes(2**21)})
        failing.write({"x": 1 / 0})
    assert sorted(map(str, tmp_path.iterdir())) == writer.files and writer.records == 5
    assert gzip.decompress((tmp_path / "t-00001-of-00002").read_bytes()) == frames(
        numbered(0, 5)[1::2]
    )
    with raises("overwrite=True"):
        tw.Writer(tmp_path / "t", shards=1)
    assert written(tmp_path / "t", {"a": 1}, shards=1, overwrite=True) == [{"a": [1]}]
    assert os.listdir(tmp_path) == ["t-00000-of-00001"]


def test_a_writer_that_has_lost_records_publishes_nothing(tmp_path):
    with raises("closed, or has failed"), tw.Writer(tmp_path / "t", max_record_bytes=100) as writer:
        with raises("max_record_bytes", "LIMIT"):
            writer.write({"x": bytes(200)})
    forgotten = tw.Writer(tmp_path / "u")
    forgotten.write({"x": 1})
    with pytest.warns(tw.TensorwireWarning, match="never closed"):
        del forgotten
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("t.parquet", "any_name=True"), ("no/t", "No such file"), ("t@2", "shard set")],
)
def test_a_bad_name_is_refused(tmp_path, name, message):
    with raises(message):
        tw.Writer(tmp_path / name)


@pytest.mark.parametrize("path", [WEATHER, WALKS])
def test_records_batches_and_data_sets_are_written_as_they_were_read(tmp_path, path):
    data = tw.open(path)
    for items in (data, data.batches(7), [data]):
        assert written(tmp_path / "t", *items) == plain(data[:])


def test_columns_of_ones_own_are_rows(tmp_path):
    sparse = tw.SparseTensor([[1, 2]], np.float32([0.5]), [2, 3])
    batch = tw.Batch(id=np.arange(2), m=np.ones((2, 1, 2), bool), text=["a", None], x=sparse)
    first, second = written(tmp_path / "t", batch)
    assert plain(tw.deserialize_sparse([first.pop("x"), second.pop("x")])) == plain(sparse)
    common = {"m": [1, 1], "m/shape": [1, 2]}
    assert (first, second) == ({"id": [0], "text": [b"a"], **common}, {"id": [1], **common})
    with raises("has 1 rows, but 'a' has 2"):
        written(tmp_path / "t", tw.Batch(a=[1, 2], b=[1]))
    with raises("offsets that do not fit"):
        written(tmp_path / "t", tw.Batch(a=tw.Ragged(np.arange(2), np.array([0, 3]))))


def test_a_table_follows_the_rule_on_values(tmp_path):
    table = pa.table({"id": [1.0, None, 16777217.0], "s": [{"t": "a"}, None, {"t": "é"}]})
    expected = [{"id": [1], "s/t": [b"a"]}, {}, {"id": [16777217], "s/t": ["é".encode()]}]
    in_rows = pa.Table.from_batches(table.to_batches(1))
    assert (
        written(tmp_path / "t", in_rows) == written(tmp_path / "t", table.to_reader()) == expected
    )
    with raises(r'the first rows made "id" float.*kinds=\{"id": "int64"\}'):
        written(tmp_path / "u", in_rows.to_reader())
    assert written(tmp_path / "t", in_rows.to_reader(), kinds={"id": "int64"}) == expected
    with raises("row 1: 1700000001.5 .* would change"):
        written(tmp_path / "u", pa.table({"at": [0.5, 1700000001.5]}))
    with raises('"id" is bytes here, but was int64'):
        written(tmp_path / "u", table, pa.table({"id": ["a"]}))
    assert written(tmp_path / "t", pa.table({"n": [1]}), kinds={"n": "float"})[0]["n"][
        0
    ].is_integer()
    assert os.listdir(tmp_path) == ["t"]


def test_a_file_may_be_rewritten_from_itself(tmp_path):
    path = save(tmp_path / "t", numbered(0, 4))
    assert written(path, tw.open(path, where="id > 1", features="id")) == [{"id": [2]}, {"id": [3]}]


def test_a_batch_with_another_column_is_still_many_records(tmp_path):
    spec = {"id": tw.FixedLenFeature([], "int64")}
    batch = next(tw.open(save(tmp_path / "in", numbered(0, 2)), spec=spec).batches())
    more = {"y": np.array([5, 6])}
    assert written(tmp_path / "t", batch | more, more | batch, batch.copy()) == [
        *[{"id": [0], "y": [5]}, {"id": [1], "y": [6]}] * 2,
        *[{"id": [0]}, {"id": [1]}],
    ]


@pytest.mark.parametrize("take", [lambda data: data, lambda data: next(data.batches())])
def test_the_padding_of_a_spec_is_not_written(tmp_path, take):
    records = [example({}, {"s": steps}) for steps in ([[1], [2], [3]], [[4]])]
    spec = {"s": tw.FixedLenSequenceFeature([], "int64")}
    data = tw.open(save(tmp_path / "in", records), sequence_spec=spec)
    assert written(tmp_path / "t", take(data)) == [{"s": [[1], [2], [3]]}, {"s": [[4]]}]


def test_kinds_apply_to_a_data_set(tmp_path):
    data = tw.open(save(tmp_path / "in", numbered(0, 2)))
    written(tmp_path / "t", data, kinds={"id": "float"})
    assert tw.open(tmp_path / "t")[1]["id"].dtype == np.float32
