"""The package's error and warning, and the core's messages in Python's words."""

import importlib
import re
import sys
import warnings
from types import ModuleType


class TensorwireError(Exception):
    """Bad data, a failure of a file or a server, or a wrong call.

    Attributes:
        code: INVALID_ARGUMENT, NOT_TFRECORD, CORRUPT, TRUNCATED, MALFORMED, MISMATCH, LIMIT or IO.
        reason: The message without the place.
        file: The name of the file, if it is about one.
        record: The record's number in that file, from 0.
        offset: Where the record begins, in uncompressed bytes.
        feature: The name of the feature, if it is about one.
    """

    __module__ = "tensorwire"

    def __init__(
        self,
        reason: str,
        code: str | None = None,
        file: str | None = None,
        record: int | None = None,
        offset: int | None = None,
        feature: str | None = None,
    ) -> None:
        at = "" if offset is None else f" at offset {offset}"
        place = [file and printable(file), None if record is None else f"record {record}{at}"]
        super().__init__(": ".join([*filter(None, place), reason]))
        self.code = code
        self.reason = reason
        self.file = file
        self.record = record
        self.offset = offset
        self.feature = feature


class TensorwireWarning(UserWarning):
    """Something harmless or allowed, such as a skipped file or a rounded float."""

    __module__ = "tensorwire"


def printable(text: str) -> str:
    """With whatever a terminal might act on escaped."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def invalid(reason: str) -> TensorwireError:
    return TensorwireError(reason, "INVALID_ARGUMENT")


# The core advises in the command's flags, or in C++'s members.
ADVICE = [
    (r"--cast (.+?)=(float|int64|bytes)\b", r'kinds={"\1": "\2"}'),
    (r"(set allow\.|give --allow )(\w+?)[_-](\w+)", r'give allow="\2-\3"'),
    (r"--sparse-as features", 'sparse_as="features"'),
    (r"--no-quoting", "quoting=False"),
    (r"--(quoting|fill-null|decimal-comma)", r"\1=True"),
    (r"(?<=; )overwrite(?= replaces)", "overwrite=True"),
    (r"set any_name", "give any_name=True"),
    (r"(with|;) --drop\b", r"\1 features="),
    (r"--columns a,b,c", 'columns=["a", "b", "c"]'),
    (r"(?<= )--(raw|schema|features|delimiter|encoding|width|header-line|sparse-as)\b", r"\1="),
    (r"\b(fill|decimal|header|sparse)-(\w+)=", r"\1_\2="),
    (r"; --message \w+ reads them", "; records() gives their bytes"),
]


def reworded(message: str) -> str:
    for pattern, replacement in ADVICE:
        message = re.sub(pattern, replacement, message)
    return message


def from_core(
    code: str, reason: str, file: str, record: int | None, offset: int | None, feature: str
) -> TensorwireError:
    return TensorwireError(reworded(reason), code, file or None, record, offset, feature or None)


def warn(message: str) -> None:
    """Names the first line outside this package as the place."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(printable(reworded(message)), TensorwireWarning, stacklevel=level)


def optional_module(name: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as cause:
        package = name.partition(".")[0]
        raise ImportError(f"{purpose} needs {package}: pip install {package}") from cause
