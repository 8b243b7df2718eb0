"""Teaching for as long as a button on the page is held."""

from __future__ import annotations

import contextlib
import threading
import time
from concurrent import futures
from typing import Any

from active_vision.geometry import Box
from active_vision.images import MOST_SIDE
from active_vision.memory import labels
from active_vision.msg import View
from active_vision.ros.conversion import as_roi
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.panel import wire
from active_vision.ros.teach.panel.commands import Commands, changed

LONGEST = 20.0  # seconds, which a connection outlasts
LAPSE = 2.0  # seconds without word from the page, after which its button counts as released


class Watching:
    def __init__(self, node: VisionNode[Any], commands: Commands) -> None:
        self._commands, self._lock = commands, threading.Lock()
        self._views: list[View] = []
        self._press, self._until = None, 0.0
        self._released: object = None  # a release may overtake its press
        node.create_subscription(View, "keyframes", self._on_view, 30)

    def watch(self, press: Any, label: object, box: Any = None) -> object:
        """Returns when the lesson ends. `press` names it, and `box` is in the camera's pixels."""
        fields = {"roi": as_roi(Box.checked(box, (MOST_SIDE,) * 2))} if box else {}
        name = labels.checked(label)
        if not self._lock.acquire(blocking=False):
            raise ValueError("someone else is teaching: try again in a moment")
        try:
            self._views, self._press, self._until = [], press, time.monotonic() + LAPSE
            lesson = self._commands.start("learn_class", label=name, duration=LONGEST, **fields)
            while not futures.wait([lesson], 0.1).done:
                if self._released == press or time.monotonic() > self._until:
                    with contextlib.suppress(ValueError):  # it has not begun yet, or has just ended
                        self._commands.call("finish_learning")
            return changed(lesson.result()) | {"kept": lesson.result().kept}
        finally:
            self._press = None
            self._lock.release()

    def hold(self, press: object, known: object, held: object) -> object:
        """Say whether the button is still held. Returns the views after the first `known`."""
        self._released = self._released if held else press
        if press is None or press != self._press:
            return []
        self._until = time.monotonic() + LAPSE
        return list(map(wire.from_view, self._views[wire.to_number("known", known, int, 10_000) :]))

    def _on_view(self, view: View) -> None:
        if self._press is not None:
            self._views.append(view)
