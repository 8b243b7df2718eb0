"""Photographs held up to a camera, in front of a wall, in changing pose and light."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
import skimage.data

from active_vision import images
from active_vision.attention.viewpoint import pinhole
from active_vision.geometry import Box
from active_vision.images import Array

WIDTH, HEIGHT = 640, 480
FRAME_ID = "camera_optical_frame"
FOCAL_LENGTH = 600  # pixels
CARD_SIDE = 260  # pixels, at distance 1

# These ship inside scikit-image, which credits each one.
PHOTOGRAPHS = {
    "astronaut": "astronaut",  # NASA, public domain
    "cat": "chelsea",  # Stefan van der Walt, CC0
    "coffee": "coffee",  # Rachel Michetti, CC0
    "coins": "coins",  # Brooklyn Museum, no known copyright restrictions
    "photographer": "camera",  # Lav Varshney, CC0
    "rocket": "rocket",  # SpaceX, public domain
}
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * CARD_SIDE
LENS = pinhole((HEIGHT, WIDTH), FOCAL_LENGTH)
WALL_DISTANCE = 2.5  # metres
MOBILE = {"astronaut": (-0.47, -0.2), "cat": (0.0, 0.22), "coffee": (0.47, -0.15)}  # x and y


class Pose(NamedTuple):
    """How a photograph is held and lit. The default faces the camera, centred, in plain light."""

    turn: tuple[float, float, float] = (0, 0, 0)  # rotation vector in the optical frame, radians
    position: tuple[float, float, float] = (0, 0, 1)  # in the optical frame, metres
    gain: float = 1.0
    warmth: float = 0.0  # the share by which red is raised and blue is lowered

    @classmethod
    def numbered(cls, view: int) -> Pose:
        """View 0 is the default pose; every other number is a fixed random one."""
        if view == 0:
            return cls()
        between = np.random.default_rng(view).uniform
        return cls(
            turn=(between(-0.3, 0.3), between(-0.5, 0.5), between(-0.2, 0.2)),
            position=(between(-0.12, 0.12), between(-0.05, 0.05), between(0.85, 1.25)),
            gain=between(0.7, 1.2),
            warmth=between(-0.08, 0.08),
        )


class Rendering(NamedTuple):
    """A BGR frame, and where the photograph is in it."""

    image: Array
    box: Box


def render(name: str, pose: Pose, backdrop: Array | None = None) -> Rendering:
    """What the camera sees when one of `PHOTOGRAPHS` is held in this pose."""
    seen = _corners(pose)
    frame = (wall() if backdrop is None else backdrop).copy()
    homography = cv2.getPerspectiveTransform(CORNERS, seen)
    cv2.warpPerspective(
        card(name), homography, (WIDTH, HEIGHT), frame, borderMode=cv2.BORDER_TRANSPARENT
    )
    light = pose.gain * np.diag([1 - pose.warmth, 1, 1 + pose.warmth])
    return Rendering(cv2.transform(frame, light), Box.checked(cv2.boundingRect(seen), frame.shape))


def depth_of(poses: Iterable[Pose]) -> Array:
    """The metres, (h, w) float32, to photographs in these poses and to the wall behind them."""
    metres = np.full((HEIGHT, WIDTH), WALL_DISTANCE, np.float32)
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    for pose in poses:
        normal = _rotation(pose)[:, 2]
        a, b, c = normal @ np.linalg.inv(LENS) / (normal @ pose.position)  # 1 / depth is affine
        covered = cv2.fillPoly(np.zeros_like(metres), [np.rint(_corners(pose)).astype(np.int32)], 1)
        np.divide(1, a * x + b * y + c, out=metres, where=covered > 0, casting="unsafe")
    return metres


def swaying(seconds: float) -> dict[str, Pose]:
    """Photographs that hang side by side, at this moment."""
    poses = {}
    for number, (name, (x, y)) in enumerate(MOBILE.items()):
        nod, turn, roll, drift = np.sin(seconds * np.array([0.5, 0.37, 0.29, 0.23]) + 2 * number)
        poses[name] = Pose((0.2 * nod, 0.4 * turn, 0.1 * roll), (x, y + 0.04 * drift, 1.4))
    return poses


def staged(poses: Iterable[tuple[str, Pose]]) -> Array:
    """A frame of several photographs."""
    frame = wall()
    for name, pose in poses:
        frame = render(name, pose, frame).image
    return frame


def mobile(seconds: float) -> Array:
    return staged(swaying(seconds).items())


def _rotation(pose: Pose) -> Array:
    return np.asarray(cv2.Rodrigues(np.array(pose.turn, float))[0])


def _corners(pose: Pose) -> Array:
    """A photograph's, in pixels of the frame."""
    in_space = (CORNERS - CARD_SIDE / 2) / FOCAL_LENGTH @ _rotation(pose)[:, :2].T + pose.position
    return np.asarray((in_space / in_space[:, 2:]) @ LENS[:2].T, np.float32)


@functools.cache
def card(name: str) -> Array:
    """The central square of a photograph."""
    photograph = images.bgr(getattr(skimage.data, PHOTOGRAPHS[name])())[..., ::-1]
    whole = Box.whole(photograph.shape)
    side = min(whole.width, whole.height)
    square = photograph[Box.around(*whole.centre, side, side).slices]
    return cv2.resize(square, (CARD_SIDE, CARD_SIDE), interpolation=cv2.INTER_AREA)


@functools.cache
def wall() -> Array:
    """Pale bricks (CC0Textures, CC0), out of focus."""
    bricks = cv2.resize(np.rot90(skimage.data.brick()), (WIDTH, HEIGHT))
    return images.bgr(cv2.GaussianBlur(bricks, (0, 0), 3) // 3 + 130)
