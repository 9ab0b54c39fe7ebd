"""Answers recorded from TensorFlow. tests/fixtures/vectors/README.md gives their encoding."""

import json
import re
from base64 import b64decode

import ml_dtypes
import numpy as np
import pytest
from support import FIXTURES

import tensorwire as tw


def read(name):
    lines = (FIXTURES / f"vectors/{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def tensor(given):
    dtype, values = given["dtype"], given["values"]
    if dtype == "string":
        array = np.empty(len(values), object)
        array[:] = [b64decode(value) for value in values]
    elif dtype.startswith("complex"):
        array = np.array([complex(*map(float, pair)) for pair in values], dtype)
    else:
        numbers = [float(v) if "float" in dtype else int(v) for v in values]
        array = np.array(numbers, ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)
    return array.reshape(given["shape"])


def value(given):
    if given is None or isinstance(given, str):
        return given and b64decode(given)
    if isinstance(given, list):
        return [value(item) for item in given]
    if "dtype" in given and "shape" in given and isinstance(given["dtype"], str):
        return tensor(given)
    if "dense_shape" in given:
        return tw.SparseTensor(**{name: tensor(part) for name, part in given.items()})
    if "row_splits" in given:
        ragged = tensor(given["values"])
        for splits in reversed(given["row_splits"]):
            ragged = tw.Ragged(ragged, tensor(splits))
        return ragged
    return {name: value(member) for name, member in given.items()}


def exact(found):
    """Down to the bits of each number. NumPy has no bfloat16, which is read as float32."""
    if isinstance(found, dict):
        return {name: exact(member) for name, member in found.items()}
    if isinstance(found, tw.SparseTensor | tw.Ragged):
        names = [name for name in found.__slots__ if not name.startswith("_")]
        return {name: exact(getattr(found, name)) for name in names}
    if isinstance(found, np.ndarray) and found.dtype == object:
        return found.tolist() if found.ndim < 2 else (found.shape, found.tolist())
    if isinstance(found, np.ndarray):
        found = found.astype(np.float32) if found.dtype == ml_dtypes.bfloat16 else found
        return found.dtype.name, found.shape, found.tobytes()
    return [exact(item) for item in found] if isinstance(found, list) else found


def specs(given):
    def spec(kind, default_value=None, partitions=None, validate=None, **rest):
        if default_value:
            rest["default_value"] = tensor(default_value)
        if partitions:
            rest["partitions"] = [
                getattr(tw.RaggedFeature, one["kind"])(one.get("key", one.get("length")))
                for one in partitions
            ]
        return getattr(tw, kind)(**rest)

    return {name: spec(**one) for name, one in (given or {}).items()}


def decode(message, bytes):
    if message == "Example":
        return {"features": tw.decode_example(b64decode(bytes))}
    return dict(zip(["context", "feature_lists"], tw.decode_sequence_example(b64decode(bytes))))


def parse_sequences(serialized, context_features, sequence_features):
    found = tw.parse_sequence_example(
        tensor(serialized), specs(context_features), specs(sequence_features)
    )
    return dict(zip(["context", "feature_lists", "lengths"], found))


FUNCTIONS = {
    "serialize_tensor": lambda tensor: {"bytes": tw.serialize_tensor(value(tensor))},
    "parse_tensor": lambda bytes, out_type: {"tensor": tw.parse_tensor(b64decode(bytes), out_type)},
    "serialize_sparse": lambda sparse: {"serialized": tw.serialize_sparse(value(sparse))},
    "serialize_many_sparse": lambda sparse: {"serialized": tw.serialize_many_sparse(value(sparse))},
    "deserialize_sparse": lambda serialized, dtype: {
        "sparse": tw.deserialize_sparse(tensor(serialized), dtype)
    },
    "example_decode": decode,
    "parse_example": lambda serialized, features: {
        "features": tw.parse_example(tensor(serialized), specs(features))
    },
    "parse_sequence_example": parse_sequences,
}


def cause(error, name):
    """Where the cause is the same and our words are more to the point."""
    if re.search("wire/(int_11_byte_varint|int_cut_varint|truncated|trailing_zero_byte)", name):
        return "Error parsing message with type"
    error = re.sub(r"^(Unsupported \w+Feature) .*", r"\1", error).partition("\n")[0]
    return error.partition("tf.sparse.reorder")[0]


@pytest.mark.parametrize(
    ("file", "vector"),
    [pytest.param(f, one, id=f"{f}-{one['name']}") for f in FUNCTIONS for one in read(f)],
)
def test_a_vector(file, vector):
    own = [
        one for one in read("departures") if (one["file"], one["name"]) == (file, vector["name"])
    ]
    answer = own[0] if own else vector
    if "error" in answer:
        with pytest.raises(tw.TensorwireError) as caught:
            FUNCTIONS[file](**vector["input"])
        assert caught.value.reason.startswith(cause(answer["error"], vector["name"]))
    else:
        assert exact(FUNCTIONS[file](**vector["input"])) == exact(value(answer["output"]))
