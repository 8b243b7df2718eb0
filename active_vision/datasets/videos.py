"""Video files, read upright and written, one frame at a time."""

from __future__ import annotations

import contextlib
import itertools
import logging
import math
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2

from active_vision import images
from active_vision.images import Array

SUFFIXES = re.compile(r"\.(3gp|avi|flv|m2ts|m4v|mkv|mov|mp4|mpe?g|mts|ogv|webm|wmv)", re.IGNORECASE)
WRITTEN = (".mp4", ".mov", ".mkv", ".avi")
USUAL_RATE, FASTEST_RATE = 30.0, 600.0  # frames a second
SLACK = 0.25  # seconds by which an intact video may fall short of its stated length

log = logging.getLogger(__name__)


class Frame(NamedTuple):
    """One picture of a video."""

    number: int  # from 0
    time: float  # seconds
    image: Array


def is_video(path: Path) -> bool:
    return bool(SUFFIXES.fullmatch(path.suffix)) and not path.is_dir()


class Video:
    """The frames of a file from `start` until `end`, in seconds, to be iterated over once.

    Raises OSError, naming the file, if there are none. A file that breaks off gives a warning.
    """

    def __init__(self, path: Path, start: float | None = None, end: float | None = None) -> None:
        self._path, self._end = path, end or math.inf
        try:
            path.open("rb").close()
        except OSError as error:
            raise OSError(f"cannot read {path}: {error.strerror}") from None
        with _alias(path) as name:
            self._capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if 0 < rate <= FASTEST_RATE else USUAL_RATE
        self._length = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) / (rate or math.inf)
        self._frames = self._decoded(start or 0.0)
        self.first = next(self._frames)
        try:
            images.check_size(*self.first.image.shape[1::-1])
        except ValueError as error:
            raise OSError(f"cannot read {path}: {error}") from None

    def __iter__(self) -> Iterator[Frame]:
        return itertools.chain([self.first], self._frames)

    def __length_hint__(self) -> int:
        return max(round((min(self._length, self._end) - self.first.time) * self.rate), 0)

    def _decoded(self, start: float) -> Iterator[Frame]:
        """Frames before the start are decoded too, because seeking is not exact."""
        time, number, given = -1.0, 0, False
        while self._capture.grab():
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000  # 0 if the frame has none
            time = round(stamp if stamp > time else time + 1 / self.rate, 6)
            if time >= self._end:
                break
            if time >= start:
                if (image := self._capture.retrieve()[1]) is None:
                    raise OSError(f"cannot read {self._path}: frame {number} is damaged")
                yield Frame(number, time, image)
                given = True
            number += 1
        if time < 0:
            raise OSError(f"cannot read {self._path}: it is truncated, damaged or not a video")
        if not given:
            raise OSError(
                f"{self._path} has no frame in that part of its {self._length:.2f} s: "
                "change --start or --end"
            )
        if time + 1 / self.rate + SLACK < min(self._length, self._end):
            message = "%s breaks off at %.2f of %.2f s: it may be truncated or damaged"
            log.warning(message, self._path, time, self._length)


@contextlib.contextmanager
def recording(path: Path, like: Video) -> Iterator[Callable[[Array], None]]:
    """A function that adds a frame to a new MPEG-4 file, which plays however the work ends."""
    if path.suffix.lower() not in WRITTEN:
        raise OSError(f"cannot write {path}: a video's name must end in {', '.join(WRITTEN)}")
    height, width = like.first.image.shape[:2]
    below, beside, written = height % 2, width % 2, 0  # the codec needs even sides

    def write(image: Array) -> None:
        nonlocal written
        writer.write(cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE))
        written += 1

    with _alias(path, path.suffix) as name:
        codec, rate = cv2.VideoWriter.fourcc(*"mp4v"), round(like.rate, 2)  # a 16-bit time base
        writer = cv2.VideoWriter(
            name, cv2.CAP_FFMPEG, codec, rate, (width + beside, height + below)
        )
        if not writer.isOpened():
            raise OSError(f"cannot write {path}: it is not writable, or the frames are too large")
        try:
            yield write
        finally:
            writer.release()
        if cv2.VideoCapture(name, cv2.CAP_FFMPEG).get(cv2.CAP_PROP_FRAME_COUNT) < written:
            raise OSError(f"cannot write {path}: frames are missing, so the disk may be full")


@contextlib.contextmanager
def _alias(path: Path, suffix: str = "") -> Iterator[str]:
    """A plain name for a file, whose own FFmpeg might take for a URL or a pattern."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, f"video{suffix}")
        link.symlink_to(path.absolute())
        yield str(link)
