"""Reading: a partition for each split, whose columns arrive as an Arrow stream."""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark.sql.datasource import DataSourceReader, InputPartition
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from tensorwire import TensorwireError, _core

from . import partitions
from .options import Options
from .schemas import as_ddl

DENSE = 1


def cast(column: pa.Array, target: pa.DataType) -> pa.Array:
    """From the stored type. The core has checked that each value fits."""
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


class ArrowStream:
    def __init__(self, capsule: object) -> None:
        self.capsule = capsule

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.capsule


class Reader(DataSourceReader):  # type: ignore[misc,unused-ignore]
    def __init__(self, options: Options, schema: StructType) -> None:
        self.options = options
        self.schema = schema

    def partitions(self) -> list[InputPartition]:
        """Each is a split, and the values that its folders give to columns of the schema."""
        # This checks the filter's names over all the data, since one partition may lack a feature.
        source = self.options.source(self.options.paths, where=self.options.where)
        splits = source.core().splits(self.options.split_bytes, source.settings)
        found = partitions.discover([split["file"] for split in splits], self.options)
        result = []
        for split, values in zip(splits, found, strict=True):
            texts = {name.lower(): text for name, text in values.items()}
            fields = [field for field in self.schema if field.name.lower() in texts]
            stored = [field.dataType.typeName() for field in self.schema if field not in fields]
            if self.options.payload == "bytes" and stored not in ([], ["binary"]):
                raise ValueError("tensorwire: ByteArray records take a schema of one binary column")
            constants = {f.name: partitions.typed(texts[f.name.lower()], f) for f in fields}
            split["file"] = source.files.url_of(split["file"])
            result.append(InputPartition((split, constants)))
        return result

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        options, (split, constants) = self.options, partition.value
        stored = StructType([field for field in self.schema if field.name not in constants])
        # With no feature to read, raw records still say how many rows there are.
        is_raw = options.payload == "bytes" or not stored.fields
        damage: list[str] = []

        def note(error: TensorwireError) -> None:
            damage.append(f"{error}\n")
            print(f"tensorwire: skipped: {error}", file=sys.stderr)

        allow = [*options.allow, "unknown-features"]  # They are null, as in Spark's own sources.
        source = options.source([split], note, where=options.where, allow=allow)
        layout = _core.Layout.of_fields("" if is_raw else as_ddl(stored))
        stream = ArrowStream(source.core().arrow_stream(source.settings, layout))
        target = to_arrow_schema(self.schema)
        for batch in pa.RecordBatchReader.from_stream(stream):
            decoded = iter(batch.columns)
            columns = [
                pa.repeat(pa.scalar(constants[field.name], field.type), batch.num_rows)
                if field.name in constants
                else cast(next(decoded), field.type)
                for field in target
            ]
            yield pa.RecordBatch.from_arrays(columns, schema=target)
        if damage and options.damage_report:
            # Named after the split, so that a second attempt repeats nothing.
            name = hashlib.sha256(json.dumps(split).encode()).hexdigest()[:16]
            report = Path(options.damage_report, f"{name}.txt")
            report.parent.mkdir(parents=True, exist_ok=True)
            report.write_text("".join(damage), encoding="utf-8")
