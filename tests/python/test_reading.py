import copy
import gzip
import io
import json
import os
import pickle
import random
import shutil

import numpy as np
import pytest
from support import (
    WALKS,
    WEATHER,
    command,
    example,
    frames,
    ids_in,
    numbered,
    plain,
    raises,
    report,
    save,
)

import tensorwire as tw


def ids(records):
    return [int(record["id"][0]) for record in records]


def test_a_record_is_a_dict_of_vectors_and_lists_of_bytes(tmp_path):
    stored = {"a": [1, -(2**63)], "b": [0.5], "c": [b"x\0", b""], "empty": [], "none": None}
    data = tw.open(save(tmp_path / "t", [example(stored, {"steps": [[1], [], [2, 3]]})]))
    for record in (data[0], next(iter(data))):
        assert plain(record) == {**stored, "steps": [[1], [], [2, 3]]}
        assert (record["a"].dtype, record["b"].dtype) == (np.int64, np.float32)
        assert (type(record["c"]), type(record["steps"])) == (list, tw.FeatureList)


@pytest.mark.parametrize("name", ["t", "t.gz"])
@pytest.mark.parametrize("where", [None, "id in (0, 1, 700, 2999) or parity = 'odd' and id > 2000"])
def test_any_record_is_found_by_its_number(tmp_path, name, where):
    paths = [
        save(tmp_path / f"{i}{name}", numbered(*ends))
        for i, ends in enumerate([(0, 900), (0, 0), (900, 3000)])
    ]
    kept = [i for i in range(3000) if not where or i in (0, 1, 700) or i % 2 and i > 2000]
    data = tw.open(paths, where=where)
    order = random.Random(1).sample(range(len(kept)), 60)
    assert len(data) == len(kept) and ids(data) == kept
    assert ids(data[i] for i in order) == ids(data[np.array(order)]) == [kept[i] for i in order]
    assert ids([data[-1], data[np.int32(2)]]) == [kept[-1], kept[2]]
    assert ids(data[400:10:-37]) == kept[400:10:-37]
    assert data.record(3) == numbered(kept[3], kept[3] + 1)[0]
    for key in (len(kept), -len(kept) - 1, 2**70):
        with pytest.raises(IndexError):
            data[key]
    with pytest.raises(TypeError):
        data["id"]


def test_an_empty_file_has_no_records(tmp_path):
    data = tw.open(save(tmp_path / "t", []))
    assert (len(data), list(data), list(data.batches(2, threads=2)), bool(data)) == (
        0,
        [],
        [],
        False,
    )


def test_globs_skip_hidden_files_unless_they_name_them(tmp_path):
    for i, name in enumerate(["a1", "a2", "b/a3", "_a4", "c[1]"]):
        save(tmp_path / name, numbered(i, i + 1))
    for pattern, expected in {
        "*a?": [0, 1],
        "**/a*": [0, 1, 2],
        "_a*": [3],
        "{a2,b}": [1, 2],
        "c[1]": [4],
    }.items():
        assert ids(tw.open(tmp_path / pattern)) == expected
    with raises("no file matches"):
        tw.open(tmp_path / "z*")
    with raises("z: No such file", "IO"):
        tw.open(tmp_path / "z")


def test_file_objects_are_read_from_where_they_stand(tmp_path):
    file = io.BytesIO(b"xx" + frames(numbered(0, 5)))
    file.seek(2)
    with gzip.open(save(tmp_path / "t.gz", numbered(5, 7))) as unzipped:
        data = tw.open([file, unzipped, f"file://{save(tmp_path / 'u', numbered(7, 8))}"])
        assert (ids(data), ids(data[::-1])) == ([*range(8)], [*range(8)][::-1])
    with open(WEATHER) as text, raises("open it with 'rb'"):
        tw.open(text)


def test_a_pipe_is_read_once():
    reading, writing = os.pipe()
    os.write(writing, frames(numbered(0, 3)))
    os.close(writing)
    with open(reading, "rb") as pipe:
        data = tw.open(pipe)
        assert "Dataset" in repr(data) and ids(list(data)) == [0, 1, 2]
        for again in (len, list):
            with raises("can be read only once"):
                again(data)


def test_the_splits_of_the_command_are_inputs(tmp_path):
    lines = command("split", save(tmp_path / "t", numbered(0, 900)), "--split-bytes=20000").stdout
    parts = [ids(tw.open(line)[:]) for line in lines.splitlines()]
    assert len(parts) > 1 and sum(parts, []) == list(range(900))


def test_a_relative_name_outlasts_a_change_of_folder(tmp_path, monkeypatch):
    save(tmp_path / "t", numbered(0, 2))
    monkeypatch.chdir(tmp_path)
    data = tw.open("t")
    monkeypatch.chdir("/")
    assert ids(data) == ids(pickle.loads(pickle.dumps(data))) == [0, 1]


def test_it_pickles_small_and_its_index_is_not_made_twice(tmp_path):
    path = tmp_path / "t"
    data = tw.open(save(path, numbered(0, 5000)), where="id > 9")
    assert len(data) == 4990 and len(pickle.dumps(data)) < 1500
    pickled, before = pickle.dumps(data), path.stat()
    with path.open("r+b") as file:  # Damage, which another pass would meet.
        file.seek(30)
        file.write(b"?")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ids(pickle.loads(pickled)[-1:]) == [4999]
    del data
    with raises("record 0 at offset 0", "CORRUPT"):
        len(pickle.loads(pickled))


def test_a_copy_outlives_the_table_that_it_was_made_from(tmp_path):
    (tmp_path / "t.csv").write_text("id\n1\n2\n")
    data = tw.open(tmp_path / "t.csv")
    other = copy.deepcopy(data)
    assert ids(other) == [1, 2]
    del data
    assert ids(other[:]) == [1, 2]


def test_a_file_that_changes_is_not_read_by_its_old_index(tmp_path):
    data = tw.open(save(tmp_path / "t", numbered(0, 3)))
    assert len(data) == 3
    save(tmp_path / "t", numbered(4, 8))
    with raises("has changed since it was opened"):
        data[0]


def test_specs_give_tensorflows_shapes_and_defaults(tmp_path):
    path = save(tmp_path / "t", [example({"x": [1, 2, 3, 4], "s": [b"a"]}), example({"s": [b"b"]})])
    spec = {
        "x": tw.FixedLenFeature([2, 2], np.int64, [0, 0, 0, 9]),
        "s": tw.FixedLenFeature([], "string"),
        "r": tw.RaggedFeature("int64", value_key="x"),
    }
    data = tw.open(path, spec=spec)
    assert plain(data[1]) == plain(list(data)[1]) == {"x": [[0, 0], [0, 9]], "s": b"b", "r": []}
    assert plain(next(data.batches())) == {
        "x": [[[1, 2], [3, 4]], [[0, 0], [0, 9]]],
        "s": [b"a", b"b"],
        "r": [[1, 2, 3, 4], []],
    }
    strict = tw.open(path, spec={"x": tw.FixedLenFeature([4], "int64")})
    for read in (list, lambda data: data[1], lambda data: list(data.batches(threads=2))):
        with raises("t: record 1 at offset .*is required", "MISMATCH"):
            read(strict)


def test_padded_feature_lists_come_with_their_lengths():
    spec = {"position": tw.FixedLenSequenceFeature([2], "float32")}
    batch = next(tw.open(WALKS, sequence_spec=spec).batches(4))
    steps = [len(record["position"]) for record in tw.open(WALKS)[:4]]
    assert batch.lengths["position"].tolist() == steps
    assert batch["position"].shape == (4, max(steps), 2)


@pytest.mark.parametrize("how", ["schema", "stats", "check"])
def test_reports_are_those_of_the_command(how):
    assert getattr(tw.open(WEATHER), how)() == report(how, WEATHER)


def test_a_check_is_against_a_filtered_data_set_or_its_statistics():
    early, late = (tw.open(WEATHER, where=f"day {test} 100") for test in ("<", ">="))
    for reference in (early, early.stats()):
        found = {
            (one["check"], one["feature"]) for one in late.check(against=reference)["findings"]
        }
        assert ("drift", "day") in found and all(check != "overlap" for check, _ in found)
    assert [one["count"] for one in late.check(against=WEATHER, max_drift=1)["findings"]][-1] == 100


def test_its_repr_says_what_it_has_seen_and_escapes_it(tmp_path):
    data = tw.open(save(tmp_path / "t", [example({"<b>\x1b[2J": [1]}), example({"n": [0.5, 1.0]})]))
    assert repr(data).splitlines()[1:] == [
        "stored in the first 2 records:",
        "  <b>\\x1b[2J  int64  length 1, in 1 of them",
        "  n           float  length 2, in 1 of them",
    ]
    assert "&lt;b&gt;" in data._repr_html_() and "<b>" not in data._repr_html_()
    assert len(data) == 2 and repr(data).startswith(f"tensorwire.Dataset({tmp_path}/t, 2 records)")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wher": "day > 1"}, "did you mean where"),
        ({"where": "not (dya > 1)"}, 'did you mean "day".*allow="unknown-features"'),
        ({"where": "day >"}, "column"),
        ({"allow": "everything"}, "allow must be one of"),
        ({"delimiter": ";"}, "is for tables"),
        ({"raw": {"x": "float32[-1,-1]"}}, "at most one is -1"),
        ({"features": [1]}, "must be a string"),
        ({"spec": {"day": tw.FixedLenFeature([], "int32")}}, "'day'.*not int32"),
        ({"max_record_bytes": -1}, "whole number"),
    ],
)
def test_a_wrong_option_is_refused_when_it_is_opened(options, message):
    with raises(message):
        tw.open(WEATHER, **options)


def test_a_missing_shard_stops_a_read_but_not_a_check(tmp_path):
    shutil.copy(save(tmp_path / "t-00000-of-00003", numbered(0, 1)), tmp_path / "t-00002-of-00003")
    with raises('give allow="missing-shards"'):
        len(tw.open(tmp_path))
    assert [one["check"] for one in tw.open(tmp_path).check()["findings"]] == ["shards"]
    with pytest.warns(tw.TensorwireWarning) as caught:
        assert ids_in(tw.open(tmp_path, allow="missing-shards").batches()) == [0, 0]
    assert caught[0].filename.endswith("support.py")


def test_a_read_by_number_warns_of_a_misspelt_feature():
    with pytest.warns(tw.TensorwireWarning, match='did you mean "day"'):
        assert tw.open(WEATHER, features=["dya"])[0] == {}


def test_a_shuffle_needs_a_buffer():
    with raises("buffer must be a whole number from 1"):
        tw.open(WEATHER).batches(shuffle=1, buffer=0)


def test_array_record_is_written_and_read_at_random_by_its_own_index(tmp_path):
    with tw.Writer(tmp_path / "data.array_record", shards=2) as writer:
        for number in range(3000):
            writer.write({"id": number, "text": b"words " * (number % 50)})
    data = tw.open(tmp_path)
    in_order = [record["id"][0] for record in data]
    assert in_order == [*range(0, 3000, 2), *range(1, 3000, 2)]
    assert len(data) == 3000
    for position in [2999, 0, 1500, 1499, 7, 8]:
        assert data[position]["id"][0] == in_order[position]

    first = tmp_path / "data.array_record-00000-of-00002"
    damaged = bytearray(first.read_bytes())
    damaged[120] ^= 1
    first.write_bytes(damaged)
    data = tw.open(tmp_path)
    assert data[1499]["id"][0] == 2998
    with pytest.raises(tw.TensorwireError, match="hash does not match"):
        data[0]


def test_a_tfds_folder_of_array_record_is_sliced_and_filtered_by_class_name(tmp_path):
    with tw.Writer(tmp_path / "d-train.array_record", shards=1) as writer:
        for number in range(100):
            writer.write({"id": number, "label": number % 2})
    splits = [{"name": "train", "shardLengths": ["100"]}]
    info = {"name": "d", "fileFormat": "array_record", "splits": splits}
    (tmp_path / "dataset_info.json").write_text(json.dumps(info))
    label = {"classLabel": {"numClasses": "2"}}
    tree = {"featuresDict": {"features": {"label": label}}}
    (tmp_path / "features.json").write_text(json.dumps(tree))
    (tmp_path / "label.labels.txt").write_text("cat\ndog\n")

    data = tw.open(f"{tmp_path}:train[40:46]")
    assert [record["id"][0] for record in data] == list(range(40, 46))
    assert (len(data), data[5]["id"][0]) == (6, 45)
    dogs = tw.open(f"{tmp_path}:train[94:]", where='label = "dog"')
    assert [record["id"][0] for record in dogs] == [95, 97, 99]
