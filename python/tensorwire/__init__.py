"""Read and write TFRecord files without TensorFlow.

>>> import tensorwire as tw
>>> data = tw.open("train.tfrecord")
>>> len(data), data[7]
>>> for batch in data.batches(256, shuffle=1): ...

`tensorwire.torch` has an IterableDataset for PyTorch.
"""

import os

from . import _core
from ._dataset import Dataset, open
from ._errors import TensorwireError, TensorwireWarning
from ._functions import (
    decode_example,
    decode_sequence_example,
    deserialize_sparse,
    encode_example,
    encode_sequence_example,
    parse_example,
    parse_sequence_example,
    parse_tensor,
    serialize_many_sparse,
    serialize_sparse,
    serialize_tensor,
)
from ._specs import (
    FixedLenFeature,
    FixedLenSequenceFeature,
    RaggedFeature,
    SparseFeature,
    VarLenFeature,
)
from ._values import Batch, FeatureList, Ragged, SparseTensor
from ._writer import Writer

__version__ = _core.__version__
__all__ = [
    "Batch",
    "Dataset",
    "FeatureList",
    "FixedLenFeature",
    "FixedLenSequenceFeature",
    "Ragged",
    "RaggedFeature",
    "SparseFeature",
    "SparseTensor",
    "TensorwireError",
    "TensorwireWarning",
    "VarLenFeature",
    "Writer",
    "decode_example",
    "decode_sequence_example",
    "deserialize_sparse",
    "encode_example",
    "encode_sequence_example",
    "open",
    "parse_example",
    "parse_sequence_example",
    "parse_tensor",
    "serialize_many_sparse",
    "serialize_sparse",
    "serialize_tensor",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.note_fork)
