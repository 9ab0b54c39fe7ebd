"""Times one Spark task that reads, and one that writes, with Spark's own planning included.

Usage: python spark_tasks.py FILE_TO_READ FILE_TO_WRITE_AGAIN
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable

from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
large, small = (spark.read.format("tensorwire").load(path) for path in sys.argv[1:3])


def rate(rows: int, path: str, run: Callable[[], object]) -> str:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    megabytes = os.path.getsize(path) / 1e6
    return f"{round(rows / min(times), -3):,.0f} rows/s ({megabytes / min(times):.0f} MB/s)"


reading = rate(large.count(), sys.argv[1], large.write.format("noop").mode("append").save)
with tempfile.TemporaryDirectory() as folder:
    writer = small.cache().write.format("tensorwire").mode("overwrite")
    writing = rate(small.count(), sys.argv[2], lambda: writer.save(folder))
print(f"one task on clicks: reads {reading}, writes {writing}")
