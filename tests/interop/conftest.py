"""Checks exports against the libraries that will read them.

GLYPHSCOPE               the executable
GLYPHSCOPE_TEST_DATA     the folder of real files, with expected.json
GLYPHSCOPE_TORCH_PYTHON  a Python that has PyTorch and torchvision, if this one has not

Fashion-MNIST comes from Debian's dataset-fashion-mnist. Whatever is missing fails; nothing skips.
"""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest


def path_from(variable):
    path = Path(os.environ.get(variable, "")).absolute()
    if not os.environ.get(variable) or not path.exists():
        pytest.fail(f"Set {variable} to a path that exists.", pytrace=False)
    return path


@pytest.fixture(scope="session")
def program():
    return path_from("GLYPHSCOPE")


@pytest.fixture(scope="session")
def data():
    return path_from("GLYPHSCOPE_TEST_DATA")


@pytest.fixture(scope="session")
def fashion():
    folder = Path("/usr/share/datasets/fashion-mnist")
    assert folder.is_dir(), "Install dataset-fashion-mnist."
    return folder


@pytest.fixture(scope="session")
def hwdb(data, tmp_path_factory):
    """Real GNT files: train.gnt and test.gnt with 21 classes, and two whole writers."""
    folder = tmp_path_factory.mktemp("hwdb")
    for name in ["21-characters", "two-writers"]:
        with zipfile.ZipFile(data / "casia" / f"{name}.zip") as archive:
            archive.extractall(folder / name)
    return folder


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    os.environ["GLYPHSCOPE_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def export(program, tmp_path):
    """Runs an export, which must succeed, and returns its folder."""
    out = tmp_path / "out"

    def run(source, options):
        command = [program, "export", source, *options.split(), "--out", out]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr
        return out

    yield run
    shutil.rmtree(out, ignore_errors=True)
