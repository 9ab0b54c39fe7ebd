"""Tables and matrices in and out, against the command and against the libraries that own them."""

import gzip
import io
import warnings

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse
from support import FIXTURES, ROOT, WALKS, WEATHER, command, example, plain, raises, save

import tensorwire as tw

pytestmark = pytest.mark.filterwarnings("ignore::tensorwire.TensorwireWarning")

TEXTS = {
    "semicolons.csv": b'\xef\xbb\xbfa;b\r\n1;x\r\n\r\n2;"y\r\nz"\r\n',
    "wide.csv.gz": gzip.compress(("a,b\n" + "é,1.5\n" * 90_000).encode()),
    "short.csv": b"a,b\n1,2\n3,4,5\n",
    "times.csv": b"at\n0.5\n1700000001.5\n",
    "latin.csv": b"a\n\xe9\n",
    "nested.jsonl": b'{"a": {"b": [1, 2]}, "s": [[1], []]}\n{"a": null}\n',
    "mixed.json": b'[{"a": 1},\n{"a": "x"}]',
    "rows.libsvm": b"1 qid:3 0:0.5 4:2\n-1 qid:3\n",
    "cut.mtx": b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n",
}
SAVED = [
    path
    for path in sorted((FIXTURES / "tables").iterdir())
    if path.suffix in (".parquet", ".arrow", ".arrows")
]


def assert_as_the_command(path, folder, *flags, **options):
    outcome = command("convert", path, folder / "out.tfrecord", *flags)
    if outcome.returncode == 0:
        assert [*tw.open(path, **options).records()] == [
            *tw.open(folder / "out.tfrecord").records()
        ]
        return None
    with pytest.raises(tw.TensorwireError) as caught:
        tw.open(path, **options)
    return str(caught.value), outcome.stderr


@pytest.mark.parametrize("name", TEXTS)
def test_text_gives_the_records_or_the_fault_that_the_command_does(tmp_path, name):
    (tmp_path / name).write_bytes(TEXTS[name])
    if faults := assert_as_the_command(tmp_path / name, tmp_path):
        assert faults[0].partition(";")[0] in faults[1] and "--" not in faults[0]


@pytest.mark.parametrize(
    "path", [*SAVED, ROOT / "examples/ratings.mtx"], ids=lambda path: path.name
)
def test_a_saved_table_gives_the_records_that_the_command_does(tmp_path, path):
    assert_as_the_command(path, tmp_path)


def test_the_options_of_a_table_are_the_commands_flags(tmp_path):
    (tmp_path / "t.txt").write_bytes("A title\nn|price|é\n1|2,5|7\n".encode("utf-16"))
    flags = (
        "--from=csv --encoding=utf-16 --header-line=2 --delimiter=| --decimal-comma --cast=n=float"
    )
    options = {"encoding": "utf-16", "header_line": 2, "delimiter": "|", "decimal_comma": True}
    assert not assert_as_the_command(
        tmp_path / "t.txt", tmp_path, *flags.split(), format="csv", kinds={"n": "float"}, **options
    )
    with raises('there is no column "prize"; did you mean "price"'):
        tw.open(tmp_path / "t.txt", format="csv", kinds={"prize": "float"}, **options)
    assert plain(tw.open(io.BytesIO(b"1,2\n"), format="csv", columns=["a", "b"])[0]) == {
        "a": [1],
        "b": [2],
    }


def test_a_folder_of_partitions_is_one_table(tmp_path):
    table = pa.table(
        {
            "k": ["a/b", "c"],
            "n": [1, 2],
            "odd": pa.array([[("x", 1)], []], pa.map_(pa.string(), pa.int8())),
        }
    )
    pq.write_to_dataset(table, tmp_path / "t", partition_cols=["k"])
    (tmp_path / "t/README.md").write_text("Two rows.")
    assert plain(tw.open(tmp_path / "t", features=["k"], where="n > 0")[:]) == [
        {"k": [b"a/b"]},
        {"k": [b"c"]},
    ]
    assert "k" not in tw.open(tmp_path / "t/k=c", features=["n", "k"])[0]
    (tmp_path / "t/_delta_log").mkdir()
    with raises("Delta Lake"):
        tw.open(tmp_path / "t")


def test_matrices_and_arrays_come_back_as_their_libraries_saved_them(tmp_path):
    matrix = scipy.sparse.random(30, 7, 0.2, "csc", random_state=1)
    scipy.sparse.save_npz(tmp_path / "s.npz", matrix)
    [plain_batch], [shaped] = (
        tw.open(tmp_path / "s.npz", tensors=t).batches() for t in (False, True)
    )
    for found in (tw.deserialize_sparse(plain_batch["x"]), shaped["x"]):
        assert (found.to_scipy() != matrix).nnz == 0
    cubes = np.asfortranarray(np.arange(24.0).reshape(4, 2, 3) / 7)
    np.savez_compressed(tmp_path / "d.npz", cubes=cubes, y=np.arange(4))
    np.save(tmp_path / "d.npy", cubes.astype(np.float32))
    assert np.array_equal(
        [one["cubes"] for one in tw.open(tmp_path / "d.npz", tensors=True)], cubes
    )
    assert np.array_equal(
        tw.open(tmp_path / "d.npy", tensors=True)[3]["x"], cubes[3].astype(np.float32)
    )
    np.save(tmp_path / "p.npy", np.array([{}]))
    (tmp_path / "z.npz").write_bytes(b"no archive at all")
    for name, message in [("p.npy", "pickle"), ("z.npz", "z.npz: File is not a zip")]:
        with raises(message):
            tw.open(tmp_path / name)


def test_scipys_rows_are_written_as_the_command_writes_them(tmp_path):
    matrix = scipy.sparse.csr_matrix(scipy.io.mmread(ROOT / "examples/ratings.mtx"))
    assert command("convert", ROOT / "examples/ratings.mtx", tmp_path / "theirs").returncode == 0
    for items in ([{"x": row} for row in matrix], [tw.Batch(x=matrix)]):
        with tw.Writer(tmp_path / "ours") as writer:
            for item in items:
                writer.write(item)
            with raises("float32 tensor of rank 1 here, but was a sparse float64"):
                writer.write({"x": matrix[0].astype(np.float32)})
        assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()


@pytest.mark.parametrize(
    ("path", "flags"),
    [(WEATHER, []), (WALKS, []), (ROOT / "examples/sparse.tfrecord", ["--tensors"])],
)
def test_a_data_set_is_the_table_that_the_command_exports(tmp_path, path, flags):
    assert command("convert", path, tmp_path / "t.arrow", *flags).returncode == 0
    table = pa.table(tw.open(path, tensors=bool(flags)))
    table.validate(full=True)
    assert table.equals(pa.ipc.open_file(tmp_path / "t.arrow").read_all())


def test_declared_dtypes_reach_a_table(tmp_path):
    path = save(tmp_path / "t", [example({"flags": [i % 2] * 9, "m": [i] * 4}) for i in range(3)])
    table = pa.table(tw.open(path, raw="flags=bool[9], m=uint16[2,2]"))
    assert table["flags"].to_pylist() == [[bool(i % 2)] * 9 for i in range(3)]
    assert table["m"].type == pa.fixed_shape_tensor(pa.uint16(), [2, 2])


def test_duckdb_polars_and_pandas_read_and_write(tmp_path):
    data = tw.open(WEATHER, where="day < 10", features=["day", "sky"])
    rows = [(int(record["day"][0]), record["sky"][0].decode()) for record in data]
    assert duckdb.sql("from data").fetchall() == pl.DataFrame(data).rows() == rows
    for table in (
        duckdb.sql("from data"),
        pl.DataFrame(data),
        pd.DataFrame(rows, columns=["day", "sky"]),
    ):
        with tw.Writer(tmp_path / "t") as writer:
            writer.write(table)
        assert plain(tw.open(tmp_path / "t")[:]) == plain(data[:])


def test_what_cannot_be_a_table_is_named(tmp_path):
    for records, message in [
        (
            [example({"a": [1]}), example({"a": [b"x"]})],
            't: record .: feature "a" is bytes and int64',
        ),
        ([example({"a": [1]}, {"a": [[1]]})], "both a feature and a feature list"),
        ([b"plain text"], "not Examples"),
        ([], "no record has features"),
    ]:
        with raises(message), warnings.catch_warnings():
            pa.table(tw.open(save(tmp_path / "t", records)))
