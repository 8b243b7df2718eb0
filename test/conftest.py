"""What every test shares."""

import os
from pathlib import Path

import pytest

# Before NumPy is imported, here or in a child process.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # as Humble always does


@pytest.fixture(autouse=True, scope="session")
def no_home(tmp_path_factory):
    """So that no test takes up the user's own memory or network."""
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros"))


@pytest.fixture(scope="session")
def mobilenet() -> Path:
    pytest.importorskip("onnxruntime")
    file = Path(__file__).parents[1] / "benchmarks/cache/mobilenetv3_small_100.lamb_in1k.onnx"
    if not file.exists():
        pytest.skip("run `make network` to fetch the recommended network")
    return file


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of research image sets, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the image sets are not in {folder}")
    return folder
