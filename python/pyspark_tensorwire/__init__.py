"""The Spark data source "tensorwire".

Spark registers the DefaultSource of each installed package whose name begins with "pyspark_".
"""

from pyspark.sql.datasource import DataSource
from pyspark.sql.types import StructType

from tensorwire._options import thread_count

from . import partitions
from .options import Options
from .reader import Reader
from .schemas import RAW_SCHEMA, inferred_field
from .writer import Writer

__all__ = ["DefaultSource"]


class DefaultSource(DataSource):  # type: ignore[misc,unused-ignore]
    @classmethod
    def name(cls) -> str:
        return "tensorwire"

    def schema(self) -> StructType:
        options = Options.parse(self.options)
        source = options.source(options.paths)
        folders = partitions.infer_fields(partitions.discover(source.core().files, options))
        # As in Spark's file sources, a folder's value hides a feature of the same name.
        by_name = {field.name.lower(): field for field in folders}
        stored = RAW_SCHEMA.fields
        if options.payload != "bytes":
            settings = source.settings | {"limit": options.infer_records or None}
            layout = source.core().layout(settings | {"threads": thread_count(None)}, False)
            stored = [inferred_field(*field) for field in layout.fields]
        fields = [by_name.pop(field.name.lower(), field) for field in stored]
        if not fields and not by_name:
            raise ValueError("tensorwire: the records have no features to infer a schema from")
        return StructType([*fields, *by_name.values()])

    def reader(self, schema: StructType) -> Reader:
        return Reader(Options.parse(self.options), schema)

    def writer(self, schema: StructType, overwrite: bool) -> Writer:
        return Writer(Options.parse(self.options), schema, overwrite)
