"""Where `find` writes the annotated copy of each picture and video."""

from __future__ import annotations

import os.path
from collections.abc import Sequence
from pathlib import Path

from active_vision.datasets.folders import pictures_at
from active_vision.datasets.videos import WRITTEN, is_video

DEFAULT = "active-vision-found"


def destinations(paths: Sequence[Path], output: Path | None) -> dict[Path, Path]:
    """Each input file's output, in a folder that exists. ValueError if one would be lost."""
    if len(paths) == 1 and not paths[0].is_dir() and not (output and output.is_dir()):
        plan = {paths[0]: output or Path(DEFAULT + (".mp4" if is_video(paths[0]) else ".png"))}
        _check(plan)
        return plan
    plan = _mirrored(paths, output or Path(DEFAULT))
    _check(plan)
    for folder in {copy.parent for copy in plan.values()}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OSError(f"cannot write {folder} as a folder: {error.strerror}") from None
    return plan


def _mirrored(paths: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """The inputs' tree, below what they have in common. Earlier results in it are left out."""
    files = {
        _absolute(file): file
        for path in paths
        for file in pictures_at(path, videos=True)
        if not any(part.startswith(DEFAULT) for part in file.relative_to(path).parts)
    }
    if not files:
        raise ValueError(f"there are only earlier results in {paths[0]}")
    root = os.path.commonpath([_absolute(p if p.is_dir() else p.parent) for p in paths])
    return {file: _writable(folder / whole.relative_to(root)) for whole, file in files.items()}


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (Path's own keeps ".." or follows links)


def _writable(copy: Path) -> Path:
    """The name, with another suffix added if its format is only read."""
    if copy.suffix.lower() in (".jpg", ".jpeg", ".png", *WRITTEN):
        return copy
    return copy.with_name(copy.name + (".mp4" if is_video(copy) else ".jpg"))


def _check(plan: dict[Path, Path]) -> None:
    inputs = {_identity(file): file for file in plan}
    taken: dict[object, Path] = {}
    for file, copy in plan.items():
        if original := inputs.get(_identity(copy)):
            kind = "video" if is_video(original) else "picture"
            raise ValueError(f"{copy} is the {kind} itself: give another --output")
        if (other := taken.setdefault(_identity(copy), file)) != file:
            raise ValueError(f"{other} and {file} would both be drawn to {copy}: rename one")


def _identity(path: Path) -> object:
    """What is the same for every name of a file, links included."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else _absolute(path)
