"""Readers that share nothing with Glyphscope."""

import gzip
import json
import struct

import numpy as np
import tensorflow as tf
from PIL import Image


def gnt(*paths, encoding="gbk"):
    """Each label and image. As in the usual script, a tag that does not decode is passed over."""
    for path in paths:
        with path.open("rb") as file:
            while header := file.read(10):
                size, tag, width, height = struct.unpack("<I2sHH", header)
                image = np.frombuffer(file.read(size - 10), np.uint8).reshape(height, width)
                try:
                    yield tag.decode(encoding).rstrip("\0"), image
                except UnicodeDecodeError:
                    continue


def idx(path):
    stored = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    _, element, rank = struct.unpack_from(">HBB", stored)
    shape = struct.unpack_from(f">{rank}I", stored, 4)
    return np.frombuffer(stored, {0x08: "u1", 0x0C: ">i4"}[element], offset=4 + 4 * rank).reshape(shape)


def mnist(folder, prefix):
    """The images and labels of `train` or `t10k`."""
    return [idx(next(folder.glob(f"{prefix}-{role}-idx*"))) for role in ["images", "labels"]]


def examples(folder, split, compression=None):
    """The features of each record, as TensorFlow reads them."""
    shards = sorted(map(str, folder.glob(f"{split}-*-of-*.tfrecord")))
    assert shards, f"no {split} shard"
    for batch in tf.data.TFRecordDataset(shards, compression).batch(1024).as_numpy_iterator():
        for record in batch:
            features = tf.train.Example.FromString(record).features.feature
            yield {key: getattr(value, value.WhichOneof("kind")).value for key, value in features.items()}


def pngs(folder):
    """Each manifest line and its image, as Pillow reads it."""
    with (folder / "manifest.jsonl").open(encoding="utf-8") as manifest:
        for line in map(json.loads, manifest):
            with Image.open(folder / line["file"]) as image:
                yield line, np.asarray(image)


def labels(folder):
    return (folder / "labels.txt").read_text(encoding="utf-8").splitlines()
