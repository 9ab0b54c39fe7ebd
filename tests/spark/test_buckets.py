import os
import shlex
import socket
import subprocess
import time
import urllib.request

import pyarrow.fs
import pytest

USER, SECRET = "tester", "a-secret-for-tests"


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    """Of a real S3 server, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    folder = str(tmp_path_factory.mktemp("minio"))
    env = {
        "HOME": folder,
        "MINIO_ROOT_USER": USER,
        "MINIO_ROOT_PASSWORD": SECRET,
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
    }
    with subprocess.Popen(
        [os.environ["MINIO"], "server", "--quiet", "--address", address, f"{folder}/data"], env=env
    ) as server:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while server.poll() is None:
            try:
                direct.open(f"http://{address}/minio/health/cluster").close()
                break
            except OSError:
                time.sleep(0.1)
        yield f"http://{address}"
        server.kill()


def test_a_bucket_is_read_with_its_partition_folders(
    spark, written, endpoint, tmp_path, monkeypatch
):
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
        # The cluster is running already, so its environment cannot be given these.
        command = tmp_path / secret
        settings = (
            f"AWS_ENDPOINT_URL={endpoint} AWS_ACCESS_KEY_ID={USER} AWS_SECRET_ACCESS_KEY={secret}"
        )
        command.write_text(
            f'#!/bin/sh\n{settings} exec {shlex.quote(os.environ["TENSORWIRE_COMMAND"])} "$@"\n'
        )
        command.chmod(0o755)
        return spark.read.format("tensorwire").option("command", str(command)).load(path)

    local = spark.read.format("tensorwire").load(str(written / "shards")).collect()
    assert [tuple(row) for row in load("s3a://data/t").collect()] == [
        (*row, day) for day in (1, 2) for row in local
    ]
    with pytest.raises(Exception, match="the secret in AWS_SECRET_ACCESS_KEY is wrong"):
        load("s3://data/t", "wrong")
