"""Tables and matrices as inputs. Each is converted once, into a temporary TFRecord file."""

from __future__ import annotations

import codecs
import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from . import _core
from ._errors import TensorwireError, invalid, optional_module
from ._files import Files
from ._options import FORMATS, Settings

Table = tuple[Callable[[], object], int]
"""A function that opens a stream of Arrow, and the number of its rows."""


@contextmanager
def about(name: str) -> Iterator[None]:
    """A library's complaint about a file."""
    try:
        yield
    except (TensorwireError, ImportError, MemoryError):
        raise
    except Exception as cause:
        raise TensorwireError(str(cause).partition("\n")[0], "MALFORMED", name) from cause


def parquet_table(files: Files, name: str) -> Table:
    arrow = optional_module("pyarrow", "reading Parquet")
    parquet = optional_module("pyarrow.parquet", "reading Parquet")

    def open_file(file: IO[bytes]) -> Any:
        # Spark's old timestamps may lie outside the years that nanoseconds reach.
        return parquet.ParquetFile(
            file, page_checksum_verification=True, coerce_int96_timestamp_unit="us"
        )

    def batches() -> Iterator[Any]:
        with files.open(name) as file:
            yield from open_file(file).iter_batches(8192)

    with about(name), files.open(name) as file:
        head = open_file(file)
        rows = sum(head.metadata.row_group(i).num_rows for i in range(head.num_row_groups))
        schema = head.schema_arrow
    return lambda: arrow.RecordBatchReader.from_batches(schema, batches()), rows


def arrow_table(files: Files, name: str) -> Table:
    arrow = optional_module("pyarrow", "reading Arrow")

    def batches() -> Iterator[Any]:
        """After the schema. A file may hold several streams."""
        with files.open(name) as file:
            is_file, size = file.read(6) == b"ARROW1", file.seek(0, os.SEEK_END)
            file.seek(0)
            reader = arrow.ipc.open_file(file) if is_file else arrow.ipc.open_stream(file)
            yield reader.schema
            if is_file:
                yield from map(reader.get_batch, range(reader.num_record_batches))
                return
            yield from reader
            while file.tell() < size:
                yield from arrow.ipc.open_stream(file)

    def stream() -> Any:
        all = batches()
        return arrow.RecordBatchReader.from_batches(next(all), all)

    rows = 0
    with about(name):
        for batch in stream():
            batch.validate()  # The core trusts that buffers are as long as they should be.
            rows += batch.num_rows
    return stream, rows


def unpacked(files: Files, name: str, prefix: str) -> list[tuple[str, str]]:
    """The arrays of a .npz file, and the paths that they were unpacked to."""
    import zipfile  # It takes long to import.

    arrays = []
    with about(name), files.open(name) as file, zipfile.ZipFile(file) as archive:
        for number, member in enumerate(archive.infolist()):
            with archive.open(member) as packed, open(f"{prefix}-{number}", "wb") as plain:
                shutil.copyfileobj(packed, plain)
            arrays.append((member.filename.removesuffix(".npy"), plain.name))
    return arrays


def decoder_maker(encoding: str, name: str | None) -> Callable[[], Callable[[bytes, bool], str]]:
    try:
        decoder_class = codecs.getincrementaldecoder(encoding)
        "".encode(encoding)  # It refuses the codecs that are not for text.
    except LookupError:
        raise invalid(f"there is no encoding named {encoding}") from None

    def make() -> Callable[[bytes, bool], str]:
        decoder = decoder_class()

        def decode(piece: bytes, is_last: bool) -> str:
            try:
                return decoder.decode(piece, is_last)
            except UnicodeError:
                raise TensorwireError(f"it is not {encoding} text", "MALFORMED", name) from None

        return decode

    return make


def import_tables(source: _core.Source, files: Files, settings: Settings, folder: str) -> list[str]:
    """Gives the paths of the TFRecord files, one for each of the source's."""
    names, format = source.files, FORMATS[source.format]
    if "encoding" in settings:
        maker = decoder_maker(settings["encoding"], names[0] if len(names) == 1 else None)
        settings = settings | {"make_decoder": maker}
    copies = [os.path.join(folder, f"{number}.tfrecord") for number in range(len(names))]
    for copy in copies:
        open(copy, "wb").close()

    def write(file: int, frames: bytes) -> None:
        with open(copies[file], "ab") as output:
            output.write(frames)

    if format == "npz":
        arrays = [unpacked(files, name, copy) for name, copy in zip(names, copies, strict=True)]
        _core.import_npz(source, arrays, settings, write)
        for _, path in itertools.chain(*arrays):
            os.remove(path)
    elif format in ("arrow", "parquet"):
        open_table = arrow_table if format == "arrow" else parquet_table
        _core.import_arrow(source, [open_table(files, name) for name in names], settings, write)
    else:
        _core.import_files(source, settings, write)
    return copies
