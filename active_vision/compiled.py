"""Decorators that compile inner loops to machine code, which is cached on disk.

Array indices are not checked there, so callers check their input. numba takes 100 MB, so it is
imported only when such a loop first runs.
"""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class _Loop:
    def __init__(self, function: Callable[..., Any], unlocked: bool) -> None:
        self.py_func, self._unlocked = function, unlocked

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)

    @functools.cached_property
    def _dispatcher(self) -> Any:
        return importlib.import_module("active_vision.jit").dispatcher(self.py_func, self._unlocked)

    @property
    def _numba_type_(self) -> Any:
        """By which numba knows it, when another loop calls it."""
        return self._dispatcher._numba_type_


def compiled(function: Function) -> Function:
    """For short loops. They keep the interpreter's lock, as winning it back can take longer."""
    return cast(Function, _Loop(function, unlocked=False))


def compiled_long(function: Function) -> Function:
    """For loops of milliseconds, during which other threads must keep their deadlines."""
    return cast(Function, _Loop(function, unlocked=True))
