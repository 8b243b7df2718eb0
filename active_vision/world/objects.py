"""What a `World` says."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from active_vision.geometry import Box
from active_vision.images import Array


class Place(NamedTuple):
    """Where an object was measured, in metres."""

    position: Array  # (3,): of the middle of its visible surface
    size: Array  # (3,): along the camera's axes: its width, its height and its visible depth
    camera: Array  # (4, 4): the pose of the camera's optical frame
    time: float

    def transformed(self, transform: Array) -> Place:
        """The same place in another frame, given the (4, 4) transform from this one to that."""
        position = transform[:3] @ np.append(self.position, 1)
        return self._replace(position=position, camera=transform @ self.camera)


@dataclass(frozen=True)
class Object:
    """One thing, as it was last seen."""

    id: int  # from 1; 0 for something that is not taught
    label: str
    confidence: float
    box: Box
    last_seen: float
    visible: bool = True
    gone: bool = False  # its place has been seen without it since
    view: int = 0  # the number of the taught view that matched best
    place: Place | None = None


class Happening(str, enum.Enum):
    APPEARED = "APPEARED"
    LEFT = "LEFT"  # the view, for any reason
    MOVED = "MOVED"
    UNKNOWN = "UNKNOWN"  # something that matches no class was put down or held up
    GONE = "GONE"


class Event(NamedTuple):
    kind: Happening
    object: Object
