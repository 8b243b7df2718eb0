"""What a command shows: its progress, and then its report."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from active_vision.progress import tracked as progress

__all__ = ["Report", "progress", "table"]


class Report(NamedTuple):
    """One outcome, for programs and for people."""

    data: object  # printed with --json
    text: str
    failures: Sequence[str] = ()  # parts of the work that failed while the rest went on


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text in aligned columns."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
