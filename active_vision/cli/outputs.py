"""Chart files. They are signed, so that a later run replaces them and nothing else."""

from __future__ import annotations

import warnings
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

SIGNATURE = "active-vision evaluate"
DOTS_PER_INCH = 120


def check(*paths: Path) -> None:
    """Raise OSError unless a chart may be written to each path."""
    for path in paths:
        if path.suffix.lower() != ".png":
            raise OSError(f"cannot write {path}: a chart's name must end in .png")
        if not path.parent.is_dir():
            raise OSError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not _is_signed(path):
            raise OSError(f"{path} is not a chart from an earlier run: move it, or name another")
        if [other.resolve() for other in paths].count(path.resolve()) > 1:
            raise OSError(f"{path} is named twice: give each chart a file of its own")


def save(figure: Figure, path: Path) -> None:
    """Write a signed PNG."""
    check(path)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure.savefig(path, dpi=DOTS_PER_INCH, metadata={"Software": SIGNATURE})
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from None


def _is_signed(path: Path) -> bool:
    try:
        with Image.open(path, formats=["PNG"]) as picture:
            return picture.info.get("Software") == SIGNATURE
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
