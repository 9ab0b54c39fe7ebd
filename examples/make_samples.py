"""Writes the sample files in this folder with TensorFlow. All the data is made up.

Usage: python make_samples.py
"""

import io
import pathlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import tensorflow as tf
from PIL import Image, ImageDraw

HERE = pathlib.Path(__file__).parent
Row = dict[str, Any]


def feature(values: Any) -> tf.train.Feature:
    """The first value decides the kind."""
    values = list(values) if isinstance(values, (list, np.ndarray)) else [values]
    if isinstance(values[0], (str, bytes)):
        strings = [v.encode() if isinstance(v, str) else v for v in values]
        return tf.train.Feature(bytes_list=tf.train.BytesList(value=strings))
    if isinstance(values[0], (float, np.floating)):
        return tf.train.Feature(float_list=tf.train.FloatList(value=values))
    return tf.train.Feature(int64_list=tf.train.Int64List(value=values))


def features(row: Row) -> tf.train.Features:
    return tf.train.Features(feature={name: feature(values) for name, values in row.items()})


def example(row: Row) -> tf.train.Example:
    return tf.train.Example(features=features(row))


def png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG", optimize=True)
    return out.getvalue()


def weather(rng: np.random.Generator) -> Iterator[tf.train.Example]:
    """A table: scalars, a list, and a feature that is sometimes absent."""
    for day in range(200):
        mean = 9 - 10 * np.cos(day / 58) + rng.normal(0, 2)
        row: Row = {
            "station": str(rng.choice(["harbour", "airfield", "summit", "Île verte"])),
            "day": day,
            "temperature": np.round(mean + 4 * np.sin(np.arange(4) * 1.6 - 1), 1),
            "sky": str(rng.choice(["clear", "cloudy", "fog"], p=[0.5, 0.4, 0.1])),
        }
        if rng.random() < 0.4:
            row["rain_mm"] = round(float(rng.exponential(5)), 1)
        yield example(row)


def shapes(rng: np.random.Generator) -> Iterator[tf.train.Example]:
    """Images with boxes and masks, under the Object Detection API's names."""
    size = np.array([192, 128])
    for _ in range(12):
        image = Image.new("RGB", (192, 128), tuple(rng.integers(215, 245, 3)))
        labels = rng.integers(2, size=rng.integers(1, 4))
        boxes, masks = [], []
        for label in labels:
            extent = rng.integers(28, 60, 2)
            corner = rng.integers(size - extent)
            box = [int(edge) for edge in (*corner, *(corner + extent))]
            mask = Image.new("L", image.size)
            for target, fill in ((image, tuple(rng.integers(40, 190, 3))), (mask, 1)):
                draw = ImageDraw.Draw(target)
                (draw.rectangle if label else draw.ellipse)(box, fill=fill)
            boxes.append(np.array(box) / np.tile(size, 2))
            masks.append(png(mask))
        edges = zip(("xmin", "ymin", "xmax", "ymax"), np.transpose(boxes), strict=True)
        yield example(
            {
                "image/encoded": png(image),
                "image/width": image.width,
                "image/height": image.height,
                "image/object/class/label": labels + 1,
                "image/object/class/text": [("disc", "block")[label] for label in labels],
                "image/object/mask": masks,
                **{f"image/object/bbox/{name}": values for name, values in edges},
            }
        )


def walks(rng: np.random.Generator) -> Iterator[tf.train.SequenceExample]:
    """SequenceExamples: a position and a move for each step."""
    moves = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
    for number in range(30):
        names = [str(name) for name in rng.choice(list(moves), rng.integers(2, 9))]
        positions = np.cumsum([moves[name] for name in names], axis=0) * 0.5
        steps: Row = {"move": names, "position": positions}
        lists = {k: tf.train.FeatureList(feature=map(feature, v)) for k, v in steps.items()}
        yield tf.train.SequenceExample(
            context=features({"walk": number}),
            feature_lists=tf.train.FeatureLists(feature_list=lists),
        )


def sparse(rng: np.random.Generator) -> Iterator[tf.train.Example]:
    """A sparse tensor in each of the three ways of storing one, and a dense tensor."""
    rows, columns = np.indices((48, 64))
    for number in range(8):
        wave = np.cos(np.hypot(rows - 24, columns - 12 - 6 * number) / 2.5)
        field = np.where((np.abs(wave) > 0.8) & (rng.random(wave.shape) < 0.4), wave, 0)
        ripple = tf.sparse.from_dense(np.round(field, 2).astype(np.float32))
        counts = tf.sparse.from_dense(rng.poisson(0.15, (3, 4, 5)).astype(np.int32))
        words = np.sort(rng.choice(5000, 6, replace=False))
        yield example(
            {
                "id": number,
                "ripple": list(tf.io.serialize_sparse(ripple).numpy()),
                "counts": tf.io.serialize_tensor(tf.io.serialize_sparse(counts)).numpy(),
                "words_indices": words,
                "words_values": np.round(rng.random(6), 2),
                "kernel": tf.io.serialize_tensor(rng.integers(-4, 5, (2, 3), np.int16)).numpy(),
            }
        )


def training(rng: np.random.Generator, floor: float) -> Iterator[Any]:
    """An event log: two curves, and now and then an image and a text."""
    v1, start = tf.compat.v1, 1_750_000_000
    yield v1.Event(wall_time=start, file_version="brain.Event:2")
    for step in range(0, 1000, 25):
        loss = round(floor + 2 * np.exp(-step / 200) + rng.normal(0, 0.03), 3)
        summary = v1.Summary()
        summary.value.add(tag="loss", simple_value=loss)
        summary.value.add(tag="accuracy", simple_value=round(1 - loss / 2.6, 3))
        if step % 325 == 0:
            wave = np.cos(np.hypot(*(np.indices((16, 16)) - 7.5))) * step / 10
            pixels = (128 + wave + rng.normal(0, 10 * loss, wave.shape)).clip(0, 255)
            image = summary.value.add(tag="filter").image
            image.height, image.width, image.colorspace = 16, 16, 1
            image.encoded_image_string = png(Image.fromarray(pixels.astype(np.uint8)))
            note = summary.value.add(tag="note", tensor=tf.make_tensor_proto(f"saved at {step}"))
            note.metadata.plugin_data.plugin_name = "text"
        yield v1.Event(wall_time=start + step / 4, step=step, summary=summary)


def write(name: str, records: Iterable[Any]) -> None:
    (HERE / name).parent.mkdir(parents=True, exist_ok=True)
    with tf.io.TFRecordWriter(str(HERE / name)) as writer:
        for record in records:
            writer.write(record.SerializeToString(deterministic=True))


for make in (weather, shapes, walks, sparse):
    write(f"{make.__name__}.tfrecord", make(np.random.default_rng(7)))
for seed, (run, floor) in enumerate((("train", 0.125), ("val", 0.375))):
    write(f"logs/{run}/events.out.tfevents.0", training(np.random.default_rng(seed), floor))
