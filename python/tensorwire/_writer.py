"""Writing TFRecord files."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sized
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from . import _options as options
from ._dataset import Dataset
from ._encoding import Expander, as_steps
from ._errors import TensorwireError, invalid, optional_module, warn
from ._files import Files
from ._options import Kinds, Names
from ._values import Batch

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Writer:
    """Writes a TFRecord file or its shards, which appear whole when it is closed.

    >>> with Writer("train", shards=4) as writer:
    ...     writer.write({"id": 7, "text": "a fox"})

    After an exception in the block nothing appears, and earlier files stay as they were.

    Args:
        path: A path, or a URL that fsspec can write to.
        shards: Deals the records out in turn to so many files: PATH-00000-of-00004 and so on.
        compression: "none", "gzip" or "zlib". By default as the path's extension says. A path
            that ends in .array_record gives ArrayRecord, with "zstd" or "none".
        kinds: The kinds of some features, as in `{"price": "float"}`. Otherwise the first record
            with a name decides. To declare a float also says that it may be rounded.
        fill_null: Writes 0, NaN or "" for a null inside a list of a table.
        overwrite: Replaces a shard set of the same name and another count.
        allow: With "doubled-files", it writes beside other copies of the data.
        any_name: Writes TFRecord even under another format's name, such as x.parquet.
        storage_options: For fsspec, such as credentials.
    """

    __module__ = "tensorwire"

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        shards: int | None = None,
        compression: str | None = None,
        kinds: Kinds | None = None,
        fill_null: bool = False,
        overwrite: bool = False,
        allow: Names = (),
        any_name: bool = False,
        storage_options: Mapping[str, Any] | None = None,
        **limits: Unpack[options.Limits],
    ) -> None:
        files = Files(os.getcwd(), storage_options)
        self._name = files.add_path(path)
        if os.path.basename(self._name) in ("", ".", ".."):
            raise invalid(f"{self._name!r} names no file; add a file's name")
        self._expander = Expander()
        self._lock = threading.Lock()
        self._is_closed = False
        self._has_kinds = bool(kinds)
        settings = options.limit_settings(limits) | {
            "shards": shards
            if shards is None
            else options.check_count(shards, "shards", 1, 99_999),
            "compression": options.compression_number(compression),
            "kinds": options.kind_names(kinds),
            "fill_null": bool(fill_null),
            "overwrite": bool(overwrite),
            "allow": options.allowances(allow),
            "any_name": bool(any_name),
            "expand": self._expander,
            "on_warning": warn,
        }
        self._core = _core.Writer(self._name, files, settings)

    @property
    def records(self) -> int:
        """How many have been written."""
        return self._core.records

    @property
    def files(self) -> list[str]:
        """The names of the files, as they appear when it is closed."""
        return self._core.files

    def write(self, data: Any) -> None:
        """Writes a record, or the rows of a Batch, a Dataset, or any Arrow table or stream.

        A record is its bytes, or a dict as for `encode_example`. A record or a Batch that is
        refused is left out, and the writer goes on. After a fault inside a table or a Dataset,
        the writer is of no more use.
        """
        if isinstance(data, Dataset):
            return self._write_dataset(data)
        with self._lock:
            try:
                if type(data) is dict:
                    self._core.write_record(data)
                elif isinstance(data, Batch):
                    self._core.write_rows(*self._expander.columns(data))
                elif isinstance(data, bytes | bytearray | memoryview):
                    self._core.write_payload(bytes(data))
                elif isinstance(data, Mapping):
                    self._core.write_record(dict(data))
                else:
                    self._write_table(data)
            except TensorwireError as error:
                if error.file is not None:
                    raise
                record = self.records if type(data) is dict else None
                place = self._name, record, None, error.feature
                raise TensorwireError(error.reason, error.code, *place) from None

    def _write_table(self, table: Any) -> None:
        if not hasattr(table, "__arrow_c_stream__"):
            raise invalid(f"it takes a dict, bytes, a Batch or a table, not {type(table).__name__}")
        library = type(table).__module__.partition(".")[0]
        if library == "pandas":  # It would convert itself for each pass.
            pyarrow = optional_module("pyarrow", "writing a DataFrame")
            try:
                table = pyarrow.table(table)
            except (ValueError, TypeError) as cause:
                raise invalid(f"it is not a table with one type a column: {cause}") from cause
        # Anything else may give other rows, or none, when it is read again.
        is_held = library in ("pandas", "pyarrow", "polars") and isinstance(table, Sized)
        self._core.write_table(lambda: table, len(table) if is_held else None)

    def _write_dataset(self, data: Dataset) -> None:
        data._source.core().require_one_split()
        changes = any(data._settings.get(name) for name in ("features", "spec", "sequence_spec"))
        lists = {spec["name"] for spec in data._settings["sequence_spec"] or ()}
        try:
            if not (changes or self._has_kinds):
                for payload in data.records():
                    self.write(payload)
                return
            for record in data:
                for name in lists:
                    if isinstance(record.get(name), np.ndarray):
                        record[name] = as_steps(record[name])
                self.write(record)
        except BaseException:
            self.abort()
            raise

    def close(self) -> None:
        """Makes the files appear, once all their bytes are stored."""
        with self._lock:
            if not self._is_closed:
                self._core.close()
                self._is_closed = True

    def abort(self) -> None:
        """Discards all that was written, unless it has been closed."""
        with self._lock:
            self._core.abort()
            self._is_closed = True

    def __enter__(self) -> Writer:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self.close()
        finally:
            self.abort()

    def __del__(self) -> None:
        if not getattr(self, "_is_closed", True) and hasattr(self, "_core") and self.records:
            warn(f"{self._name}: the writer was never closed, so nothing was written")

    def __repr__(self) -> str:
        return f"tensorwire.Writer({self._name!r}, {self.records:,} records)"
