"""TensorFlow's functions for Examples and tensors, on NumPy arrays, with the same bytes.

An array of strings has `bytes` objects. Each function that reads also takes limits, such as
`max_implied_elements`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike

from . import _core
from ._encoding import Expander
from ._errors import invalid
from ._options import Kinds, Limits, kind_names, limit_settings
from ._specs import Specs, core_specs, dtype_name
from ._values import Array, FeatureList, Ragged, SparseTensor, as_array, as_bytes, as_sparse

if TYPE_CHECKING:
    from typing_extensions import Unpack

Features = dict[str, Any]


def encode_example(features: Mapping[str, Any], *, kinds: Kinds | None = None) -> bytes:
    """An Example, with its names in order, so that equal records are equal bytes.

    A value is a number, a string, a list of either, or an array. Above rank 1 an array's shape is
    stored in NAME/shape. A dict's members become NAME/KEY, and a sparse tensor the three strings
    of `serialize_sparse`. A list of lists is a feature list, and makes it a SequenceExample.

    Floats are rounded to 32 bits. It is an error if that would change a whole part, or give
    infinity or zero, unless `kinds` declares the feature as "float".
    """
    settings = {"expand": Expander(), "kinds": kind_names(kinds)}
    return _core.encode_record(dict(features), None, settings)


def encode_sequence_example(
    context: Mapping[str, Any], feature_lists: Mapping[str, Any], *, kinds: Kinds | None = None
) -> bytes:
    """A SequenceExample. Each feature list is a series of steps, each as a feature's value."""
    for name, steps in feature_lists.items():
        if isinstance(steps, str | bytes) or not hasattr(steps, "__iter__"):
            raise invalid(f"the feature list {name!r} must be a list of steps")
    settings = {"expand": Expander(), "kinds": kind_names(kinds)}
    return _core.encode_record(dict(context), dict(feature_lists), settings)


def decode_example(serialized: bytes, **limits: Unpack[Limits]) -> Features:
    """Each feature as a vector or a list of bytes; None if it has no kind."""
    return _core.decode_record(as_bytes(serialized), False, limit_settings(limits))[0]


def decode_sequence_example(
    serialized: bytes, **limits: Unpack[Limits]
) -> tuple[Features, dict[str, FeatureList]]:
    """The context and the feature lists."""
    return _core.decode_record(as_bytes(serialized), True, limit_settings(limits))


def parse_example(serialized: Any, features: Specs, **limits: Unpack[Limits]) -> Features:
    """As `tf.io.parse_example`, of a list of records. One record gives no batch dimension."""
    settings = limit_settings(limits) | {"spec": core_specs(features or {})}
    return _core.parse_records(as_array(serialized, "string"), settings)[0]


def parse_sequence_example(
    serialized: Any,
    context_features: Specs | None = None,
    sequence_features: Specs | None = None,
    **limits: Unpack[Limits],
) -> tuple[Features, Features, dict[str, Array]]:
    """As `tf.io.parse_sequence_example`: the context, the feature lists and their lengths."""
    specs = {
        "spec": core_specs(context_features),
        "sequence_spec": core_specs(sequence_features or {}),
    }
    return _core.parse_records(as_array(serialized, "string"), limit_settings(limits) | specs)


def serialize_tensor(tensor: Any, dtype: DTypeLike | None = None) -> bytes:
    """As `tf.io.serialize_tensor`. Without `dtype`, plain values have the one that NumPy gives."""
    return _core.serialize_tensor(as_array(tensor, dtype))


def parse_tensor(serialized: bytes, out_type: Any = None, **limits: Unpack[Limits]) -> Any:
    """As `tf.io.parse_tensor`. With `out_type`, any other dtype is an error.

    A scalar string is `bytes`. NumPy has no bfloat16, so that comes as float32.
    """
    dtype = None if out_type is None else dtype_name(out_type)
    return _core.parse_tensor(as_bytes(serialized), dtype, limit_settings(limits))


def serialize_sparse(sparse: Any) -> Array:
    """As `tf.io.serialize_sparse`: three strings, from a SparseTensor or one of SciPy's."""
    return _core.serialize_sparse(as_sparse(sparse))


def serialize_many_sparse(sparse: Any, **limits: Unpack[Limits]) -> Array:
    """As `tf.io.serialize_many_sparse`: three strings for each row."""
    return _core.serialize_many_sparse(as_sparse(sparse), limit_settings(limits))


def deserialize_sparse(
    serialized: Any, dtype: Any = None, **limits: Unpack[Limits]
) -> SparseTensor:
    """One tensor from three strings, or several stacked from the shape [..., 3].

    It takes a record's feature, or a batch's column.
    """
    if isinstance(serialized, Ragged):
        if (serialized.lengths != 3).any():
            row = int((serialized.lengths != 3).argmax())
            raise invalid(f"row {row} has {serialized.lengths[row]} strings, and not three")
        serialized = serialized.values.reshape(-1, 3)
    name = None if dtype is None else dtype_name(dtype)
    return _core.deserialize_sparse(as_array(serialized, "string"), name, limit_settings(limits))
