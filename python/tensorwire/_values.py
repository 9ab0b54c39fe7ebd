"""The values that NumPy has no class for."""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._errors import invalid, optional_module

Array: TypeAlias = NDArray[Any]


def as_bytes(value: object) -> bytes:
    if isinstance(value, str):
        return value.encode()
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    raise invalid(f"a string must be bytes or str, not {type(value).__name__}")


def as_array(value: object, dtype: DTypeLike | None = None) -> Array:
    """As the core takes it: in C order, and with strings as `bytes` objects."""
    if isinstance(value, bytearray | memoryview):
        value = bytes(value)
    first = value
    while isinstance(first, list | tuple) and first:
        first = first[0]
    # NumPy's own dtype for bytes would drop the zero bytes at their ends.
    is_text = isinstance(first, bytes | str) or dtype in ("string", bytes, str)
    try:
        array = np.asarray(value, object if is_text else dtype, order="C")
    except (ValueError, TypeError, OverflowError) as cause:
        raise invalid(f"it is not an array: {cause}") from cause
    if array.dtype.kind not in "OSUT":
        return np.require(array, array.dtype.newbyteorder("="), ["C", "A"])
    strings = np.empty(array.size, object)
    strings[:] = [as_bytes(item) for item in array.flat]
    return strings.reshape(array.shape)


class FeatureList(list[Any]):
    """The steps of a SequenceExample's feature list. Each is a vector, or a list of bytes."""

    __module__ = "tensorwire"


class Ragged:
    """Rows of any lengths: row i is `values[offsets[i]:offsets[i + 1]]`.

    For a feature list, `values` is itself a Ragged, with a row for each step. Strings are `bytes`
    in an array of objects.
    """

    __module__ = "tensorwire"
    __slots__ = ("_present", "offsets", "values")

    def __init__(self, values: Any, offsets: Any, present: Array | None = None) -> None:
        self.values = values
        self.offsets = offsets
        self._present = present

    @property
    def present(self) -> Array:
        """For each row, whether the record has the feature. One that lacks it has no values."""
        return np.ones(len(self), bool) if self._present is None else self._present

    @property
    def lengths(self) -> Any:
        return self.offsets[1:] - self.offsets[:-1]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, key: int | slice) -> Any:
        if not isinstance(key, slice):
            row = range(len(self))[operator.index(key)]
            return self.values[int(self.offsets[row]) : int(self.offsets[row + 1])]
        begin, end, step = key.indices(len(self))
        if step != 1:
            raise invalid("a slice of a Ragged cannot have a step")
        offsets = self.offsets[begin : max(begin, end) + 1]
        values = self.values[int(offsets[0]) : int(offsets[-1])]
        return Ragged(values, offsets - offsets[0], self.present[begin:end])

    def tolist(self) -> list[Any]:
        return [row.tolist() for row in self]

    def padded(self, fill: object = None) -> Array:
        """One array, as wide as the longest row. By default the rest is 0, or empty strings."""
        values = self.values.padded(fill) if isinstance(self.values, Ragged) else self.values
        values, lengths = np.asarray(values), np.asarray(self.lengths)
        if fill is None:
            fill = b"" if values.dtype == object else 0
        width = lengths.max(initial=0)
        dense = np.empty((len(self), width, *values.shape[1:]), values.dtype)
        dense.fill(fill)
        dense[np.arange(width) < lengths[:, None]] = values[self.offsets[0] : self.offsets[-1]]
        return dense

    def pin_memory(self) -> Ragged:
        """For PyTorch's DataLoader, where the parts are tensors."""
        values, offsets = (
            part.pin_memory() if hasattr(part, "pin_memory") else part
            for part in (self.values, self.offsets)
        )
        return Ragged(values, offsets, self._present)

    def __repr__(self) -> str:
        return f"Ragged(values={self.values!r}, offsets={self.offsets!r})"


class SparseTensor:
    """As TensorFlow's: `values[i]` is the element at `indices[i]` of an array of `dense_shape`."""

    __module__ = "tensorwire"
    __slots__ = ("dense_shape", "indices", "values")

    def __init__(self, indices: ArrayLike, values: ArrayLike, dense_shape: ArrayLike) -> None:
        self.indices = as_integers(indices, "indices")
        self.values = as_array(values)
        self.dense_shape = as_integers(dense_shape, "dense_shape")
        if not isinstance(indices, np.ndarray) and self.indices.shape == (0,):
            self.indices = self.indices.reshape(0, self.dense_shape.size)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.dense_shape.tolist())

    def to_dense(self, *, max_implied_elements: int | None = None) -> Array:
        """The other elements are 0, or empty strings. A repeated index is an error."""
        return _core.sparse_to_dense(self, {"max_implied_elements": max_implied_elements})

    def to_scipy(self) -> Any:
        """A `scipy.sparse.coo_array`."""
        _core.check_bounds(self)
        sparse = optional_module("scipy.sparse", "to_scipy")
        return sparse.coo_array((self.values, tuple(self.indices.T)), shape=self.shape)

    def to_torch(self) -> Any:
        """A `torch.sparse_coo_tensor`."""
        _core.check_bounds(self)
        torch = optional_module("torch", "to_torch")
        parts = torch.from_numpy(self.indices.T), torch.from_numpy(self.values)
        return torch.sparse_coo_tensor(*parts, self.shape, check_invariants=False)

    def __repr__(self) -> str:
        parts = f"indices={self.indices!r}, values={self.values!r}"
        return f"SparseTensor({parts}, dense_shape={self.dense_shape.tolist()})"


def as_integers(value: object, name: str) -> Array:
    array = as_array(value)
    if array.size and array.dtype.kind not in "iu":
        raise invalid(f"{name} must be integers, not {array.dtype}")
    return array.astype(np.int64, copy=False)


def is_scipy(value: object) -> bool:
    return hasattr(value, "tocoo") and hasattr(value, "nnz")


def as_sparse(value: Any) -> SparseTensor:
    """SciPy's entries are sorted, and those with one index are summed, as SciPy means them."""
    if is_scipy(value):
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        indices = np.stack(getattr(entries, "coords", None) or (entries.row, entries.col), axis=1)
        order = np.lexsort(indices.T[::-1])
        return SparseTensor(indices[order], entries.data[order], entries.shape)
    if not hasattr(value, "dense_shape"):
        raise invalid(f"it must be a SparseTensor or one of SciPy's, not {type(value).__name__}")
    return SparseTensor(value.indices, value.values, value.dense_shape)


class Batch(dict[str, Any]):
    """Columns by name, each with a row for each record.

    Attributes:
        lengths: For each feature list that a spec has padded, the number of steps in each record.

    To write columns of your own, give `Batch({"x": array, ...})` or `batch | {"x": array}` to a
    Writer. It takes a plain dict, such as `{**batch}`, for one record.
    """

    __module__ = "tensorwire"

    lengths: Mapping[str, Array] = {}
    _size: int | None = None
    _absent: Callable[[str, int], Ragged] | None = None
    _position: Any = None

    @property
    def size(self) -> int:
        """The number of records."""
        if self._size is not None:
            return self._size
        return next((rows_in(column) for column in self.values()), 0)

    def copy(self) -> Batch:
        return copy.copy(self)

    def __or__(self, other: Mapping[str, Any]) -> Batch:  # type: ignore[override]
        both = self.copy()
        both.update(other)
        return both

    def __ror__(self, other: Mapping[str, Any]) -> Batch:  # type: ignore[override]
        both = Batch({**other, **self})
        vars(both).update(vars(self))
        return both

    def __missing__(self, name: str) -> Ragged:
        """A feature that only other batches have is here too, with no values."""
        if self._absent is None:
            raise KeyError(name)
        return self._absent(name, self.size)


def rows_in(column: Any) -> int:
    shape = getattr(column, "shape", None)
    if shape == () or not (shape or isinstance(column, list | tuple | Ragged)):
        raise invalid("each column of a batch must be an array, a list or a Ragged")
    return int(shape[0]) if shape else len(column)
