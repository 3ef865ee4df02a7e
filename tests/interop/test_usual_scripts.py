"""The conversion scripts that people copy from each other, and the commands that replace them."""

import cv2
import numpy as np
import pytest
import tensorflow as tf

import readers

HWDB_OPTIONS = "--to tfrecord --schema raw --size 64 --fit stretch --resample linear"


def write_tfrecord(folder, split, records):
    """Writes (image feature, label) pairs with TensorFlow."""
    with tf.io.TFRecordWriter(str(folder / f"{split}-00000-of-00001.tfrecord")) as writer:
        for image, label in records:
            feature = {"image": image, "label": tf.train.Feature(int64_list={"value": [label]})}
            writer.write(tf.train.Example(features={"feature": feature}).SerializeToString())


def hwdb_to_tfrecord(files, folder, split, encoding):
    samples = list(readers.gnt(*files, encoding=encoding))
    kept = folder / "characters.txt"
    if not kept.exists():
        kept.write_text("\n".join(sorted({label for label, _ in samples})), encoding="utf-8")
    ids = {label: index for index, label in enumerate(kept.read_text(encoding="utf-8").split("\n"))}
    records = (
        (tf.train.Feature(bytes_list={"value": [cv2.resize(image, (64, 64)).tobytes()]}), ids[label])
        for label, image in samples
    )
    write_tfrecord(folder, split, records)
    return list(ids)


def mnist_to_tfrecord(source, prefix, folder, split):
    images, labels = readers.mnist(source, prefix)
    features = (tf.train.Feature(float_list={"value": image.ravel().tolist()}) for image in images)
    write_tfrecord(folder, split, zip(features, labels.tolist(), strict=True))


def parse(folder, split, image_feature):
    """All of a split, parsed as a training script would."""
    features = {"image": image_feature, "label": tf.io.FixedLenFeature([], tf.int64)}
    records = tf.data.TFRecordDataset(sorted(map(str, folder.glob(f"{split}-*.tfrecord"))))
    return tf.io.parse_example(records.batch(100_000).get_single_element(), features)


def assert_within_one_grey_level(ours, theirs, split):
    ours, theirs = (parse(folder, split, tf.io.FixedLenFeature([], tf.string)) for folder in [ours, theirs])
    np.testing.assert_array_equal(ours["label"], theirs["label"])
    ours, theirs = (tf.io.decode_raw(side["image"], tf.uint8).numpy() for side in [ours, theirs])
    assert cv2.absdiff(ours, theirs).max() <= 1


def test_hwdb_to_tfrecord_with_every_class(export, hwdb, data, tmp_path):
    characters = hwdb_to_tfrecord(sorted((hwdb / "two-writers").iterdir()), tmp_path, "data", "gbk")
    out = export(data / "casia/two-writers.zip", HWDB_OPTIONS)
    assert readers.labels(out) == characters
    assert_within_one_grey_level(out, tmp_path, "data")


@pytest.mark.parametrize(("encoding", "classes"), [("gbk", 21), ("gb2312", 20)])
def test_hwdb_to_tfrecord_with_the_scripts_own_list(export, hwdb, tmp_path, encoding, classes):
    source = hwdb / "21-characters"
    for split in ["train", "test"]:
        assert len(hwdb_to_tfrecord([source / f"{split}.gnt"], tmp_path, split, encoding)) == classes
    out = export(source, f"{HWDB_OPTIONS} --labels characters.txt --skip-unlisted")
    for split in ["train", "test"]:
        assert_within_one_grey_level(out, tmp_path, split)


def test_mnist_to_tfrecord(export, data, tmp_path):
    mnist_to_tfrecord(data / "idx/mnist", "t10k", tmp_path, "test")
    out = export(data / "idx/mnist", "--to tfrecord --schema float")
    ours, theirs = (parse(side, "test", tf.io.FixedLenFeature([784], tf.float32)) for side in [out, tmp_path])
    for key in ["image", "label"]:
        np.testing.assert_array_equal(ours[key], theirs[key])


def test_mnist_folder_to_arrays(export, fashion):
    with np.load(export(fashion, "--to npz") / "data.npz") as arrays:
        assert sorted(arrays) == ["x_test", "x_train", "y_test", "y_train"]
        for split, prefix in [("train", "train"), ("test", "t10k")]:
            images, labels = readers.mnist(fashion, prefix)
            np.testing.assert_array_equal(arrays[f"x_{split}"], images, strict=True)
            np.testing.assert_array_equal(arrays[f"y_{split}"], labels.astype(np.int64), strict=True)
