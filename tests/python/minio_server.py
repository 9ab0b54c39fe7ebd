"""A real S3 server, on loopback."""

import os
import socket
import subprocess
import time
import urllib.request

USER, SECRET = "tester", "a-secret-for-tests"


def serve(folder):
    """Yields its endpoint."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    env = {
        "HOME": str(folder),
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
