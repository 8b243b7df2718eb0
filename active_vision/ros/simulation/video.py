"""A webcam, or a video file played in a loop, as a camera node."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from active_vision.datasets.videos import USUAL_RATE
from active_vision.ros import images
from active_vision.ros.node import NodeSettings, VisionNode, run
from active_vision.settings import setting
from active_vision.simulation.scene import FRAME_ID


@dataclass(frozen=True)
class VideoSettings(NodeSettings):
    source: str = setting("0", "A webcam's number or device, or a video file")


class VideoNode(VisionNode[VideoSettings]):
    def __init__(self) -> None:
        super().__init__("video_camera", VideoSettings)
        source = self.settings.source
        # An absolute path, so that OpenCV never reads it as an address or a pipeline.
        self._capture = cv2.VideoCapture(
            int(source) if source.isdecimal() else str(Path(source).resolve())
        )
        if not self._capture.read()[0]:
            raise OSError(
                f"cannot read frames from {source!r}: give a video file, or the number of a "
                "webcam that is plugged in and not in use"
            )
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._frames = self.create_publisher(Image, "image", 1)
        self.create_timer(1 / (rate if 0 < rate <= 240 else USUAL_RATE), self._publish)
        self.close_with(self._capture.release)

    def _publish(self) -> None:
        read, image = self._capture.read()
        if read:
            header = Header(stamp=self.get_clock().now().to_msg(), frame_id=FRAME_ID)
            self._frames.publish(images.encode(image, header))
        elif not self._capture.set(cv2.CAP_PROP_POS_FRAMES, 0):
            self.complain(f"{self.settings.source!r} gives no more frames")


if __name__ == "__main__":
    run(VideoNode)
