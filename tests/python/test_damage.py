"""Damage is an exception that names the file and the record, and never a crash."""

import gzip
import pickle
import random
import warnings

import pyarrow as pa
import pytest
from support import WALKS, example, frames, ids_in, numbered, raises, save

import tensorwire as tw

READS = {
    "len": len,
    "records": lambda data: [*data.records()],
    "dicts": lambda data: [record for record in data],
    "batches": lambda data: [*data.batches(2)],
    "threads": lambda data: [*data.batches(2, threads=2)],
    "shuffled": lambda data: [*data.batches(2, threads=2, shuffle=1)],
    "stats": tw.Dataset.stats,
    "table": pa.table,
}
OFFSET = len(frames(numbered(0, 3)))


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize("read", READS.values(), ids=READS)
@pytest.mark.parametrize(
    ("harm", "code"),
    [
        (lambda data: flipped(data, OFFSET + 20), "CORRUPT"),
        (lambda data: data[: OFFSET + 20], "TRUNCATED"),
    ],
)
def test_every_read_names_the_place(tmp_path, read, harm, code):
    (tmp_path / "t").write_bytes(harm(frames(numbered(0, 6))))
    with pytest.raises(tw.TensorwireError) as caught:
        read(tw.open([save(tmp_path / "s", numbered(0, 1)), tmp_path / "t"]))
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.code, error.file, error.record) == (code, str(tmp_path / "t"), 3)
        assert str(error).startswith(f"{tmp_path}/t: record 3 at offset {OFFSET}: ")


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["t", "t.gz"])
def test_the_records_before_a_malformed_one_come_first(tmp_path, threads, name):
    path, seen = save(tmp_path / name, [*numbered(0, 3), b"\x0a\x7f", *numbered(4, 6)]), []
    with raises("record 3 at", "MALFORMED"):
        for batch in tw.open(path).batches(2, threads=threads):
            seen += ids_in([batch])
    assert seen == [0, 1, 2]


def test_skipped_damage_is_told_once_and_has_no_number(tmp_path):
    records = [*numbered(0, 5), b"\x0a\x7f", *numbered(6, 8)]
    (tmp_path / "t").write_bytes(flipped(frames(records), OFFSET + 20))
    told, kept = [], [0, 1, 2, 4, 6, 7]
    data = tw.open(tmp_path / "t", on_damage=told.append)
    assert [record["id"][0] for record in data[:]] == ids_in(data.batches(2, threads=2)) == kept
    assert [(error.code, error.record) for error in told] == [("CORRUPT", 3), ("MALFORMED", 5)]
    with pytest.warns(tw.TensorwireWarning, match="skipped: .*record [35]"):
        assert len(tw.open(tmp_path / "t", on_damage="skip")) == 6


def test_a_jump_goes_on_after_a_record_that_is_refused(tmp_path):
    data = tw.open(save(tmp_path / "t", [example({"a": [1]}), b"\x0a\x7f", example({"b": [2]})]))
    with raises("record 1 at", "MALFORMED"):
        data[:2]
    assert [list(record) for record in data[[2, 0]]] == [["b"], ["a"]]


def test_random_harm_to_the_records_or_the_file_never_crashes(tmp_path):
    draw, records, outcomes = random.Random(1), list(tw.open(WALKS).records())[:4], set()

    def harmed(data):
        data = bytearray(data)
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(data))
            data[at : at + draw.randint(0, 3)] = draw.randbytes(draw.randint(0, 3))
        return bytes(data)

    for turn in range(120):
        ways = [
            frames([*records, harmed(records[0])]),
            harmed(frames(records)),
            harmed(gzip.compress(frames(records), mtime=0)),
        ]
        (tmp_path / "t").write_bytes(ways[turn % 3])
        options = {
            "on_damage": draw.choice(["raise", "skip"]),
            "tensors": True,
            "raw": "position=float32[2]",
        }
        for read in [*READS.values(), lambda data: data[:], repr]:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                try:
                    outcomes.add(read(tw.open(tmp_path / "t", **options)) is not None)
                except tw.TensorwireError as error:
                    outcomes.add(error.code)
    assert {True, "CORRUPT", "MALFORMED"} <= outcomes
