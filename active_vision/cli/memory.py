"""Opening the memory that the command line names."""

from __future__ import annotations

import contextlib
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import active_vision
from active_vision import networks
from active_vision.memory import default_path
from active_vision.memory.store import Store

if TYPE_CHECKING:
    from active_vision import Recognizer

NOTHING_TAUGHT = "nothing has been taught yet: run `active-vision learn` first"
TIMED = ("classify", "find", "evaluate")  # the commands that have budgets, and report times


def open_or_create(arguments: Namespace) -> Recognizer:
    return _opened(arguments.memory or default_path(), arguments)


def in_ram(arguments: Namespace) -> Recognizer:
    return _opened(None, arguments)


def existing_file(arguments: Namespace) -> Path:
    """A mistyped name is an error, not an empty memory."""
    file: Path = arguments.memory or default_path()
    if not file.exists():
        raise OSError(f"there is no memory at {file}: `active-vision learn` makes one")
    return file


def open_existing(arguments: Namespace) -> Recognizer:
    """The memory, without creating a file."""
    return _opened(_file_if_any(arguments), arguments)


@contextlib.contextmanager
def open_store(arguments: Namespace, *, write: bool = False) -> Iterator[Store]:
    """A transaction on the pictures alone, for a command that needs no descriptors."""
    with (
        contextlib.closing(Store(_file_if_any(arguments))) as store,
        store.transaction(write=write),
    ):
        yield store


def _file_if_any(arguments: Namespace) -> Path | None:
    return existing_file(arguments) if arguments.memory or default_path().exists() else None


def _opened(file: Path | None, arguments: Namespace) -> Recognizer:
    added = [] if arguments.no_network else networks.installed(arguments.profile)
    for each in added:
        print(f"active-vision: using {each} (--no-network turns it off)", file=sys.stderr)
    models = [*added, *arguments.models]
    timed = arguments.module in TIMED
    eye: Recognizer = active_vision.Recognizer(file, arguments.profile, models, rehearse=timed)
    return eye
