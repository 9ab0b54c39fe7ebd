"""Records and frames by the formats' own definitions, so that no input comes from the package."""

import gzip
import json
import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import tensorwire as tw

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
WEATHER = str(ROOT / "examples/weather.tfrecord")
WALKS = str(ROOT / "examples/walks.tfrecord")


def crc_of_byte(value):
    for _ in range(8):
        value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
    return value


CRC_TABLE = [crc_of_byte(byte) for byte in range(256)]


def masked_crc(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = CRC_TABLE[(crc ^ byte) & 255] ^ crc >> 8
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def frames(records):
    lengths = [struct.pack("<Q", len(record)) for record in records]
    return b"".join(n + masked_crc(n) + one + masked_crc(one) for n, one in zip(lengths, records))


def varint(value):
    value &= 2**64 - 1
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, body):
    return varint(number << 3 | 2) + varint(len(body)) + body


def feature(values):
    """An empty list is of int64."""
    if values is None:
        return b""
    if values and isinstance(values[0], bytes):
        return field(1, b"".join(field(1, value) for value in values))
    if values and isinstance(values[0], float):
        return field(2, field(1, struct.pack(f"<{len(values)}f", *values)))
    return field(3, field(1, b"".join(map(varint, values))) if values else b"")


def example(features, lists=None):
    def entries(encoded):
        return b"".join(field(1, field(1, k.encode()) + field(2, v)) for k, v in sorted(encoded))

    record = field(1, entries((name, feature(values)) for name, values in features.items()))
    if lists is None:
        return record
    steps = [(k, b"".join(field(1, feature(step)) for step in v)) for k, v in lists.items()]
    return record + field(2, entries(steps))


def numbered(begin, end):
    return [
        example({"half": [i / 2], "id": [i], "parity": [b"odd" if i % 2 else b"even"]})
        for i in range(begin, end)
    ]


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(frames(records)) if path.suffix == ".gz" else frames(records))
    return str(path)


def plain(value):
    """As lists and dicts."""
    if isinstance(value, dict):
        return {name: plain(member) for name, member in value.items()}
    if isinstance(value, tw.SparseTensor):
        return [plain(part) for part in (value.indices, value.values, value.dense_shape)]
    if isinstance(value, np.ndarray | tw.Ragged):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def ids_in(batches):
    return [id for batch in batches for id in batch["id"].values.tolist()]


def command(*arguments):
    """What the npm package's command prints."""
    own = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    line = ["node", ROOT / "dist/cli/main.cjs", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, env=own)


def report(*arguments):
    return json.loads(command(*arguments, "--json").stdout)


def real(name):
    """A file of another project, which is not part of this one."""
    for kind in ("files", "data"):
        default = ROOT.parent / f"shared/real-{kind}"
        folder = Path(os.environ.get(f"TENSORWIRE_REAL_{kind.upper()}", default))
        if (folder / name).exists():
            return str(folder / name)
    pytest.skip(f"{name} is not on this machine")


def raises(match, code=None):
    return pytest.raises(tw.TensorwireError, match=match, check=lambda e: code in (None, e.code))
