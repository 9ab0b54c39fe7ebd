"""Options, checked and in the forms that the core takes."""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from . import _core
from ._errors import invalid

Names: TypeAlias = str | Iterable[str]
Kinds: TypeAlias = Mapping[str, Literal["int64", "float", "bytes"]]
Raw: TypeAlias = str | Mapping[str, str | tuple[Any, Sequence[int]]]
Settings: TypeAlias = dict[str, Any]
"""Options as the core takes them."""

# These two are in the order of the core's enums.
COMPRESSIONS = ["none", "gzip", "zlib", "snappy", "zstd", "array_record"]
FORMATS = ["tfrecord", "jsonl", "csv", "arrow", "parquet", "npz", "npy", "mtx", "libsvm"]
ALLOWANCES = ["missing-shards", "doubled-files", "unknown-features", "outside-links"]
RAW_DTYPES = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 "
    "complex64 complex128"
).split()


class Limits(TypedDict, total=False):
    """Bounds on what input may make us allocate. An error names the one that was passed."""

    max_record_bytes: int
    max_implied_elements: int
    max_feature_names: int
    max_depth: int


class TableOptions(TypedDict, total=False):
    """How tables and matrices are read. Each is as the command's flag, and `kinds` is `--cast`."""

    schema: str
    kinds: Kinds
    fill_null: bool
    encoding: str
    delimiter: str
    quoting: bool
    decimal_comma: bool
    header_line: int
    columns: Sequence[str]
    sparse_as: Literal["serialized", "features"]
    width: int


class MoreOptions(Limits, TableOptions, total=False):
    pass


def check_count(value: object, name: str, least: int = 0, most: int = 2**63 - 1) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        if least <= int(value) <= most:
            return int(value)
    limit = f" to {most}" if most < 2**62 else ""
    raise invalid(f"{name} must be a whole number from {least}{limit}, not {value!r}")


def check_text(value: object, name: str) -> str:
    if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
        raise invalid(f"{name} must be a string, not {value!r}")
    return value


def check_choice(value: object, name: str, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or value.lower() not in choices:
        raise invalid(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value.lower())


def check_names(value: Names, name: str) -> list[str]:
    names = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
    return [check_text(one, f"each of {name}") for one in names]


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            meant = _core.nearest_name(name, list(known))
            raise invalid(
                f"there is no option {name}" + (f"; did you mean {meant}?" if meant else "")
            )


def limit_settings(given: Mapping[str, Any]) -> Settings:
    refuse_unknown(given, Limits.__annotations__)
    most = {"max_record_bytes": 3 << 29, "max_depth": 1000}
    return {
        name: check_count(value, name, 0, most.get(name, 2**63 - 1))
        for name, value in given.items()
    }


def allowances(allow: Names) -> list[str]:
    names = [one.strip() for text in check_names(allow, "allow") for one in text.split(",")]
    return [ALLOWANCES[check_choice(name, "allow", ALLOWANCES)] for name in names]


def compression_number(name: str | None) -> int | None:
    return None if name is None else check_choice(name, "compression", COMPRESSIONS)


def kind_names(kinds: Kinds | None) -> dict[str, str]:
    choices = ["int64", "float", "bytes"]
    return {
        check_text(name, "a name in kinds"): choices[check_choice(kind, "a kind", choices)]
        for name, kind in (kinds or {}).items()
    }


def thread_count(threads: int | None) -> int:
    """By default as many as help a pass over all the data."""
    if threads is not None:
        return check_count(threads, "threads", 1, 256)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def table_settings(given: Mapping[str, Any]) -> Settings:
    settings = {**given, "kinds": kind_names(given.get("kinds"))}
    for name, value in given.items():
        if name in ("fill_null", "quoting", "decimal_comma"):
            settings[name] = bool(value)
        elif name in ("header_line", "width"):
            settings[name] = check_count(value, name, int(name == "header_line"))
        elif name == "columns":
            settings[name] = check_names(value, name)
        elif name != "kinds":
            check_text(value, name)
    check_choice(given.get("sparse_as", "features"), "sparse_as", ["serialized", "features"])
    if re.search(r'^$|["\r\n]', given.get("delimiter", ",")):
        raise invalid("the delimiter cannot be empty, or have a quote or a line end")
    return settings


def raw_layout(layout: Any) -> tuple[str, list[int]]:
    """From "float32[2,3]" or (np.float32, (2, 3))."""
    try:
        if isinstance(layout, str):
            dtype, *bracket = re.split(r"[\[(]", layout.strip().rstrip("])"), maxsplit=1)
            sizes = bracket[0].replace("?", "-1").split(",") if bracket else ["-1"]
            dtype, shape = dtype.strip().lower(), [int(size) for size in sizes if size.strip()]
        else:
            dtype, shape = np.dtype(layout[0]).name, [int(size) for size in layout[1]]
    except (TypeError, ValueError, LookupError):
        raise invalid(f"a raw layout must be as in 'float32[2,3]', not {layout!r}") from None
    check_choice(dtype, "the dtype of a raw array", RAW_DTYPES)
    if shape.count(-1) > 1 or any(not -1 <= size < 2**53 for size in shape):
        raise invalid(f"a raw shape must be sizes of which at most one is -1, not {shape}")
    return dtype, shape


def declarations(raw: Raw | None, sparse: Mapping[str, Sequence[str]] | None) -> list[Settings]:
    if isinstance(raw, str):
        items = [item.rpartition("=") for item in re.split(r",(?![\s\d,?-]*[\])])", raw)]
        raw = {name.strip(): layout for name, _, layout in items}
    declared: dict[str, Settings] = {}
    for name, layout in (raw or {}).items():
        dtype, shape = raw_layout(layout)
        declared[name] = {"dtype": dtype, "shape": shape, "parts": []}
    for name, given in (sparse or {}).items():
        parts = check_names(given, "sparse")
        if len(set(parts)) < max(len(parts), 2):
            raise invalid("sparse must be as in {'x': ['indices', 'values', 'shape']}")
        declared[name] = {"dtype": "float32", "shape": [], "parts": parts}
    return [{"name": check_text(name, "a name"), **one} for name, one in declared.items()]


def feed_settings(
    shuffle: int | bool | None, buffer: int | None, shard: tuple[int, int] | None, shard_by: str
) -> Settings:
    if shuffle is None or shuffle is False:
        if buffer is not None:
            raise invalid("buffer is for shuffling, so give shuffle a seed")
        settings = {}
    else:
        seed = 0 if shuffle is True else check_count(shuffle, "shuffle", 0, 2**64 - 1)
        size = None if buffer is None else check_count(buffer, "buffer", 1)
        settings = {"seed": seed, "buffer": size}
    if shard is not None and not (isinstance(shard, Sequence) and len(shard) == 2):
        raise invalid(f"shard must be (index, count), not {shard!r}")
    index, count = shard or (0, 1)
    return settings | {
        "shard_count": check_count(count, "the count of shard", 1),
        "shard_index": check_count(index, "the index of shard", 0, count - 1),
        "shard_by_file": check_choice(shard_by, "shard_by", ["record", "file"]) == 1,
    }
