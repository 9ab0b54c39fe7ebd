"""Writing. Each attempt at a task writes a file of its own into a hidden folder. Spark tells the
driver of one attempt for each partition, and only those files are moved into place.
"""

import itertools
import shutil
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql.datasource import DataSourceArrowWriter, WriterCommitMessage
from pyspark.sql.types import StructType

import tensorwire as tw

from .options import Options
from .paths import check_overwrite, is_url
from .schemas import as_ddl

# Hadoop picks a codec by the ending.
ENDINGS = {"none": "", "gzip": ".gz", "zlib": ".deflate"}
STAGING = "_tensorwire-"


@dataclass
class Written(WriterCommitMessage):  # type: ignore[misc,unused-ignore]
    staged: str | None = None
    name: str = ""


class Writer(DataSourceArrowWriter):  # type: ignore[misc,unused-ignore]
    def __init__(self, options: Options, schema: StructType, overwrite: bool) -> None:
        if is_url(options.paths[0]):
            raise ValueError("tensorwire: a bucket or an http(s) URL can only be read")
        self.options = options
        self.schema = schema
        self.overwrite = overwrite
        self.folder = Path(options.paths[0])
        self.job = uuid.uuid4().hex[:12]
        self.staging = self.folder / (STAGING + self.job)
        if self.folder.is_file():
            raise NotADirectoryError(f"tensorwire: {self.folder} is a file, not a folder")
        if overwrite:
            check_overwrite(self.folder)
        exists = not overwrite and bool(self.earlier_output())
        if exists and options.if_exists == "error":
            raise FileExistsError(f"tensorwire: {self.folder} already has data")
        self.ignored = exists and options.if_exists == "ignore"

    def earlier_output(self) -> list[Path]:
        """Without what other jobs are writing."""
        return [path for path in self.folder.glob("*") if not path.name.startswith(STAGING)]

    def write(self, iterator: Iterator[pa.RecordBatch]) -> Written:
        options, task = self.options, TaskContext.get()
        assert task is not None
        first = next(iterator, None)
        if self.ignored or (first is None and task.partitionId() > 0):
            return Written()
        self.staging.mkdir(parents=True, exist_ok=True)
        staged = self.staging / uuid.uuid4().hex
        name = f"part-{task.partitionId():05}-{self.job}.tfrecord"
        if first is None:  # So that a data set with no rows can still be read.
            staged.touch()
            return Written(staged.name, name)
        ddl = "" if options.payload == "bytes" else as_ddl(self.schema)
        rows = pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], iterator))
        with tw.Writer(staged, compression=options.compression, **options.limits) as writer:
            writer._core.write_fields(lambda: rows, ddl, options.payload == "SequenceExample")
        return Written(staged.name, name + ENDINGS[options.compression])

    def commit(self, messages: Sequence[WriterCommitMessage | None]) -> None:
        if self.ignored:
            return
        written = [one for one in messages if isinstance(one, Written) and one.staged]
        moves = [(self.staging / str(one.staged), self.folder / one.name) for one in written]
        if not all(staged.exists() for staged, _ in moves):
            raise FileNotFoundError(
                f"tensorwire: the driver cannot see what the executors wrote in {self.folder}; "
                "it must be a folder that they share"
            )
        replaced = self.staging / "replaced"
        replaced.mkdir(parents=True)
        earlier = self.earlier_output() if self.overwrite else []
        done: list[tuple[Path, Path]] = []
        try:
            for source, target in [*((path, replaced / path.name) for path in earlier), *moves]:
                done.append((source.rename(target), source))
        except BaseException:
            for target, source in reversed(done):
                target.rename(source)
            raise
        (self.folder / "_SUCCESS").touch()
        shutil.rmtree(self.staging, ignore_errors=True)

    def abort(self, messages: Sequence[WriterCommitMessage | None]) -> None:
        # Unless a commit that broke off has left earlier output in there.
        if not any(self.staging.glob("replaced/*")):
            shutil.rmtree(self.staging, ignore_errors=True)
