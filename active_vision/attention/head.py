"""Where a pan-tilt head may point, and how fast it may get there."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from active_vision.attention.viewpoint import bearings, facing
from active_vision.images import Array
from active_vision.settings import Settings, setting

LONGEST_STEP, SHORTEST_STEP = 0.25, 0.05  # seconds
TURN = (-math.pi, math.pi)
SPACING = 0.08  # radians between the directions of `reach`


@dataclass(frozen=True)
class Head(Settings):
    """A camera on two joints. Positions are (pan, tilt) in radians, as the joints report them."""

    pan_sign: int = setting(1, "1 if positive pan turns left, -1 if right", within=(-1, 1))
    tilt_sign: int = setting(1, "1 if positive tilt looks down, -1 if up", within=(-1, 1))
    pan_min: float = setting(-1.0, "Lowest position of the pan joint, rad", within=TURN)
    pan_max: float = setting(1.0, "Highest position of the pan joint, rad", within=TURN)
    tilt_min: float = setting(-0.35, "Lowest position of the tilt joint, rad", within=(-1.5, 1.5))
    tilt_max: float = setting(0.35, "Highest position of the tilt joint, rad", within=(-1.5, 1.5))
    max_speed: float = setting(1.0, "Of each joint, rad/s", within=(0.01, 20.0), live=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.pan_sign and self.tilt_sign):
            raise ValueError("pan_sign and tilt_sign must each be 1 or -1, not 0")
        if self.pan_min > self.pan_max or self.tilt_min > self.tilt_max:
            raise ValueError("pan_min and tilt_min must not be above pan_max and tilt_max")

    def rotation(self, position: Array) -> Array:
        """The camera's rotation (3, 3) at this position."""
        return facing(*position * (self.pan_sign, self.tilt_sign))

    def aim(self, direction: Array) -> Array:
        """The position within the limits that comes nearest to facing a direction."""
        return self.limited(bearings(direction) * (self.pan_sign, self.tilt_sign))

    def limited(self, position: Array) -> Array:
        return np.clip(position, (self.pan_min, self.tilt_min), (self.pan_max, self.tilt_max))

    def step(self, position: Array, goal: Array) -> tuple[Array, float]:
        """The next waypoint towards a goal, and the seconds to take over it.

        Steps are short, so a head that is told nothing more soon stands still. That holds outside
        the limits too, so it is the goal that keeps to them.
        """
        stride = self.max_speed * LONGEST_STEP
        share = stride / max(np.abs(goal - position).max(), stride)
        waypoint = position + share * (goal - position)
        return waypoint, max(np.abs(waypoint - position).max() / self.max_speed, SHORTEST_STEP)

    def reach(self) -> Array:
        """Evenly spaced directions (n, 3) that the head can face."""
        pans = np.arange(self.pan_min, self.pan_max + SPACING / 2, SPACING)
        tilts = np.arange(self.tilt_min, self.tilt_max + SPACING / 2, SPACING)
        return np.array([self.rotation(np.array([p, t]))[:, 2] for p in pans for t in tilts])
