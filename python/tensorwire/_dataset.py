"""A data set, and the function that opens one."""

from __future__ import annotations

import inspect
import itertools
import json
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np

from . import _core, _display
from . import _options as options
from ._errors import TensorwireError, invalid
from ._options import Names, Raw, Settings
from ._source import Listener, Source
from ._specs import Specs, core_specs
from ._values import Batch, Ragged

if TYPE_CHECKING:
    from typing_extensions import Unpack

Input: TypeAlias = str | os.PathLike[str] | IO[bytes] | Mapping[str, Any]
Record: TypeAlias = dict[str, Any]
ShardBy: TypeAlias = Literal["record", "file"]


def open(
    source: Input | Iterable[Input],
    *,
    features: Names | None = None,
    where: str | None = None,
    spec: Specs | None = None,
    sequence_spec: Specs | None = None,
    raw: Raw | None = None,
    sparse: Mapping[str, Sequence[str]] | None = None,
    tensors: bool = False,
    on_damage: Literal["raise", "skip"] | Callable[[TensorwireError], object] = "raise",
    allow: Names = (),
    format: str | None = None,
    compression: str | None = None,
    storage_options: Mapping[str, Any] | None = None,
    **more: Unpack[options.MoreOptions],
) -> Dataset:
    """Finds the files of a data set. Only a table or a matrix is read now, and converted.

    Args:
        source: A file, a folder, a glob, a shard set such as "train@4", a TFDS split such as
            "mnist/3.0.1:train", a URL that fsspec knows, a binary file object, or a list of these.
        features: The names of the features to decode. By default, all.
        where: Keeps the records for which an expression holds, such as "label < 5".
        spec: Gives TensorFlow's shapes and defaults, as in `{"y": FixedLenFeature([], "int64")}`.
        sequence_spec: The same for the feature lists of SequenceExamples.
        raw: The dtypes and shapes of features, as in `{"image": "uint8[32,32,3]"}`.
        sparse: Sparse tensors that are several features: `{"x": ["indices", "values", "shape"]}`.
        tensors: Also decodes the tensors that names and content show, such as serialized ones.
        on_damage: "skip" warns of each damaged record and goes on. So does a function, which gets
            the error in place of the warning.
        allow: What is meant: "missing-shards", "doubled-files" or "unknown-features".
        format: "tfrecord", "csv", "jsonl", "parquet", "arrow", "npz", "npy", "mtx" or "libsvm".
            By default the names of the files say.
        compression: Of TFRecord files. By default it is found from their content.
        storage_options: For fsspec, such as credentials.
        **more: Limits, such as `max_record_bytes`; and for tables `kinds`, `schema`, `fill_null`,
            `encoding`, `delimiter`, `quoting`, `decimal_comma`, `header_line`, `columns`,
            `sparse_as` and `width`.
    """
    options.refuse_unknown(
        more, [*options.MoreOptions.__annotations__, *inspect.signature(open).parameters]
    )
    table = {name: v for name, v in more.items() if name in options.TableOptions.__annotations__}
    listener = Listener(on_damage if callable(on_damage) else None)
    settings: Settings = options.limit_settings(
        {k: v for k, v in more.items() if k not in table}
    ) | {
        "spec": core_specs(spec),
        "sequence_spec": core_specs(sequence_spec),
        "declared": options.declarations(raw, sparse),
        "tensors": bool(tensors),
        "allow": options.allowances(allow),
        "compression": options.compression_number(compression),
        "on_warning": listener.warning,
    }
    if callable(on_damage) or options.check_choice(on_damage, "on_damage", ["raise", "skip"]):
        settings["on_damage"] = listener.damage
    if where is not None:
        _core.names_in_expression(options.check_text(where, "where"), settings)
        settings["where"] = where
    if features is not None:
        # A sparse tensor's name stands for its parts.
        parts = [
            (sparse or {}).get(name, [name]) for name in options.check_names(features, "features")
        ]
        settings["features"] = list(dict.fromkeys(itertools.chain(*parts)))
    if spec is not None or sequence_spec is not None:
        if features is not None or raw or sparse or tensors:
            raise invalid(
                "a spec decides the features, so give no features, raw, sparse or tensors"
            )
        _core.check_specs(settings)

    is_one = isinstance(source, str | bytes | Mapping) or hasattr(source, "read")
    names = list(source) if isinstance(source, Iterable) and not is_one else [source]
    if not names:
        raise invalid("the list of files is empty")
    number = None if format is None else options.check_choice(format, "format", options.FORMATS)
    own = Source(names, storage_options, number, settings, options.table_settings(table))
    own.core()
    if table and not own.copies:
        raise invalid(f"{next(iter(table))} is for tables, and the input is read as TFRecord")
    if where is not None and not own.pipes():
        # Now and over all the data, since a pass may end early, or see only a worker's share.
        own.core().check_names(settings)
        settings["allow"].append("unknown-features")
    return Dataset(own)


class Dataset:
    """Records by number, in order or in batches, and a table for Arrow. `open` makes one.

    A record is a dict of NumPy vectors and lists of bytes, unless a spec, `raw` or TFDS's metadata
    gives them shapes. Every checksum is checked whenever a record is read.

    `len` and the first `data[i]` read the files once, to index them. It can be pickled, and used
    in forked processes and on several threads.
    """

    __module__ = "tensorwire"

    def __init__(self, source: Source) -> None:
        self._source = source
        self._settings = source.settings
        self._layout: _core.Layout | None = None
        self._kinds: dict[str, tuple[str | None, bool]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset, (self._source,)

    @property
    def files(self) -> list[str]:
        """The names of its files, in order."""
        return self._source.core().files

    def __len__(self) -> int:
        return self._source.index().size

    def __bool__(self) -> bool:
        return bool(self._source.pipes()) or next(self.records(), None) is not None

    @overload
    def __getitem__(self, key: int) -> Record: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int]) -> list[Record]: ...
    def __getitem__(self, key: Any) -> Record | list[Record]:
        """The record of a number, or a list of those of a slice or of several numbers."""
        if type(key) is int and abs(key) < 2**63:
            return self._source.cursor().record(key)
        if isinstance(key, slice):
            return self._source.cursor().decoded(list(range(len(self))[key]))
        if isinstance(key, list | tuple | range) or getattr(key, "ndim", 0) > 0:
            return self.__getitems__(key)
        return self._source.cursor().record(as_integer(key))

    def __getitems__(self, keys: Iterable[int]) -> list[Record]:
        """For PyTorch's DataLoader. They are read in the order of the files, which is faster."""
        cursor = self._source.cursor()
        numbers = [cursor.number(as_integer(key)) for key in keys]
        order = sorted(range(len(numbers)), key=numbers.__getitem__)
        records = cursor.decoded([numbers[i] for i in order])
        by_position = dict(zip(order, records, strict=True))
        return [by_position[i] for i in range(len(numbers))]

    def __iter__(self) -> Iterator[Record]:
        core = self._source.core()
        core.require_one_split()
        return each_of(_core.Records(core, self._settings, True))

    def record(self, number: int) -> bytes:
        """The bytes of one record, whatever it holds."""
        return self._source.cursor().payload(as_integer(number))

    def records(
        self,
        *,
        shuffle: int | bool | None = None,
        buffer: int | None = None,
        shard: tuple[int, int] | None = None,
        shard_by: ShardBy = "record",
    ) -> Iterator[bytes]:
        """The bytes of each record, whatever it holds. The options are as for `batches`."""
        feeding = options.feed_settings(shuffle, buffer, shard, shard_by)
        return each_of(_core.Records(self._source.core(), self._settings | feeding, False))

    def batches(
        self,
        batch_size: int = 1024,
        *,
        shuffle: int | bool | None = None,
        buffer: int | None = None,
        shard: tuple[int, int] | None = None,
        shard_by: ShardBy = "record",
        drop_remainder: bool = False,
        threads: int = 1,
    ) -> Iterator[Batch]:
        """One pass over the records, as columns. A column with no declared shape is a Ragged.

        Args:
            batch_size: The records in every batch but the last.
            shuffle: A seed. The files are read in a random order, and records are drawn at random
                from a buffer, as in `tf.data`. Give each epoch its own seed.
            buffer: How many records that buffer holds. By default 10,000, or 256 MiB.
            shard: `(index, count)` gives one of `count` workers its share.
            shard_by: By "record" each worker reads every file, and by "file" only its own.
            drop_remainder: Leaves out a last batch that is short.
            threads: For files on the disk. The batches are the same with any number.
        """
        size = options.check_count(batch_size, "batch_size", 1, 2**30)
        feeding = options.feed_settings(shuffle, buffer, shard, shard_by)
        feeding["threads"] = options.thread_count(threads)
        batches = self._batches(itertools.repeat(size), feeding)
        return (batch for batch in batches if batch.size == size or not drop_remainder)

    def _batches(self, sizes: Iterable[int], feeding: Settings) -> Iterator[Batch]:
        core = self._source.core()
        core.require_one_split()
        reader = None
        # A batch that refers to a file object could not be sent to another process.
        absent = None if self._source.files.objects else self._absent
        for size in sizes:
            reader = reader or _core.Batches(core, self._settings | feeding, size)
            found = reader.next(size)
            if found is None:
                return
            rows, columns, lengths, untyped = found
            for name in untyped:
                columns[name] = self._typed(name, columns[name])
            batch = Batch(columns)
            batch._size, batch._absent, batch.lengths = rows, absent, lengths
            yield batch

    def _kind_of(self, name: str) -> tuple[str | None, bool] | None:
        """With whether it is a feature list. The first call reads all the records."""
        if self._kinds is None:
            self._source.refuse_pipes()
            schema = self.schema()
            self._kinds = {
                one["name"]: (one["kind"], group == "featureLists")
                for group in ("features", "featureLists")
                for one in schema[group]
                if one["present"]
            }
        return self._kinds.get(name)

    def _typed(self, name: str, column: Ragged) -> Ragged:
        """Gives a column that has no values the type that its feature has in other batches."""
        kind, is_list = self._kind_of(name) or (None, False)
        values: Any = np.empty(0, {"int64": np.int64, "float": np.float32}.get(kind or "", object))
        if isinstance(column.values, Ragged):
            values = Ragged(values, column.values.offsets, column.values.present)
        elif is_list:
            values = Ragged(values, np.zeros(1, np.int32))
        return Ragged(values, column.offsets, column.present)

    def _absent(self, name: str, rows: int) -> Ragged:
        has_spec = self._settings["spec"] or self._settings["sequence_spec"]
        if has_spec or self._kind_of(name) is None:
            raise KeyError(name)
        return self._typed(name, Ragged(None, np.zeros(rows + 1, np.int32), np.zeros(rows, bool)))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A table for pyarrow, DuckDB or Polars, with the columns that `convert` would write.

        The first call reads all the records to find those.
        """
        settings = self._with_threads(None)
        core = self._source.core()
        if self._layout is None:
            if settings["spec"] is not None or settings["sequence_spec"] is not None:
                raise invalid("a table has its own types; open the data with features, not a spec")
            self._source.refuse_pipes()
            has_tensors = settings["tensors"] or bool(settings["declared"]) or core.declares()
            layout = core.layout(settings, has_tensors)
            if not layout.fields and not layout.has_tensors:
                which = "record that where keeps" if "where" in settings else "record"
                raise TensorwireError(f"no {which} has features to make columns of", "MISMATCH")
            self._layout = layout
        return core.arrow_stream(settings, self._layout)

    def _with_threads(self, threads: int | None) -> Settings:
        return self._settings | {"threads": options.thread_count(threads)}

    def schema(self, *, threads: int | None = None) -> dict[str, Any]:
        """Each feature's kind, lengths and range, from every record: `schema --json`."""
        return self._source.core().schema(self._with_threads(threads))

    def stats(
        self, *, by: str | None = None, top: int = 20, threads: int | None = None
    ) -> dict[str, Any]:
        """Each feature's figures and `top` commonest values, from every record: `stats --json`.

        With `by`, they are also given for each value of that feature.
        """
        by = None if by is None else options.check_text(by, "by")
        top = options.check_count(top, "top")
        return self._source.core().stats(self._with_threads(threads), by, top)

    def check(
        self,
        *,
        against: Dataset | Input | None = None,
        require: Names = (),
        unique: bool = False,
        unique_by: Names = (),
        ignore: Names = (),
        max_drift: float = 0.1,
        threads: int | None = None,
    ) -> dict[str, Any]:
        """Looks for bad values in every record: `check --json`. All is well with no "findings".

        Args:
            against: A data set or its `stats()`, to find drift from, and records in common with.
            require: Expressions that every record must meet.
            unique: Finds repeated records.
            unique_by: Finds records that have the same values under these names.
            ignore: Findings to leave out, each as "CHECK" or "CHECK:FEATURE".
            max_drift: From 0 to 1.
        """
        if not 0 <= max_drift <= 1:
            raise invalid(f"max_drift must be from 0 to 1, not {max_drift!r}")
        checks: Settings = {"unique": bool(unique), "max_drift": float(max_drift)}
        for name, names in [("require", require), ("unique_by", unique_by), ("ignore", ignore)]:
            checks[name] = options.check_names(names, name)
        if isinstance(against, Mapping):
            checks["against_statistics"] = json.dumps(against)
        elif against is not None:
            if not isinstance(against, Dataset):
                against = open(against, storage_options=self._source.storage_options)
            selected = {"features": self._settings.get("features")}
            checks["against"] = against._source.core()
            checks["against_options"] = selected | against._with_threads(threads)
        return self._source.core().check(self._with_threads(threads), checks)

    def __repr__(self) -> str:
        return _display.as_text(self._source)

    def _repr_html_(self) -> str:
        return _display.as_html(self._source)


def as_integer(key: Any) -> int:
    if isinstance(key, str | bool | np.bool_):
        raise TypeError(f"a record's number must be an integer, not {key!r}")
    if abs(number := operator.index(key)) >= 2**63:
        raise IndexError(f"there is no record {number}")
    return number


def each_of(reader: _core.Records) -> Iterator[Any]:
    while some := reader.next():
        # Taken off the list, so that each is freed as soon as its user is done with it.
        some.reverse()
        while some:
            yield some.pop()
