"""Reading: a partition for each split, whose columns arrive as an Arrow stream."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark.sql.datasource import DataSourceReader, InputPartition
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from . import partitions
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
        self.options = options
        self.schema = schema

    def partitions(self) -> list[InputPartition]:
        """Each is a split, and the values that its folders give to columns of the schema."""
        self.check_names()
        splits = self.options.splits(self.options.split_bytes)
        found = partitions.discover([json.loads(line)["file"] for line in splits], self.options)
        result = []
        for split, values in zip(splits, found, strict=True):
            texts = {name.lower(): text for name, text in values.items()}
            fields = [field for field in self.schema if field.name.lower() in texts]
            stored = [field.dataType.typeName() for field in self.schema if field not in fields]
            if self.options.payload == "bytes" and stored not in ([], ["binary"]):
                raise ValueError("tensorwire: ByteArray records take a schema of one binary column")
            constants = {f.name: partitions.typed(texts[f.name.lower()], f) for f in fields}
            result.append(InputPartition((split, constants)))
        return result

    def check_names(self) -> None:
        """Over all the data, since one partition may well lack a feature that others have."""
        options = self.options
        if options.where:
            arguments = ["cat", "--limit=1", f"--where={options.where}", *options.read_flags]
            options.command.output([*arguments, "--", *options.paths])

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        options, (split, constants) = self.options, partition.value
        stored = StructType([field for field in self.schema if field.name not in constants])
        # With no feature to read, raw records still say how many rows there are.
        is_raw = options.payload == "bytes" or not stored.fields
        flags = ["--from=tfrecord", "--to=arrow", "--threads=1", *options.read_flags]
        flags += ["--allow=unknown-features"]  # They are null, as in Spark's own sources.
        flags += ["--payload=bytes"] if is_raw else []
        flags += [f"--where={options.where}"] if options.where else []
        target = to_arrow_schema(self.schema)
        arguments = ["convert", *flags, "--", split, "-"]
        with options.command.run(arguments, None if is_raw else stored) as run:
            for batch in pa.ipc.open_stream(run.stdout):
                decoded = iter(batch.columns)
                columns = [
                    pa.repeat(pa.scalar(constants[field.name], field.type), batch.num_rows)
                    if field.name in constants
                    else cast(next(decoded), field.type)
                    for field in target
                ]
                if batch.num_rows > 0:
                    yield pa.RecordBatch.from_arrays(columns, schema=target)
        damage = [line for line in run.warnings if re.search(r": record \d+ at offset ", line)]
        if damage and options.damage_report:
            # Named after the split, so that a second attempt repeats nothing.
            name = hashlib.sha256(split.encode()).hexdigest()[:16]
            report = Path(options.damage_report, f"{name}.txt")
            report.parent.mkdir(parents=True, exist_ok=True)
            lines = [line.removeprefix("warning: ") + "\n" for line in damage]
            report.write_text("".join(lines), encoding="utf-8")
