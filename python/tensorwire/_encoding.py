"""Python's richer values as the plain ones that the core encodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import TensorwireError
from ._values import (
    Array,
    Batch,
    FeatureList,
    Ragged,
    SparseTensor,
    as_array,
    as_sparse,
    is_scipy,
    rows_in,
)

Column = tuple[str, Any, Array | None, Array | None]
"""A name with a vector, its offsets and whether each row is present; or with a list of values."""


def misfit(name: str, problem: str) -> TensorwireError:
    return TensorwireError(f"feature {name!r} {problem}", "MISMATCH", feature=name)


def storable(name: str, value: object) -> Array:
    """An array of int64, float32, float64 or bytes."""
    try:
        array = as_array(value)
    except TensorwireError:
        dtype = getattr(value, "dtype", None)
        problem = f"is a {type(value).__name__}" + (f" of {dtype}" if dtype else "")
        if isinstance(value, list | tuple) or str(dtype) in ("object", "str", "string"):
            problem = "has values that are of several kinds, or None"
        raise misfit(name, f"{problem}; give numbers, strings or an array of them") from None
    if np.ma.is_masked(value):
        raise misfit(name, "has masked values, which a feature cannot hold; fill them in")
    if array.dtype == np.uint64 and array.size and array.max() >= 2**63:
        raise misfit(name, "has an integer that is out of the range of int64")
    if array.dtype.kind in "biu":
        return array.astype(np.int64, copy=False)
    if array.dtype.name in ("float16", "bfloat16"):
        return array.astype(np.float32)
    if array.dtype not in (np.float32, np.float64, object):
        raise misfit(
            name, f"is {array.dtype}, which a feature cannot hold; convert or serialize it"
        )
    return array


class Expander:
    """Spells out a value for the core. It keeps each name's sparse tensors of one type."""

    def __init__(self) -> None:
        self.sparse_types: dict[str, tuple[str, int]] = {}

    def __call__(self, name: str, value: Any, record: Any) -> list[tuple[str, Any]]:
        if isinstance(value, Mapping):
            return [(f"{name}/{key}", member) for key, member in value.items()]
        if is_scipy(value) or hasattr(value, "dense_shape"):
            return [(name, _core.serialize_sparse(self.sparse(name, value)))]
        if isinstance(value, Ragged):
            return [(name, steps_of(value))]
        if isinstance(value, list | tuple) and any(isinstance(one, np.generic) for one in value):
            # Together NumPy might make text of numbers, or floats of large integers.
            return [(name, [one.item() if isinstance(one, np.generic) else one for one in value])]
        if isinstance(value, list | tuple) and any(isinstance(one, str | bytes) for one in value):
            value = np.array(value, object)
        array = storable(name, value)
        pairs: list[tuple[str, Any]] = [(name, array.reshape(-1))]
        if array.ndim > 1 and f"{name}/shape" not in (record or ()):
            pairs.append((f"{name}/shape", array.shape))
        return pairs

    def sparse(self, name: str, value: Any) -> SparseTensor:
        """SciPy's matrix of one row is a vector, unless the name has had matrices."""
        tensor = as_sparse(value)
        _core.check_bounds(tensor)
        rank = self.sparse_types.get(name, ("", 1))[1]
        if is_scipy(value) and tensor.shape[:-1] == (1,) and rank == 1:
            tensor = SparseTensor(tensor.indices[:, 1:], tensor.values, tensor.dense_shape[1:])
        self.check_type(name, tensor.values, len(tensor.shape))
        return tensor

    def check_type(self, name: str, values: Array, rank: int) -> None:
        own = values.dtype.name, rank
        first = self.sparse_types.setdefault(name, own)
        if own != first:
            texts = [f"a sparse {dtype} tensor of rank {rank}" for dtype, rank in (own, first)]
            raise misfit(name, f"is {texts[0]} here, but was {texts[1]} before")

    def column(self, name: str, column: Any) -> Column:
        if is_scipy(column) or isinstance(column, SparseTensor):
            tensor = as_sparse(column)
            self.check_type(name, tensor.values, len(tensor.shape) - 1)
            column = _core.serialize_many_sparse(tensor, {})
        if isinstance(column, list | tuple):
            return name, column, None, None
        if not isinstance(column, Ragged):
            array = storable(name, column)
            if array.ndim > 2:
                return name, list(array), None, None
            offsets = np.arange(len(array) + 1) * (array.shape[1] if array.ndim == 2 else 1)
            column = Ragged(array.reshape(-1), offsets)
        if isinstance(column.values, Ragged) or np.ndim(column.values) != 1:
            rows = zip(column, column.present, strict=True)
            return name, [row if is_present else None for row, is_present in rows], None, None
        offsets, present = as_array(column.offsets, np.int64), as_array(column.present, bool)
        return name, storable(name, column.values), offsets, present

    def columns(self, batch: Batch) -> tuple[int, list[Column]]:
        """With the number of rows."""
        counts = {name: rows_in(column) for name, column in batch.items()}
        rows = next(iter(counts.values()), batch.size)
        for name, count in counts.items():
            if count != rows:
                raise misfit(name, f"has {count} rows, but {next(iter(counts))!r} has {rows}")
        return rows, [
            self.column(name, unpadded(column, batch.lengths.get(name)))
            for name, column in batch.items()
        ]


def as_steps(array: Any) -> FeatureList:
    """A feature list that a spec has made one array of."""
    return FeatureList(np.asarray(array[i : i + 1]).reshape(-1) for i in range(len(array)))


def unpadded(column: Any, lengths: Array | None) -> Any:
    if lengths is None or getattr(column, "ndim", 0) < 2:
        return column
    return [as_steps(row[:length]) for row, length in zip(column, lengths, strict=True)]


def steps_of(rows: Ragged) -> FeatureList:
    steps = zip(rows, rows.present, strict=True)
    return FeatureList(step if is_present else None for step, is_present in steps)
