"""What RViz's 3D view shows: the menu's button, the current label and the gaze ray.

They share one frame and have no stamp. With that frame as its fixed frame, RViz needs no TF.
"""

from __future__ import annotations

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, PointStamped, Pose, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from active_vision import drawing
from active_vision.memory.labels import in_ascii
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.teach.teacher import Teacher
from active_vision.ros.topics import Tap

LIFETIME = Duration(sec=2)  # what is not sent again disappears


class Markers:
    def __init__(self, node: VisionNode[TeachSettings], teacher: Teacher) -> None:
        self._frame, self._teacher = node.settings.marker_frame, teacher
        self._markers = node.create_publisher(MarkerArray, "~/markers", 10)
        teacher.audiences.append(self._markers.get_subscription_count)
        Tap(node, PointStamped, "gaze_target", self._show_ray, self._markers.get_subscription_count)
        node.regularly(self._show_label)

    def _show_label(self) -> None:
        if self._markers.get_subscription_count():
            label = Marker(
                ns="label",
                type=Marker.TEXT_VIEW_FACING,
                text=in_ascii(self._teacher.roster.current),
                pose=Pose(position=Point(z=0.25)),
                scale=Vector3(z=0.1),
                color=_colour(drawing.RED if self._teacher.teaching else drawing.WHITE),
            )
            self._publish(label)

    def _show_ray(self, target: PointStamped) -> None:
        optical = target.point  # x right, y down, z forward
        ray = Marker(
            ns="gaze",
            type=Marker.ARROW,
            points=[Point(), Point(x=optical.z, y=-optical.x, z=-optical.y)],
            scale=Vector3(x=0.015, y=0.04, z=0.08),
            color=_colour(drawing.AMBER),
        )
        self._publish(ray)

    def _publish(self, marker: Marker) -> None:
        marker.header.frame_id, marker.lifetime = self._frame, LIFETIME
        self._markers.publish(MarkerArray(markers=[marker]))


def button() -> Marker:
    """The cube that opens the menu. It stands for the camera."""
    size = Vector3(x=0.2, y=0.2, z=0.2)
    return Marker(type=Marker.CUBE, scale=size, color=_colour(drawing.BLUE))


def _colour(bgr: drawing.Colour) -> ColorRGBA:
    blue, green, red = (value / 255 for value in bgr)
    return ColorRGBA(r=red, g=green, b=blue, a=1.0)
