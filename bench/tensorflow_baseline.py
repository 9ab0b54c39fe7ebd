"""Times TensorFlow's native C++ on the benchmark's files, on one thread.

Usage: python tensorflow_baseline.py WORKLOAD_DIR
Reads a job's name from each line of input, and prints its best seconds of two runs.
"""

import os
import runpy
import sys
import time
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
import tensorflow as tf

Run = Callable[[], object]

tf.get_logger().setLevel("ERROR")
tf.config.threading.set_inter_op_parallelism_threads(1)
tf.config.threading.set_intra_op_parallelism_threads(1)

folder = sys.argv[1]
Fixed, Ragged = tf.io.FixedLenFeature, tf.io.RaggedFeature

SPECS = {
    "clicks": {
        "label": Fixed([], tf.int64),
        **{f"count_{i}": Fixed([], tf.float32) for i in range(13)},
        **{
            f"category_{i}": Fixed([], tf.string, "") if i % 2 else Fixed([], tf.int64, 0)
            for i in range(26)
        },
    },
    "tokens": {
        "input_ids": Ragged(tf.int64),
        "segment_ids": Ragged(tf.int64),
        "weight": Fixed([], tf.float32),
    },
    "images": {
        "image/encoded": Fixed([], tf.string),
        "image/object/class/label": Ragged(tf.int64),
        **{f"image/object/bbox/{k}": Ragged(tf.float32) for k in ("xmin", "xmax", "ymin", "ymax")},
    },
    "sparse": {"matrix": Fixed([3], tf.string)},
}


def batches(name: str) -> tf.data.Dataset:
    options = tf.data.Options()
    options.threading.private_threadpool_size = 1
    options.experimental_optimization.inject_prefetch = False
    options.experimental_optimization.map_parallelization = False
    compression = "GZIP" if name.endswith("gzip") else ""
    records = tf.data.TFRecordDataset(f"{folder}/{name}.tfrecord", compression, buffer_size=1 << 20)
    return records.batch(32 if name == "images" else 1024).with_options(options)


def parsed(name: str) -> tf.data.Dataset:
    if name == "two-of-clicks":
        two = {key: SPECS["clicks"][key] for key in ("label", "category_7")}
        return batches("clicks").map(lambda batch: tf.io.parse_example(batch, two))
    if name not in SPECS:  # The benchmark has written specs for it beside the file.
        return batches(name).map(runpy.run_path(f"{folder}/{name}.py")["parse"])
    return batches(name).map(lambda batch: tf.io.parse_example(batch, SPECS[name]))


def drain(dataset: tf.data.Dataset) -> Run:
    run: Run = tf.function(lambda: dataset.reduce(0, lambda count, _: count + 1))
    return run


def sparse_rows() -> tf.Tensor:
    return tf.concat([batch["matrix"] for batch in parsed("sparse")], axis=0)


def deserialize_many() -> Run:
    rows = sparse_rows()
    return lambda: tf.io.deserialize_many_sparse(rows, tf.float32)


def serialize_many() -> Run:
    tensor = tf.io.deserialize_many_sparse(sparse_rows(), tf.float32)
    return lambda: tf.io.serialize_many_sparse(tensor)


def slices() -> Run:
    tensor = tf.io.deserialize_many_sparse(sparse_rows(), tf.float32)
    return drain(tf.compat.v1.data.Dataset.from_sparse_tensor_slices(tensor))


def write(name: str, count: int) -> Run:
    """Plain Python values to a file through the tf.train.Example API, as its users do."""
    rows = []
    for record in batches(name).unbatch().take(count).as_numpy_iterator():
        features = tf.train.Example.FromString(record).features.feature
        kinds = {key: feature.WhichOneof("kind") for key, feature in features.items()}
        rows.append(
            [(k, kind, list(getattr(features[k], kind).value)) for k, kind in kinds.items()]
        )

    def run() -> None:
        with tf.io.TFRecordWriter(os.devnull) as writer:
            for row in rows:
                example = tf.train.Example()
                for key, kind, values in row:
                    getattr(example.features.feature[key], kind).value.extend(values)
                writer.write(example.SerializeToString())

    return run


def one_by_one(name: str) -> Run:
    """To dicts of NumPy arrays, from records that are in memory already, with no CRC to check."""
    records = list(batches(name).unbatch().take(20_000).as_numpy_iterator())
    dtypes = {"int64_list": np.int64, "float_list": np.float32}

    def run() -> None:
        for record in records:
            arrays: dict[str, object] = {}
            for key, feature in tf.train.Example.FromString(record).features.feature.items():
                kind = feature.WhichOneof("kind")
                values = getattr(feature, kind).value
                arrays[key] = np.array(values, dtypes[kind]) if kind in dtypes else list(values)

    return run


@lru_cache(maxsize=1)
def prepare(job: str) -> Run:
    action, _, name = job.partition("/")
    actions: dict[str, Callable[[], Run]] = {
        "scan": lambda: drain(batches(name)),
        "parse": lambda: drain(parsed(name)),
        "write": partial(write, name, 20_000 if name == "clicks" else 10_000),
        "records": partial(one_by_one, name),
        "deserialize_many": deserialize_many,
        "serialize_many": serialize_many,
        "slices": slices,
    }
    return actions[action]()


def seconds(run: Run) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


for line in sys.stdin:
    run = prepare(line.strip())
    print(min(seconds(run) for _ in range(2)), flush=True)
