import gc
import json
import struct
import zlib

import numpy as np
import pytest
from support import example, ids_in, numbered, plain, raises, real, save

import tensorwire as tw


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Enough that threads take several parts. The last has the same records compressed."""
    folder = tmp_path_factory.mktemp("batches")
    with tw.Writer(folder / "all") as writer:
        for id in range(12_000):
            writer.write({"id": id, "text": bytes(700 + id % 300)})
    records = list(tw.open(folder / "all").records())
    for name, begin, end in [
        ("a", 0, 5001),
        ("b", 5001, 5001),
        ("c", 5001, 12_000),
        ("z.gz", 0, 12_000),
    ]:
        with tw.Writer(folder / name) as writer:
            for record in records[begin:end]:
                writer.write(record)
    return [str(folder / name) for name in ("a", "b", "c", "z.gz")]


@pytest.mark.parametrize(
    ("chosen", "opening", "feeding"),
    [
        (slice(3), {}, {}),
        (slice(3, 4), {}, {}),
        (slice(3), {"where": "len(text) = 1 and id != 5"}, {"drop_remainder": True}),
        (slice(4), {"on_damage": "skip"}, {"shuffle": 3, "buffer": 50, "shard": (1, 2)}),
    ],
)
def test_threads_give_the_same_whole_batches(files, chosen, opening, feeding):
    data = tw.open(files[chosen], **opening)
    alone, shared = (
        [batch["id"].values.tolist() for batch in data.batches(77, threads=threads, **feeding)]
        for threads in (1, 3)
    )
    assert alone == shared and {len(batch) for batch in alone[:-1]} == {77}
    assert (len(alone[-1]) == 77) == ("drop_remainder" in feeding)
    if not feeding:
        assert sum(alone, []) == list(range(12_000))


def test_arrays_stay_valid_for_as_long_as_they_are_held(files):
    batches = tw.open(files[:3]).batches(5000, threads=2)
    held = next(batches)["id"].values[10:]
    del batches
    gc.collect()
    assert sum(ids_in(tw.open(files[:3]).batches(5000, shuffle=1))) == sum(range(12_000))
    assert held.tolist() == list(range(10, 5000))


@pytest.mark.parametrize("features", [None, ["late", "steps", "one"]])
def test_a_type_does_not_depend_on_the_batch(tmp_path, features):
    records = [example({"one": [1]})] * 2 + [
        example({"one": [1, 2], "late": [0.5]}, {"steps": [[b"a"]]})
    ]
    first, second = tw.open(save(tmp_path / "t", records), features=features).batches(2)
    for batch in (first, second):
        assert (batch["one"].values.dtype, batch["late"].values.dtype) == (np.int64, np.float32)
        assert batch["steps"].values.values.dtype == object
    assert (first.size, first["late"].tolist(), first["late"].present.tolist()) == (
        2,
        [[], []],
        [False] * 2,
    )
    assert second["steps"].tolist() == [[[b"a"]]]
    with pytest.raises(KeyError):
        first["nowhere"]


def test_a_ragged_column_is_indexed_sliced_and_padded():
    rows = tw.Ragged(np.arange(5), np.array([0, 2, 2, 5]))
    assert (rows[-1].tolist(), rows[1:].tolist(), rows.lengths.tolist()) == (
        [2, 3, 4],
        [[], [2, 3, 4]],
        [2, 0, 3],
    )
    assert rows.padded(-1).tolist() == [[0, 1, -1], [-1, -1, -1], [2, 3, 4]]
    assert tw.Ragged(rows, np.array([0, 1, 3])).padded().shape == (2, 2, 3)


def test_raw_layouts_shape_records_and_batches(tmp_path):
    records = [
        example(
            {"pixels": [bytes(range(i, i + 6))], "points": [0.5] * 2 * i, "wide": [1] * 2 * (i + 1)}
        )
        for i in (1, 1, 2)
    ]
    raw = {"pixels": "uint8[2,3]", "points": (np.float32, (-1, 2)), "wide": "int8[2,?]"}
    data = tw.open(save(tmp_path / "t", records), raw=raw)
    assert plain(data[2]["pixels"]) == [[2, 3, 4], [5, 6, 7]]
    for batch in data.batches(2):
        assert (batch["pixels"].dtype, batch["pixels"].shape) == (np.uint8, (batch.size, 2, 3))
        assert (type(batch["points"]), batch["points"].values.shape) == (tw.Ragged, (2, 2))
        assert [one.shape[0] for one in batch["wide"]] == [2] * batch.size
    with raises(r"record 0 .*declared as uint8\[5\]"):
        tw.open(tmp_path / "t", raw="pixels=uint8[5]")[0]
    save(tmp_path / "t", [records[0], example({})])
    with raises('record 1 .*has no tensor "pixels"'):
        list(tw.open(tmp_path / "t", raw=raw).batches())


def test_sparse_parts_are_paired_and_stacked(tmp_path):
    records = [
        example({"i": [1, 3], "v": [0.5, 1.5], "n": [4]}),
        example({"i": [0], "v": [2.0], "n": [5]}),
    ]
    data = tw.open(save(tmp_path / "t", records), sparse={"x": ["i", "v", "n"]}, features=["x"])
    assert plain(data[0]) == {"x": [[[1], [3]], [0.5, 1.5], [4]]}
    [batch] = data.batches()
    assert list(batch) == ["x"]
    assert batch["x"].to_dense().tolist() == [[0, 0.5, 0, 1.5, 0], [2, 0, 0, 0, 0]]


def test_an_episode_of_encoded_steps_arrives_in_its_shapes(tmp_path):
    def tensor(dtype, shape, **more):
        return {"tensor": {"dtype": dtype, "shape": {"dimensions": shape}, **more}}

    step = {"depth": tensor("int16", [2], encoding="zlib"), "done": tensor("bool", [])}
    steps = {"sequence": {"feature": {"featuresDict": {"features": step}}, "length": "-1"}}
    (tmp_path / "features.json").write_text(
        json.dumps({"featuresDict": {"features": {"steps": steps}}})
    )
    info = {"name": "d", "splits": [{"name": "train", "shardLengths": ["3"]}]}
    (tmp_path / "dataset_info.json").write_text(json.dumps(info))
    depth = zlib.compress(struct.pack("<2h", 1, -2))
    episodes = [
        example({"steps/depth": [depth] * n or None, "steps/done": [1] * n}) for n in (1, 0, 2)
    ]
    save(tmp_path / "d-train.tfrecord-00000-of-00001", episodes)
    data = tw.open(f"{tmp_path}:train")
    assert [(r["steps/depth"].shape, r["steps/done"].dtype) for r in data] == [
        ((n, 2), bool) for n in (1, 0, 2)
    ]
    assert next(data.batches())["steps/depth"].tolist() == [[[1, -2]], [], [[1, -2]] * 2]


def test_a_real_rlds_episode_arrives_in_its_shapes():
    data = tw.open(real("tfds-bridge") + ":train")
    episode, flat = data[24], tw.decode_example(data.record(24))
    assert episode["steps/action"].tolist() == flat["steps/action"].reshape(10, 7).tolist()
    assert (episode["steps/is_last"].dtype, episode["episode_metadata/episode_id"].shape) == (
        bool,
        (),
    )
    assert [image[:2] for image in episode["steps/observation/image_0"]] == [b"\xff\xd8"] * 10
    assert next(data.batches(4))["steps/language_embedding"].values.shape == (40, 512)


def test_a_tfds_folder_feeds_no_model_until_a_split_is_named(tmp_path):
    splits = [{"name": name, "shardLengths": ["1"]} for name in ("train", "test")]
    (tmp_path / "dataset_info.json").write_text(json.dumps({"name": "d", "splits": splits}))
    for name in ("train", "test"):
        save(tmp_path / f"d-{name}.tfrecord-00000-of-00001", numbered(0, 1))
    data = tw.open(tmp_path)
    assert len(data) == data.stats()["records"] == 2
    for use in (
        iter,
        lambda d: d[0],
        lambda d: next(d.batches()),
        lambda d: d.__arrow_c_stream__(),
    ):
        with raises("splits"):
            use(data)
