"""Learn an object in seconds, and recognise it within whatever time there is to spare."""

import importlib
import pkgutil
from typing import TYPE_CHECKING, Any

from active_vision.geometry import Box
from active_vision.results import Correction, Detection, Lesson, Result, Status

if TYPE_CHECKING:
    from active_vision.recognizer import Recognizer

__all__ = ["Box", "Correction", "Detection", "Lesson", "Recognizer", "Result", "Status"]
__version__ = "0.2.0"

# msg/, srv/ and action/ are generated into the install prefix. Find them there even when this
# file is imported from the checkout.
__path__ = pkgutil.extend_path(__path__, __name__)


def __getattr__(name: str) -> Any:
    """Import the recogniser on first use: a program that only wants the messages need not wait."""
    if name == "Recognizer":
        return importlib.import_module("active_vision.recognizer").Recognizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
