"""Runs the commands and snippets that the manual prints."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import readers

DOCS = Path(__file__).parents[2] / "docs"
TORCH_PYTHON = os.environ.get("GLYPHSCOPE_TORCH_PYTHON", sys.executable)


def blocks(page, language, heading=None):
    """The code blocks of a page, or of one section of it."""
    text = (DOCS / page).read_text(encoding="utf-8")
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found, f"{page} has no {language} block"
    return found


def run_commands(program, folder, scripts):
    for line in "".join(scripts).replace("\\\n", "").splitlines():
        name, *arguments = shlex.split(line)
        assert name == "glyphscope"
        subprocess.run([program, *arguments], cwd=folder, check=True)


@pytest.fixture
def run_section(program, tmp_path):
    """Runs a section of training.md, and returns the value of an expression after its snippet."""

    def run(heading, expression, python=sys.executable, commands=None):
        run_commands(program, tmp_path, commands or blocks("training.md", "sh", heading))
        [snippet] = blocks("training.md", "python", heading)
        script = f"{snippet}\nimport json\nprint(json.dumps({expression}))"
        printed = subprocess.run([python, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, check=True)
        return json.loads(printed.stdout.splitlines()[-1])

    return run


@pytest.fixture
def demo_test_set(export):
    """The label and the sum of the pixels of each test sample, as the snippets should load them."""
    out = export("--demo", "--to png --size 64 --split test")
    return sorted([line["label"], int(image.sum())] for line, image in readers.pngs(out))


LOADED = "sorted([names[int(y)], round(float(x.sum()) * 255)] for x, y in {})"


def assert_equal_samples(loaded, expected):
    assert [label for label, _ in loaded] == [label for label, _ in expected]
    np.testing.assert_allclose([total for _, total in loaded], [total for _, total in expected], atol=2)


def test_tf_data(run_section, demo_test_set):
    loaded = run_section("tf.data", LOADED.format("test.unbatch().as_numpy_iterator()"))
    assert_equal_samples(loaded, demo_test_set)


def test_pytorch(run_section, demo_test_set):
    assert_equal_samples(run_section("PyTorch", LOADED.format("test.dataset"), TORCH_PYTHON), demo_test_set)


def test_numpy(run_section, demo_test_set):
    assert_equal_samples(run_section("NumPy", LOADED.format("zip(x_test, y_test)")), demo_test_set)


def test_a_class_missing_from_test_shifts_no_id(run_section, tmp_path):
    for name, labels in [("train", [1, 2, 3]), ("test", [1, 3])]:
        np.save(tmp_path / f"x_{name}.npy", np.ones((len(labels), 8, 8), np.uint8))
        np.save(tmp_path / f"y_{name}.npy", labels)
    commands = ["glyphscope export . --to png --out demo-png"]
    assert run_section("PyTorch", "[y for _, y in test.dataset]", TORCH_PYTHON, commands) == [1, 3]

    plain = "from torchvision.datasets import ImageFolder; ImageFolder('demo-png/test')"
    refused = subprocess.run([TORCH_PYTHON, "-c", plain], cwd=tmp_path, capture_output=True, check=False)
    assert b"Found no valid file for the classes 0002_2" in refused.stderr


def test_the_commands_of_the_export_page(program, data, hwdb, tmp_path):
    (tmp_path / "hwdb").symlink_to(hwdb / "21-characters")
    (tmp_path / "mnist").symlink_to(data / "idx/mnist")
    (tmp_path / "characters.txt").write_text("安\n完\n", encoding="utf-8")
    (tmp_path / "1001-f.gnt").symlink_to(hwdb / "two-writers/1001-f.gnt")
    scripts = blocks("export.md", "sh")
    run_commands(program, tmp_path, scripts)
    assert len(list(tmp_path.glob("*/export.json"))) == "".join(scripts).count("glyphscope export")
