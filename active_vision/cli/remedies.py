"""Which option cures an error. The library's messages know nothing of the command line."""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path

# An option, its name among the arguments, and the errors that another value of it would cure.
GIVEN = [
    ("--box", "box", r"is too small or outside|is featureless|0 all over the region"),
    ("--label", "label", r"^the label "),
    ("--label", "labels", r"^the label |was never taught"),
    ("--model", "models", r"model file|ONNX Runtime|`active-vision model add`|takes no models"),
    ("--memory", "memory", r"tested classes are not taught"),
    ("--camera", "camera", r"cannot read frames"),
    ("--port", "port", r"while attempting to bind"),
]
# These cure their errors even if they were left out.
OFFERED = [
    ("--profile", "profile", r"^there is no profile|^the profile "),
    ("--memory", "memory", r"no memory at|active_vision memory|use the memory|newer format"),
    ("--memory", "memory", r"nothing has been taught|a memory holds at most"),
    ("--label", "label", r"has no sub-folders"),
    ("--views", "views", r"or teach fewer"),
]
FILES = ("memory", "output", "animation", "curve", "confusion", "mistakes")


def with_remedy(message: str, arguments: Namespace) -> str:
    """The message, followed by those of the command's options that bear on it."""
    values = vars(arguments)
    rules = [rule for rule in GIVEN if values.get(rule[1]) and arguments.module != "forget"]
    rules += [rule for rule in OFFERED if rule[1] in values]
    options = [option for option, _, errors in rules if re.search(errors, message)]
    options += [
        f"--{name}" for name in FILES if values.get(name) and _blames(message, values[name])
    ]
    if "output" in values and not arguments.output and message.startswith("cannot write"):
        options.append("--output")
    missing = [option for option in dict.fromkeys(options) if option not in message]
    return f"{message} (see {' and '.join(missing)})" if missing else message


def _blames(message: str, file: Path) -> bool:
    """Whether the message is ours about this file, or the system's about it or its folders."""
    places = [file, *file.parents, *file.absolute().parents]
    ours = message.startswith((f"cannot write {file}", f"{file} "))
    return ours or any(message.endswith(f": '{place}'") for place in places)
