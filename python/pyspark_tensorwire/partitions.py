"""Partition folders, named column=value, read by the rules of Spark's own file sources."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from pathlib import PurePath
from urllib.parse import unquote

from pyspark.sql import types
from pyspark.sql.types import DataType, StructField

from .options import Options
from .paths import is_bucket, is_url

NULL = "__HIVE_DEFAULT_PARTITION__"
INTEGER = r"[+-]?\d+"
NUMBER = r"[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|NaN|Infinity)"

Values = dict[str, str | None]
"""By column, as they are written in the folders' names."""


def root_depth(file: PurePath, path: str) -> int:
    """How many leading parts of the file the path names or matches; 0 if it is elsewhere."""
    parts = PurePath(path).parts
    for own, given in zip(file.parts, parts, strict=False):
        if own != given:
            if not re.search(r"[*?\[{@]", given):
                return 0
            break
    return parts.index("**") if "**" in parts else len(parts)


def values_of(name: str, options: Options) -> Values:
    """From the folders below the path that was loaded: the last run of them that name a column."""
    if (is_url(name) and not is_bucket(name)) or not options.discovers_partitions:
        return {}
    file = PurePath(name)
    roots = [options.base_path] if options.base_path else options.paths
    depth = max(root_depth(file, root) for root in roots)
    if options.base_path and depth == 0:
        raise ValueError(f"tensorwire: {name} is not under the basePath {options.base_path}")
    found: list[tuple[str, str | None]] = []
    for folder in reversed(file.parts[depth:-1]):
        column, equals, value = folder.partition("=")
        if equals and not (column and value):
            raise ValueError(f"tensorwire: the partition folder {folder} lacks a name or a value")
        if equals:
            found.append((unquote(column), None if value == NULL else unquote(value)))
        elif found:
            break
    return dict(reversed(found))


def discover(files: Sequence[str], options: Options) -> list[Values]:
    """For each file. All must have the same columns."""
    found = [values_of(file, options) for file in files]
    for file, values in zip(files, found, strict=True):
        if [name.lower() for name in values] != [name.lower() for name in found[0]]:
            raise ValueError(
                f"tensorwire: the partition folders conflict: {files[0]} has the columns "
                f"{list(found[0])}, but {file} has {list(values)}. Load them apart, or set "
                "recursiveFileLookup to ignore the folders' names"
            )
    return found


def is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def infer_type(texts: list[str]) -> DataType:
    """The narrowest that holds them all. Timestamps stay text, as the time zone is unknown."""
    if not texts:
        return types.StringType()
    whole = [int(text) for text in texts if re.fullmatch(INTEGER, text, re.ASCII)]
    bits = max(((~n if n < 0 else n).bit_length() for n in whole), default=0)
    if len(whole) == len(texts):
        if bits < 64:
            return types.IntegerType() if bits < 32 else types.LongType()
        digits = max(len(str(abs(n))) for n in whole)
        if digits <= 38:
            return types.DecimalType(digits, 0)
    elif bits < 32 and all(re.fullmatch(NUMBER, text, re.ASCII) for text in texts):
        return types.DoubleType()
    return types.DateType() if all(map(is_date, texts)) else types.StringType()


def infer_fields(found: list[Values]) -> list[StructField]:
    columns = zip(*(values.values() for values in found), strict=True)
    return [
        StructField(name, infer_type([text for text in texts if text is not None]))
        for name, texts in zip(found[0], columns, strict=True)
    ]


READERS: list[tuple[type[DataType], Callable[[str], object]]] = [
    (types.StringType, str),
    (types.BinaryType, str.encode),
    (types.BooleanType, lambda text: {"true": True, "false": False}[text.lower()]),
    (types.IntegralType, int),
    (types.DecimalType, Decimal),
    (types.FractionalType, float),
    (types.DateType, date.fromisoformat),
]


def typed(text: str | None, field: StructField) -> object:
    read = next((read for kind, read in READERS if isinstance(field.dataType, kind)), None)
    name = f"the partition column {field.name} as {field.dataType.simpleString()}"
    if read is None:
        raise ValueError(f"tensorwire: {name} is not supported; read it as a string, and cast that")
    try:
        return None if text is None else read(text)
    except (ValueError, KeyError, ArithmeticError):
        raise ValueError(f"tensorwire: {text!r} cannot be read in {name}") from None
