"""The Spark data source "tensorwire".

Spark registers the DefaultSource of each installed package whose name begins with "pyspark_".
"""

import json

from pyspark.sql.datasource import DataSource
from pyspark.sql.types import StructType

from . import partitions
from .options import RAW_SCHEMA, Options
from .reader import Reader
from .writer import Writer

__all__ = ["DefaultSource"]

WHOLE_FILES = 2**52


def stored_schema(options: Options) -> StructType:
    limit = ["--limit", str(options.infer_records)] if options.infer_records else []
    arguments = ["schema", "--spark", *limit, *options.read_flags, "--", *options.paths]
    return StructType.fromJson(json.loads(options.command.output(arguments)))


class DefaultSource(DataSource):  # type: ignore[misc,unused-ignore]
    @classmethod
    def name(cls) -> str:
        return "tensorwire"

    def schema(self) -> StructType:
        options = Options.parse(self.options)
        files = [json.loads(line)["file"] for line in options.splits(WHOLE_FILES)]
        folders = partitions.infer_fields(partitions.discover(files, options))
        # As in Spark's file sources, a folder's value hides a feature of the same name.
        by_name = {field.name.lower(): field for field in folders}
        stored = RAW_SCHEMA if options.payload == "bytes" else stored_schema(options)
        fields = [by_name.pop(field.name.lower(), field) for field in stored]
        if not fields and not by_name:
            raise ValueError("tensorwire: the records have no features to infer a schema from")
        return StructType([*fields, *by_name.values()])

    def reader(self, schema: StructType) -> Reader:
        return Reader(Options.parse(self.options), schema)

    def writer(self, schema: StructType, overwrite: bool) -> Writer:
        return Writer(Options.parse(self.options), schema, overwrite)
