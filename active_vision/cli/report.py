"""What a command shows: its progress, and then its report."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from active_vision.progress import tracked as progress

__all__ = ["Report", "playing", "progress", "table"]
T = TypeVar("T")


class Report(NamedTuple):
    """One outcome, for programs and for people. A command returns one, or yields many."""

    data: object  # printed with --json, unless it is None
    text: str
    failures: Sequence[str] = ()  # parts of the work that failed while the rest went on


def playing(frames: Iterable[T], activity: str) -> Iterator[T]:
    """As `progress`, for frames whose number is only an estimate."""
    yield from tqdm(frames, activity, operator.length_hint(frames), leave=False, disable=None)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text in aligned columns."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
