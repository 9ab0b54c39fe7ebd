"""TensorFlow's feature specs. Its own, from `tf.io`, are accepted too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from ._errors import TensorwireError, invalid
from ._options import check_count, check_text
from ._values import Array, as_array


@dataclass(frozen=True)
class FixedLenFeature:
    """A dense array of `shape` for each record. Without a default, every record must have it."""

    shape: Sequence[int]
    dtype: Any
    default_value: Any = None


@dataclass(frozen=True)
class FixedLenSequenceFeature:
    """Any number of arrays of `shape`, padded to the longest in the batch."""

    shape: Sequence[int]
    dtype: Any
    allow_missing: bool = False
    default_value: Any = None


@dataclass(frozen=True)
class VarLenFeature:
    """Any number of values, as a SparseTensor."""

    dtype: Any


@dataclass(frozen=True)
class SparseFeature:
    """A SparseTensor whose indices and values are features of their own."""

    index_key: str | Sequence[str]
    value_key: str
    dtype: Any
    size: int | Sequence[int]
    already_sorted: bool = False


class RowSplits(NamedTuple):
    key: str


class RowLengths(NamedTuple):
    key: str


class RowStarts(NamedTuple):
    key: str


class RowLimits(NamedTuple):
    key: str


class ValueRowIds(NamedTuple):
    key: str


class UniformRowLength(NamedTuple):
    length: int


@dataclass(frozen=True)
class RaggedFeature:
    """Any number of values, as a Ragged. Each partition adds a dimension, from the outermost."""

    dtype: Any
    value_key: str | None = None
    partitions: Sequence[Any] = ()
    row_splits_dtype: Any = "int32"

    RowSplits: ClassVar = RowSplits
    RowLengths: ClassVar = RowLengths
    RowStarts: ClassVar = RowStarts
    RowLimits: ClassVar = RowLimits
    ValueRowIds: ClassVar = ValueRowIds
    UniformRowLength: ClassVar = UniformRowLength


Spec: TypeAlias = (
    FixedLenFeature | FixedLenSequenceFeature | VarLenFeature | SparseFeature | RaggedFeature
)
Specs: TypeAlias = Mapping[str, Spec]

# These two are in the order of the core's enums.
TYPES = "FixedLenFeature FixedLenSequenceFeature VarLenFeature SparseFeature RaggedFeature".split()
PARTITIONS = "RowSplits RowLengths RowStarts RowLimits ValueRowIds UniformRowLength".split()
KINDS = {"int64": "int64", "float32": "float", "string": "bytes"}


def dtype_name(dtype: Any) -> str:
    """From a name, a type of Python or NumPy, or TensorFlow's dtype."""
    name = dtype if isinstance(dtype, str) else getattr(dtype, "__name__", None)
    name = name or str(getattr(dtype, "name", dtype))
    aliases = dict.fromkeys(["bytes", "str", "object", "bytes_", "str_", "object_"], "string")
    return {**aliases, "int": "int64", "float": "float32", "bool_": "bool"}.get(name, name)


def sizes_in(shape: Any, name: str) -> list[int]:
    sizes = shape if hasattr(shape, "__iter__") else [shape]
    return [check_count(size, f"each size of {name}") for size in sizes]


def default_of(value: object, dtype: str, shape: list[int]) -> Array | None:
    """Plain values take the spec's shape if there are as many as it has. An array must match."""
    if value is None:
        return None
    array = as_array(value)
    if array.size == 0:
        array = as_array(array, dtype)
    elif dtype != "string" and np.can_cast(array.dtype, dtype, "same_kind"):
        array = array.astype(dtype)
    fits = not isinstance(value, np.ndarray) and array.size == np.prod(shape)
    return array.reshape(shape) if fits else array


def partition_of(partition: Any) -> tuple[int, str, int]:
    kind = type(partition).__name__
    if kind not in PARTITIONS:
        raise invalid(f"a partition must be one of RaggedFeature's {', '.join(PARTITIONS)}")
    if kind == "UniformRowLength":
        return PARTITIONS.index(kind), "", check_count(partition.length, "length", 1)
    return PARTITIONS.index(kind), check_text(partition.key, "a partition's key"), 0


def core_spec(name: str, spec: Any) -> dict[str, Any]:
    kind = type(spec).__name__
    if kind not in TYPES:
        raise invalid(f"it must be one of {', '.join(TYPES)}, not {kind}")
    dtype = dtype_name(spec.dtype)
    if dtype not in KINDS:
        raise invalid(f"its dtype must be int64, float32 or string, not {dtype}")
    key = getattr(spec, "value_key", None)
    key = name if key is None else check_text(key, "value_key")
    core = {"name": name, "key": key, "type": TYPES.index(kind), "kind": KINDS[dtype]}
    if kind == "SparseFeature":
        keys = [spec.index_key] if isinstance(spec.index_key, str) else spec.index_key
        return core | {
            "index_keys": [check_text(key, "index_key") for key in keys],
            "shape": sizes_in(spec.size, "size"),
            "already_sorted": bool(spec.already_sorted),
        }
    if kind == "RaggedFeature":
        splits = dtype_name(spec.row_splits_dtype)
        if splits not in ("int32", "int64"):
            raise invalid(f"row_splits_dtype must be int32 or int64, not {splits}")
        partitions = [partition_of(partition) for partition in spec.partitions]
        return core | {"partitions": partitions, "has_wide_splits": splits == "int64"}
    if kind == "VarLenFeature":
        return core
    shape = sizes_in(spec.shape, "shape")
    is_sequence = kind == "FixedLenSequenceFeature"
    return core | {
        "shape": shape,
        "allow_missing": is_sequence and bool(spec.allow_missing),
        "default_value": default_of(spec.default_value, dtype, [] if is_sequence else shape),
    }


def core_specs(specs: Specs | None) -> list[dict[str, Any]] | None:
    if specs is None:
        return None
    if not isinstance(specs, Mapping):
        raise invalid("a spec must be a dict, from names to such as FixedLenFeature")
    found = []
    for name in sorted(check_text(name, "a spec's name") for name in specs):
        try:
            found.append(core_spec(name, specs[name]))
        except TensorwireError as error:
            reason = f"the spec of {name!r}: {error.reason}"
            raise TensorwireError(reason, error.code, feature=name) from None
    return found
