"""What every test shares."""

import os
from pathlib import Path

import pytest

# Before NumPy is imported, here or in a child process.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # as Humble always does


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of research image sets, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the image sets are not in {folder}")
    return folder
