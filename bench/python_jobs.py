"""Times the Python package on the benchmark's files, as tensorflow_baseline.py times TensorFlow.

Usage: python python_jobs.py WORKLOAD_DIR
Reads a job's name from each line of input, and prints its best seconds of two runs.
"""

import atexit
import gc
import itertools
import os
import random
import shutil
import sys
import tempfile
import timeit
from collections import deque
from collections.abc import Callable
from functools import lru_cache

import pyarrow as pa
import pyarrow.parquet as pq

import tensorwire as tw

Run = Callable[[], object]

RECORDS = 20_000
scratch = tempfile.mkdtemp(dir="/dev/shm" if os.path.isdir("/dev/shm") else None)
atexit.register(shutil.rmtree, scratch)
pa.set_cpu_count(1)


def workload(name: str) -> tw.Dataset:
    return tw.open(f"{sys.argv[1]}/{name}.tfrecord")


def batches(name: str, threads: int = 1) -> Run:
    size = 32 if name == "images" else 1024
    return lambda: deque(workload(name).batches(size, threads=threads), 1)


def at_random(name: str) -> Run:
    data = workload(name)
    numbers = random.Random(1).sample(range(len(data)), RECORDS)
    return lambda: deque((data[number] for number in numbers), 1)


def writing(items: list[object]) -> Run:
    def run() -> None:
        with tw.Writer(f"{scratch}/out") as writer:
            for item in items:
                writer.write(item)

    return run


def write_dicts(name: str) -> Run:
    records = workload(name)[: RECORDS if name == "clicks" else RECORDS // 2]
    return writing(
        [
            {
                key: values if isinstance(values, list) else values.tolist()
                for key, values in record.items()
            }
            for record in records
        ]
    )


def to_parquet(name: str) -> Run:
    """On one core, as DuckDB is, although a table is read on all of them."""

    def run() -> None:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        pq.write_table(pa.table(workload(name)), f"{scratch}/out.parquet")
        os.sched_setaffinity(0, cores)

    return run


JOBS: dict[str, Callable[[str], Run]] = {
    "parse": batches,
    "threads": lambda name: batches(name, 2),
    "records": lambda name: lambda: deque(itertools.islice(workload(name), RECORDS), 1),
    "random": at_random,
    "write": write_dicts,
    "write-table": lambda name: writing([pa.table(workload(name)).slice(0, RECORDS)]),
    "parquet": to_parquet,
}


@lru_cache(maxsize=2)
def prepare(job: str) -> Run:
    action, _, name = job.partition("/")
    return JOBS[action](name)


for line in sys.stdin:
    run = prepare(line.strip())
    print(min(timeit.repeat(run, gc.enable, number=1, repeat=2)), flush=True)
