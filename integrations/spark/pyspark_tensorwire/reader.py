"""Reading: a partition for each split, whose columns arrive as an Arrow stream."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark.sql.datasource import DataSourceReader, InputPartition
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from .options import Options

DENSE = 1


def cast(column: pa.Array, target: pa.DataType) -> pa.Array:
    """From the stored type. The command has checked that each value fits."""
    if not pa.types.is_struct(target):
        return column.cast(target)
    # The only struct that can be stored is an ML vector, which is read as a dense one.
    _, size, indices, values = target
    parts = [
        pa.array([DENSE] * len(column), pa.int8()),
        pa.nulls(len(column), size.type),
        pa.nulls(len(column), indices.type),
        column.cast(values.type),
    ]
    return pa.StructArray.from_arrays(parts, fields=list(target), mask=column.is_null())


class Reader(DataSourceReader):  # type: ignore[misc,unused-ignore]
    def __init__(self, options: Options, schema: StructType) -> None:
        if options.payload == "bytes" and [f.dataType.typeName() for f in schema] != ["binary"]:
            raise ValueError("tensorwire: ByteArray records take a schema of one binary column")
        self.options = options
        self.schema = schema

    def partitions(self) -> list[InputPartition]:
        options = self.options
        arguments = ["split", f"--split-bytes={options.split_bytes}", "--", *options.paths]
        return [InputPartition(line) for line in options.command.output(arguments).splitlines()]

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        options, split = self.options, partition.value
        is_raw = options.payload == "bytes"
        flags = ["--from=tfrecord", "--to=arrow", "--threads=1", *options.read_flags]
        arguments = ["convert", *flags, *(["--payload=bytes"] if is_raw else []), "--", split, "-"]
        target = to_arrow_schema(self.schema)
        with options.command.run(arguments, None if is_raw else self.schema) as run:
            for batch in pa.ipc.open_stream(run.stdout):
                if batch.num_rows > 0:
                    columns = map(cast, batch.columns, target.types)
                    yield pa.RecordBatch.from_arrays(list(columns), schema=target)
        if run.warnings and options.damage_report:
            # Named after the split, so that a second attempt repeats nothing.
            name = hashlib.sha256(split.encode()).hexdigest()[:16]
            report = Path(options.damage_report, f"{name}.txt")
            report.parent.mkdir(parents=True, exist_ok=True)
            lines = [line.removeprefix("warning: ") + "\n" for line in run.warnings]
            report.write_text("".join(lines), encoding="utf-8")
