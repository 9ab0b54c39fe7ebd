"""Prints the best seconds of two that DuckDB takes for a statement, on one thread."""

import sys
import timeit

import duckdb

database = duckdb.connect(config={"threads": 1})
print(min(timeit.repeat(lambda: database.execute(sys.argv[1]).fetchall(), number=1, repeat=2)))
