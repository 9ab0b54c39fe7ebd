import json

import pyarrow.fs
import pytest
from minio_server import SECRET, USER, serve


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    yield from serve(tmp_path_factory.mktemp("minio"))


def test_a_bucket_is_read_with_its_partition_folders(spark, written, endpoint, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    store = pyarrow.fs.S3FileSystem(
        access_key=USER,
        secret_key=SECRET,
        region="us-east-1",
        endpoint_override=endpoint,
        allow_bucket_creation=True,
    )
    store.create_dir("data")
    for day in (1, 2):
        pyarrow.fs.copy_files(
            str(written / "shards"), f"data/t/day={day}", destination_filesystem=store
        )

    def load(path, secret=SECRET):
        options = json.dumps({"endpoint_url": endpoint, "key": USER, "secret": secret})
        return spark.read.format("tensorwire").option("storageOptions", options).load(path)

    local = spark.read.format("tensorwire").load(str(written / "shards")).collect()
    assert [tuple(row) for row in load("s3a://data/t").collect()] == [
        (*row, day) for day in (1, 2) for row in local
    ]
    with pytest.raises(Exception, match="s3://data/t: PermissionError"):
        load("s3://data/t", "wrong")
