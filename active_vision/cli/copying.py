"""Backing up and repairing. Both copy every sound view, but not the cache, to a new file."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from active_vision.memory.store import Store


class Copy(NamedTuple):
    file: Path
    views: int
    lost: list[int]  # the numbers of the views that were damaged


def backup(memory: Path, destination: Path) -> Copy:
    """Write a memory as it is at one moment, while others may be using it."""
    if os.path.lexists(destination):
        raise OSError(f"{destination} exists: name a new file")
    with _copied(memory, destination.parent, write=False) as copy:
        return copy._replace(file=copy.file.rename(destination))


def repair(memory: Path) -> Copy:
    """Replace a memory by what is sound in it. The result's `file` is the original, set aside."""
    memory = memory.resolve()
    original = memory.with_name(f"{memory.name}.damaged")
    if os.path.lexists(original):
        raise OSError(f"{original} is left from an earlier repair: move or delete it first")
    with _copied(memory, memory.parent, write=True) as copy:  # others must not write meanwhile
        memory.rename(original)
        copy.file.rename(memory)
        return copy._replace(file=original)


@contextlib.contextmanager
def _copied(memory: Path, folder: Path, *, write: bool) -> Iterator[Copy]:
    """A temporary copy in a folder. The memory stays locked while this lasts."""
    with contextlib.ExitStack() as stack:
        source = stack.enter_context(contextlib.closing(Store(memory, salvaging=write)))
        file = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)), memory.name)
        stack.enter_context(source.transaction(write=write))
        with contextlib.closing(Store(file)) as target, target.transaction(write=True):
            views, lost = source.copy_to(target)
        yield Copy(file, views, lost)
