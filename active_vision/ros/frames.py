"""A picture with its origin, and the `features` message that carries it between nodes."""

from __future__ import annotations

import array
from dataclasses import dataclass, replace

import numpy as np
from std_msgs.msg import Header

from active_vision import cortex, msg
from active_vision.cortex import local
from active_vision.cortex.features import LONGEST_SIDE, MAPS
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array, check_size
from active_vision.ros import images

MOST_KEYPOINTS = 40_000  # more than a frame has room for; a cluttered one has 8,000


@dataclass(frozen=True)
class Picture:
    """A picture that may be smaller than the camera made it. Users speak in camera pixels."""

    header: Header
    image: Array
    camera_shape: tuple[int, ...]  # height, width

    @property
    def scale(self) -> float:
        """Pixels of `image` for each pixel of the camera."""
        return max(self.image.shape[:2]) / max(self.camera_shape)

    def from_camera(self, box: Box | None) -> Box | None:
        """A user's box in pixels of `image`, or ValueError."""
        if box is None:
            return None
        scaled = Box.checked(box, self.camera_shape).scaled(self.scale)
        scaled = scaled.intersection(Box.whole(self.image.shape))
        if min(scaled.width, scaled.height) < SMALLEST_SIDE:
            raise ValueError(
                f"the region {tuple(box)} is too small for this camera: give at least "
                f"{round(SMALLEST_SIDE / self.scale)} pixels a side"
            )
        return scaled

    def to_camera(self, box: Box) -> Box:
        whole = Box.whole(self.camera_shape)
        if box == Box.whole(self.image.shape):
            return whole
        return box.scaled(1 / self.scale).intersection(whole)


@dataclass(frozen=True)
class Frame(Picture):
    """A camera frame, and what feature_node computed from it."""

    sequence: int
    fingerprint: str
    features: cortex.Features
    salience: Array
    maps: str = ""  # the fingerprint of the network that gave some of the features
    rectified: bool = False

    def for_maps(self, maps: str) -> Frame:
        """Without the features of any other network than this."""
        if self.maps in ("", maps):
            return self
        return replace(self, features=self.features[self.features.sources != MAPS], maps="")

    def to_message(self) -> msg.Features:
        return msg.Features(
            header=self.header,
            sequence=self.sequence,
            fingerprint=self.fingerprint,
            maps=self.maps,
            rectified=self.rectified,
            camera_height=self.camera_shape[0],
            camera_width=self.camera_shape[1],
            frame=images.encode(self.image, self.header),
            salience=images.encode(self.salience, self.header),
            points=packed("f", self.features.points),
            wavelengths=packed("f", self.features.wavelengths),
            angles=packed("f", self.features.angles),
            descriptors=packed("b", self.features.descriptors),
            sources=packed("B", self.features.sources),
        )

    @classmethod
    def from_message(cls, message: msg.Features, fingerprint: str | None = None) -> Frame:
        """Raises ValueError if it is malformed, or was made under another `fingerprint`."""
        if fingerprint not in (None, message.fingerprint):
            raise ValueError(
                f"the features were made with other settings ({message.fingerprint[:40]!r}, not "
                f"{fingerprint!r}): run one version, with the same `profile` on every node"
            )
        try:
            return cls._unpack(message)
        except ValueError as error:
            raise ValueError(f"malformed features message: {error}") from None

    @classmethod
    def _unpack(cls, message: msg.Features) -> Frame:
        image = images.decode(message.frame)
        height, width = message.camera_height, message.camera_width
        check_size(width, height)
        if height < image.shape[0] or width < image.shape[1]:
            raise ValueError(f"its frame is larger than its {width}x{height} camera")
        if max(*image.shape, message.salience.width, message.salience.height) > LONGEST_SIDE:
            raise ValueError(f"its frame or salience has more than {LONGEST_SIDE} pixels a side")
        if (count := len(message.wavelengths)) > MOST_KEYPOINTS:
            raise ValueError(f"it has {count} keypoints; the limit is {MOST_KEYPOINTS}")
        features = cortex.Features(
            np.frombuffer(message.points, np.float32).reshape(count, 2),
            np.frombuffer(message.wavelengths, np.float32),
            np.frombuffer(message.angles, np.float32),
            np.frombuffer(message.descriptors, np.int8).reshape(count, local.SIZE),
            np.frombuffer(message.sources, np.uint8),
        )
        return cls(
            header=message.header,
            image=image,
            camera_shape=(height, width),
            sequence=message.sequence,
            fingerprint=message.fingerprint,
            features=features,
            salience=images.decode_map(message.salience),
            maps=message.maps,
            rectified=message.rectified,
        )


def packed(type_code: str, values: Array) -> array.array:
    """An array as a message field. Given anything else, rclpy checks every element."""
    return array.array(type_code, values.astype(type_code, copy=False).tobytes())
