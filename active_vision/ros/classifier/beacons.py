"""Each visible object's place as a TF frame, an RViz marker and a `vision_msgs` detection."""

from __future__ import annotations

import importlib
import re
from collections.abc import Sequence
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Pose, Quaternion, Transform, TransformStamped, Vector3
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from active_vision import msg
from active_vision.memory.labels import in_ascii
from active_vision.ros import transforms
from active_vision.ros.classifier import standard
from active_vision.ros.node import VisionNode
from active_vision.world import Object, Place

LIFETIME = Duration(sec=1)
THINNEST = 0.01  # metres: RViz refuses a marker with no depth
GREEN, WHITE = ColorRGBA(r=0.3, g=0.9, b=0.6, a=0.5), ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)


class Beacons:
    def __init__(self, node: VisionNode[Any]) -> None:
        self._markers = node.create_publisher(MarkerArray, "object_markers", 10)
        self._boxes = standard.Boxes(node)
        self._tf = None
        if transforms.INSTALLED:
            self._tf = importlib.import_module("tf2_ros").TransformBroadcaster(node)

    def wanted(self) -> bool:
        return bool(self._markers.get_subscription_count() or self._boxes.wanted())

    def publish(self, header: Header, placed: Sequence[tuple[msg.Object, Place]]) -> None:
        frame = placed[0][0].position_frame if placed else header.frame_id
        header = Header(stamp=header.stamp, frame_id=frame)
        if self._tf and placed:
            self._tf.sendTransform([_transform(header, each) for each, _ in placed])
        if self.wanted():
            posed = [(each, _pose(each, place)) for each, place in placed]
            markers = [marker for each in posed for marker in _markers(header, *each)]
            self._markers.publish(MarkerArray(markers=[Marker(action=Marker.DELETEALL), *markers]))
            self._boxes.publish(header, posed)


def frame_name(node: VisionNode[Any], seen: Object) -> str:
    """Such as `mustard_3`, under the node's namespace."""
    word = re.sub(r"[^A-Za-z0-9]+", "_", in_ascii(seen.label)).strip("_") or "object"
    return f"{node.get_namespace()}/{word}_{seen.id}".lstrip("/")


def _transform(header: Header, seen: msg.Object) -> TransformStamped:
    shift = Vector3(x=seen.position.x, y=seen.position.y, z=seen.position.z)
    return TransformStamped(
        header=header, child_frame_id=seen.frame, transform=Transform(translation=shift)
    )


def _pose(seen: msg.Object, place: Place) -> Pose:
    """The size is along the camera's axes."""
    x, y, z, w = Rotation.from_matrix(place.camera[:3, :3]).as_quat().tolist()
    return Pose(position=seen.position, orientation=Quaternion(x=x, y=y, z=z, w=w))


def _markers(header: Header, seen: msg.Object, pose: Pose) -> list[Marker]:
    shared = {"header": header, "id": seen.id, "pose": pose, "lifetime": LIFETIME}
    size = Vector3(x=seen.size.x, y=seen.size.y, z=max(seen.size.z, THINNEST))
    text = {"text": in_ascii(f"{seen.label} {seen.id}"), "scale": Vector3(z=0.05), "color": WHITE}
    return [
        Marker(ns="boxes", type=Marker.CUBE, scale=size, color=GREEN, **shared),
        Marker(ns="labels", type=Marker.TEXT_VIEW_FACING, **text, **shared),
    ]
