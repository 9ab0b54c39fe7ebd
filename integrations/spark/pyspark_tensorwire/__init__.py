"""The Spark data source "tensorwire".

Spark registers the DefaultSource of each installed package whose name begins with "pyspark_".
"""

import json

from pyspark.sql.datasource import DataSource
from pyspark.sql.types import StructType

from .options import RAW_SCHEMA, Options
from .reader import Reader
from .writer import Writer

__all__ = ["DefaultSource"]


class DefaultSource(DataSource):  # type: ignore[misc,unused-ignore]
    @classmethod
    def name(cls) -> str:
        return "tensorwire"

    def schema(self) -> StructType:
        options = Options.parse(self.options)
        if options.payload == "bytes":
            return RAW_SCHEMA
        limit = ["--limit", str(options.infer_records)] if options.infer_records else []
        arguments = ["schema", "--spark", *limit, *options.read_flags, "--", *options.paths]
        schema = StructType.fromJson(json.loads(options.command.output(arguments)))
        if not schema.fields:
            raise ValueError("tensorwire: the records have no features to infer a schema from")
        return schema

    def reader(self, schema: StructType) -> Reader:
        return Reader(Options.parse(self.options), schema)

    def writer(self, schema: StructType, overwrite: bool) -> Writer:
        return Writer(Options.parse(self.options), schema, overwrite)
