"""A camera without hardware. Run alone, it shows one photograph after another."""

from __future__ import annotations

import itertools
import time
from collections.abc import Collection
from dataclasses import dataclass

from builtin_interfaces.msg import Time
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from active_vision.images import Array
from active_vision.ros import images
from active_vision.ros.node import NodeSettings, VisionNode, run
from active_vision.ros.simulation.pan_tilt import PanTilt
from active_vision.settings import setting
from active_vision.simulation.room import gallery
from active_vision.simulation.scene import (
    FRAME_ID,
    HEIGHT,
    LENS,
    PHOTOGRAPHS,
    WIDTH,
    Pose,
    depth_of,
    staged,
    swaying,
)


class Camera:
    """Makes a node publish on `image`, `rate` times a second, whatever it was last shown.

    Any depth goes to `depth/image`, with `depth/camera_info`.
    """

    def __init__(self, node: Node, rate: float) -> None:
        self._clock = node.get_clock()
        self._scene: tuple[Array, Array | None] | None = None
        self._frames = node.create_publisher(Image, "image", 1)
        self._depths = node.create_publisher(Image, "depth/image", 1)
        self._infos = node.create_publisher(CameraInfo, "depth/camera_info", 1)
        node.create_timer(1 / rate, self._publish)

    def show(self, image: Array, metres: Array | None = None) -> Time:
        """Change the scene. Every frame with the returned stamp or a later one shows it."""
        self._scene = image, metres
        return self._clock.now().to_msg()

    def hold(self, poses: Collection[tuple[str, Pose]]) -> Time:
        """Show some of the photographs, with their depth."""
        return self.show(staged(poses), depth_of(pose for _, pose in poses))

    def _publish(self) -> None:
        header = Header(stamp=self._clock.now().to_msg(), frame_id=FRAME_ID)
        image, metres = self._scene or (None, None)  # read after the clock, as `show` promises
        if metres is not None and self._depths.get_subscription_count():
            matrix = LENS.ravel().tolist()
            self._infos.publish(CameraInfo(header=header, width=WIDTH, height=HEIGHT, k=matrix))
            self._depths.publish(images.encode(metres, header))
        if image is not None:
            self._frames.publish(images.encode(image, header))


@dataclass(frozen=True)
class CameraSettings(NodeSettings):
    rate: float = setting(30.0, "Frames a second", within=(0.1, 100.0))
    subject: str = setting("all", "The photograph to show", choices=("all", *PHOTOGRAPHS))
    hold: float = setting(3.0, "Seconds that each view lasts", within=(0.01, 3600.0))
    together: bool = setting(False, "Show three photographs at once, swaying")
    head: bool = setting(False, "Sit on a pan-tilt head, in a room with all the photographs")


class CameraNode(VisionNode[CameraSettings]):
    def __init__(self) -> None:
        super().__init__("simulated_camera", CameraSettings)
        subject = self.settings.subject
        self._views = enumerate(itertools.cycle(PHOTOGRAPHS if subject == "all" else [subject]))
        self._camera = Camera(self, self.settings.rate)
        if self.settings.head:
            PanTilt(self, gallery(), self._camera.show, self.settings.rate)
        elif self.settings.together:
            self.create_timer(
                1 / self.settings.rate, lambda: self._camera.hold(swaying(time.monotonic()).items())
            )
        else:
            self._show_next()
            self.create_timer(self.settings.hold, self._show_next)

    def _show_next(self) -> None:
        number, name = next(self._views)
        self._camera.hold([(name, Pose.numbered(number))])


if __name__ == "__main__":
    run(CameraNode)
