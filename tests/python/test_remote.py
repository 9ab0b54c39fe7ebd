"""URLs, on servers that these tests run on loopback."""

import functools
import http.server
import multiprocessing
import os
import threading
import zipfile

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from minio_server import SECRET, USER, serve
from support import frames, ids_in, numbered, raises, save

import tensorwire as tw


@pytest.fixture(scope="module")
def access(tmp_path_factory):
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    for endpoint in serve(tmp_path_factory.mktemp("minio")):
        options = {"endpoint_url": endpoint, "key": USER, "secret": SECRET}
        fsspec.filesystem("s3", **options).mkdir("data")
        yield {"storage_options": options}


@pytest.fixture
def bucket(access):
    return fsspec.filesystem("s3", use_listings_cache=False, **access["storage_options"])


def write(url, records, **options):
    with tw.Writer(url, **options) as writer:
        for record in records:
            writer.write(record)


def last_id(data):
    return int(data[-1]["id"][0])


def test_shards_are_written_to_a_bucket_and_read_in_every_way(access, bucket):
    write("s3://data/set/t", numbered(0, 900), shards=2, **access)
    assert bucket.cat("data/set/t-00001-of-00002") == frames(numbered(0, 900)[1::2])
    bucket.pipe({"data/set/README.md": b"Two shards."})
    expected = [*range(0, 900, 2), *range(1, 900, 2)]
    with pytest.warns(tw.TensorwireWarning, match="skipped 1 file"):
        assert ids_in(tw.open("s3://data/set/", **access).batches(threads=2)) == expected
    for name in ("s3://data/set/t@2", "s3a://data/s*/t-*"):
        data = tw.open(name, **access)
        assert (len(data), last_id(data), data.stats()["records"]) == (900, 899, 900)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(last_id, [data]) == 899


def test_a_failed_write_leaves_the_bucket_as_it_was(access, bucket):
    write("s3://data/kept/t", numbered(0, 2), shards=2, **access)
    with pytest.raises(ZeroDivisionError):
        write(
            "s3://data/kept/t",
            ({"x": bytes(2**21), "y": 1 // i} for i in (1, 0)),
            shards=2,
            **access,
        )
    with raises("overwrite=True"):
        write("s3://data/kept/t", [], shards=3, **access)
    assert len(bucket.ls("data/kept")) == len(tw.open("s3://data/kept", **access)) == 2
    write("s3://data/kept/t", numbered(0, 3), shards=1, overwrite=True, **access)
    assert bucket.ls("data/kept") == ["data/kept/t-00000-of-00001"]


def test_a_table_in_a_bucket_is_read(access, bucket):
    pq.write_table(pa.table({"id": [4, 5]}), "data/t.parquet", filesystem=bucket)
    assert last_id(tw.open("s3://data/t.parquet", **access)) == 5


def test_a_buckets_refusal_names_the_url(access):
    with raises("s3://data/nothing: No such file", "IO"):
        tw.open("s3://data/nothing", **access)
    with raises("s3://data/t: PermissionError", "IO"):
        tw.open("s3://data/t", storage_options=access["storage_options"] | {"secret": "wrong"})


class Quiet(http.server.SimpleHTTPRequestHandler):
    """It serves no byte ranges. Of a file named "cut", it sends only the first record."""

    def log_message(self, *_):
        pass

    def copyfile(self, source, output):
        output.write(source.read(len(frames(numbered(0, 1))) if "cut" in self.path else -1))


def test_a_download_is_whole_and_its_secrets_are_not_shown(tmp_path):
    for name in ("t", "cut"):
        save(tmp_path / name, numbered(0, 200))
    handler = functools.partial(Quiet, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        data = tw.open([f"http://me:secret@{host}/t?signature=secret{i}" for i in (1, 2)])
        assert ids_in(data.batches()) == [*range(200)] * 2 and "secret" not in repr(data)
        for read, message in [
            (lambda: data[150], "does not serve byte ranges"),
            (lambda: tw.open(f"http://{host}/none?signature=secret"), "/none: .*404"),
            (lambda: len(tw.open(f"http://{host}/cut?signature=secret")), "/cut: "),
            (lambda: tw.Writer(f"http://{host}/t"), "can only be read"),
        ]:
            with raises(message) as caught:
                read()
            assert "secret" not in str(caught.value)
        server.shutdown()


def test_other_file_systems_of_fsspec_serve_too(tmp_path):
    write("memory://folder/t.gz", numbered(0, 3))
    assert last_id(tw.open("memory://folder")) == 2
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("in/t.tfrecord", frames(numbered(0, 4)))
    assert last_id(tw.open(f"zip://in/*.tfrecord::{tmp_path}/a.zip")) == 3
    with raises("Protocol not known"):
        tw.open("nothing://a/b")
