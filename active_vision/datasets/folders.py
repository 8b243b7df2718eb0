"""Folders of pictures, with a sub-folder per class."""

from __future__ import annotations

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from active_vision.datasets.samples import Sample, Split
from active_vision.datasets.videos import is_video
from active_vision.memory import labels

LITTER = {"__macosx", "@eadir", "desktop.ini", "thumbs.db"}
SUFFIXES = re.compile(r"\.(avif|bmp|gif|hei[cf]|jfif|jpe?g|p[bgnp]m|png|tiff?|webp)", re.IGNORECASE)

log = logging.getLogger(__name__)


def pictures_at(path: Path, *, videos: bool = False) -> list[Path]:
    """The file itself, or the pictures at any depth in a folder. ValueError if it has none."""
    if not path.is_dir():
        return [path]
    found = list(_walk(path, videos=videos))
    if not found:
        raise ValueError(f"there are no pictures {'or videos ' * videos}in {path}")
    return found


def read_folder(folder: Path) -> list[Sample]:
    """Every picture below a sub-folder, labelled with that sub-folder's name."""
    entries = _entries(folder)
    if not any(entry.is_dir() for entry in entries):
        raise ValueError(f"{folder} has no sub-folders: put each class's pictures in its own")
    samples = []
    for entry in entries:
        if not entry.is_dir():
            log.warning("skipped %s: it is in no class's sub-folder", entry)
        elif paths := list(_walk(entry)):
            samples += [Sample(labels.checked(entry.name), path) for path in paths]
        else:
            log.warning("skipped %s: it has no pictures", entry)
    if not samples:
        raise ValueError(f"there are no pictures in the sub-folders of {folder}")
    return samples


def divided(samples: list[Sample], views: int | None = None) -> Split:
    """Teach this many evenly spaced pictures of each class, or half, and test on the rest."""
    classes = defaultdict(list)
    for sample in samples:
        classes[sample.label].append(sample)
    split = Split([], [])
    for label, members in classes.items():
        count = views or max(len(members) // 2, 1)
        if len(members) <= count:
            raise ValueError(
                f"{label!r} has too few pictures ({len(members)}) to teach {count} and test on "
                "the rest: add some, or teach fewer"
            )
        taught = {step * len(members) // count for step in range(count)}
        for index, sample in enumerate(members):
            (split.train if index in taught else split.test).append(sample)
    return split


def _walk(folder: Path, above: tuple[Path, ...] = (), *, videos: bool = False) -> Iterator[Path]:
    if folder.resolve() in above:  # a link back up the tree
        return
    for entry in _entries(folder):
        if entry.is_dir():
            yield from _walk(entry, (*above, folder.resolve()), videos=videos)
        elif SUFFIXES.fullmatch(entry.suffix) or (videos and is_video(entry)):
            yield entry
        else:
            log.warning("skipped %s: it is not a kind of picture that can be read", entry)


def _entries(folder: Path) -> list[Path]:
    """What a file manager shows, in its order: 2.png comes before 10.png."""
    shown = (e for e in folder.iterdir() if e.name[0] != "." and e.name.lower() not in LITTER)
    return sorted(shown, key=lambda e: (re.sub(r"\d+", lambda n: n[0].zfill(20), e.name), e.name))
