"""Each output format, read by something other than Glyphscope."""

import hashlib
import json
import zipfile

import cv2
import numpy as np
import pytest
import tensorflow as tf

import readers

RGB = "binfile/cifar_raw_chw_keyed.bin"
RGBA = "idx/balinese-rgba"
PAGE = "casia/006-P16.dgrl"


@pytest.fixture
def expected(data):
    return json.loads((data / "expected.json").read_text(encoding="utf-8"))


def digest(images):
    return hashlib.sha256(b"".join(image.tobytes() for image in images)).hexdigest()


def decoded(example):
    """The image of a record in any schema."""
    if "image/encoded" in example:
        return tf.io.decode_png(example["image/encoded"][0]).numpy()
    shape = [example[side][0] for side in ["height", "width", "depth"]]
    values = example["image"]
    is_raw = isinstance(values[0], bytes)
    return (np.frombuffer(values[0], np.uint8) if is_raw else np.array(values, np.uint8)).reshape(shape)


@pytest.mark.parametrize(("option", "compression"), [("", None), ("--gzip", "GZIP")])
def test_encoded_shards(export, hwdb, option, compression):
    source = hwdb / "21-characters/test.gnt"
    out = export(source, f"--to tfrecord --shard-size 2 {option}")
    assert len(list(out.glob("*.tfrecord"))) > 2
    names = readers.labels(out)
    pairs = zip(readers.examples(out, "test", compression), readers.gnt(source), strict=True)
    for record, (example, (label, image)) in enumerate(pairs):
        np.testing.assert_array_equal(decoded(example)[..., 0], image)
        assert {key: list(values) for key, values in example.items() if key != "image/encoded"} == {
            "image/format": [b"png"],
            "image/height": [image.shape[0]],
            "image/width": [image.shape[1]],
            "image/filename": [f"test_{record:05}.png".encode()],
            "image/class/label": [names.index(label)],
            "image/class/text": [label.encode()],
        }


@pytest.mark.parametrize("schema", ["encoded", "raw", "float"])
def test_colour_in_each_schema(export, data, expected, schema):
    examples = list(readers.examples(export(data / RGB, f"--to tfrecord --schema {schema}"), "data"))
    assert digest(map(decoded, examples)) == expected[RGB]["pixels_sha256"]
    key = "image/class/label" if schema == "encoded" else "label"
    assert [example[key][0] for example in examples[:8]] == expected[RGB]["first_labels"]


@pytest.mark.parametrize(("schema", "key"), [("encoded", "image/class/label"), ("raw", "label")])
def test_transcripts_in_tfrecord(export, data, expected, schema, key):
    out = export(data / PAGE, f"--to tfrecord --schema {schema}")
    examples, names = list(readers.examples(out, "data")), readers.labels(out)
    transcripts = [example["transcript"][0].decode() for example in examples]
    assert transcripts[:1] == expected[PAGE]["first_labels"]
    assert ["".join(names[index] for index in example[key]) for example in examples] == transcripts
    assert digest(map(decoded, examples)) == expected[PAGE]["pixels_sha256"]


@pytest.mark.parametrize("source", ["casia/two-writers.zip/1001-f.gnt", PAGE, RGB, RGBA])
def test_png(export, data, hwdb, expected, source):
    path = hwdb / "two-writers/1001-f.gnt" if source.endswith(".gnt") else data / source
    lines, images = zip(*readers.pngs(export(path, "--to png")), strict=True)
    assert digest(images) == expected[source]["pixels_sha256"]
    first_labels = list(map(str, expected[source]["first_labels"]))
    assert [line["label"] for line in lines[: len(first_labels)]] == first_labels


def test_gnt_is_copied_byte_for_byte(export, data, hwdb):
    out = export(data / "casia/two-writers.zip", "--to gnt")
    for name in ["1001-f.gnt", "1007-f.gnt"]:
        assert (out / name).read_bytes() == (hwdb / "two-writers" / name).read_bytes()


def test_gnt_from_digits(export, data):
    labels, images = zip(
        *readers.gnt(*export(data / "idx/mnist", "--to gnt").glob("test/*.gnt")), strict=True
    )
    np.testing.assert_equal(
        [np.array(images), np.array(labels, int)], readers.mnist(data / "idx/mnist", "t10k")
    )


def test_idx_with_thousands_of_classes(export, hwdb):
    source = hwdb / "two-writers/1001-f.gnt"
    out = export(source, "--to idx --size 32x24 --fit stretch --resample linear")
    names = readers.labels(out)
    for image, index, (label, original) in zip(*readers.mnist(out, "data"), readers.gnt(source), strict=True):
        assert names[index] == label
        assert cv2.absdiff(image, cv2.resize(original, (32, 24))).max() <= 1


def test_area_resampling_shrinks_as_opencv_does(export, hwdb):
    source = hwdb / "21-characters/test.gnt"
    images, _ = readers.mnist(export(source, "--to idx --size 12 --fit stretch"), "t10k")
    for image, (_, original) in zip(images, readers.gnt(source), strict=True):
        assert cv2.absdiff(image, cv2.resize(original, (12, 12), interpolation=cv2.INTER_AREA)).max() <= 1


@pytest.mark.parametrize("target", ["idx", "npz"])
def test_colour_arrays(export, data, expected, target):
    out = export(data / RGB, f"--to {target}")
    images, labels = readers.mnist(out, "data") if target == "idx" else np.load(out / "data.npz").values()
    assert images.shape == (128, 32, 32, 3)
    assert digest(images) == expected[RGB]["pixels_sha256"]
    assert labels[:8].tolist() == expected[RGB]["first_labels"]


def test_npz_over_4_gib(export, tmp_path):
    count, side = 1030, 2048
    values = (np.arange(count) % 251).astype(np.uint8)
    (tmp_path / "in").mkdir()
    np.save(tmp_path / "in/x.npy", values.reshape(count, 1, 1))
    np.save(tmp_path / "in/y.npy", values)
    path = export("in", f"--to npz --size {side} --fit stretch --resample nearest") / "data.npz"
    with zipfile.ZipFile(path) as archive:
        assert archive.getinfo("x.npy").file_size > 2**32
    with np.load(path) as arrays:
        images = arrays["x"]
        assert images.shape == (count, side, side)
        np.testing.assert_equal([images[:, 0, 0], images[:, -1, -1], arrays["y"]], [values] * 3)
