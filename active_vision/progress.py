"""How far this process is with slow work, for a terminal and for a node's diagnostics."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
under_way: dict[str, str] = {}  # how far, by activity


def tracked(items: Collection[T], activity: str) -> Iterator[T]:
    """The items, counted in `under_way`, and with a bar if standard error is a terminal."""
    try:
        for done, item in enumerate(tqdm(items, activity, leave=False, disable=None, unit="")):
            under_way[activity] = f"{done} of {len(items)}"
            yield item
    finally:
        under_way.pop(activity, None)
