"""Spark's schemas as the core's, and back."""

from pyspark.sql import types
from pyspark.sql.types import ArrayType, DataType, StructField, StructType

RAW_SCHEMA = StructType([StructField("byteArray", types.BinaryType())])

# By the core's RowType. It infers no others.
SCALARS: dict[int, DataType] = {
    1: types.LongType(),
    3: types.FloatType(),
    7: types.StringType(),
    8: types.BinaryType(),
}


def type_text(data_type: DataType) -> str:
    if isinstance(data_type, ArrayType):
        return f"array<{type_text(data_type.elementType)}>"
    return "vector" if type(data_type).__name__ == "VectorUDT" else str(data_type.simpleString())


def as_ddl(schema: StructType) -> str:
    def field_text(field: StructField) -> str:
        name = field.name.replace("`", "``")
        return f"`{name}` {type_text(field.dataType)}{'' if field.nullable else ' not null'}"

    return ",".join(map(field_text, schema.fields))


def inferred_field(name: str, scalar: int, depth: int) -> StructField:
    data_type = SCALARS[scalar]
    for _ in range(depth):
        data_type = ArrayType(data_type, containsNull=False)
    return StructField(name, data_type)
