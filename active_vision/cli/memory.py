"""Opening the memory that the command line names."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from active_vision import Recognizer
from active_vision.memory import default_path

NOTHING_TAUGHT = "nothing has been taught yet: run `active-vision learn` first"


def open_or_create(arguments: Namespace) -> Recognizer:
    return Recognizer(arguments.memory or default_path(), arguments.profile, arguments.models)


def in_ram(arguments: Namespace) -> Recognizer:
    return Recognizer(None, arguments.profile, arguments.models)


def existing_file(arguments: Namespace) -> Path:
    """A mistyped name is an error, not an empty memory."""
    file: Path = arguments.memory or default_path()
    if not file.exists():
        raise OSError(f"there is no memory at {file}: `active-vision learn` makes one")
    return file


def open_existing(arguments: Namespace) -> Recognizer:
    """The memory, without creating a file."""
    if arguments.memory or default_path().exists():
        return Recognizer(existing_file(arguments), arguments.profile, arguments.models)
    return in_ram(arguments)
