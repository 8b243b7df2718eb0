"""What the menu and the joystick can ask for, and the state that they share."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from geometry_msgs.msg import Point
from sensor_msgs.msg import RegionOfInterest
from std_msgs.msg import String

from active_vision.memory.labels import NOTHING
from active_vision.ros.conversion import as_box
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.calls import Calls
from active_vision.ros.teach.demand import Condition, Errand
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.topics import LATCHED
from active_vision.teaching.roster import Roster

SERVICES = (
    "classify",
    "correct",
    "find_objects",
    "finish_learning",
    "forget_class",
    "learn_class",
    "list_classes",
    "locate_object",
    "undo",
)


class Teacher:
    """Runs one command at a time, and says how it went on `~/status` and in the log."""

    def __init__(self, node: VisionNode[TeachSettings]) -> None:
        self.roster = Roster(node.settings.labels)
        self.audiences: list[Condition] = []  # each says if someone needs the roster
        self.picked: Point | None = None  # the camera pixel that marks the next lesson's object
        self.teaching = False
        self.status = ""
        self._node, self._call = node, Calls(node, SERVICES)
        self._busy = False
        self._enough: Condition = lambda: False  # whether to end the lesson early
        self._status = node.create_publisher(String, "~/status", LATCHED)
        Errand(node, 1.0, lambda: any(present() for present in self.audiences), self._list)
        # Repeated, because it may overtake the request that it is meant to end.
        Errand(node, 5.0, lambda: self.teaching and self._enough(), self._finish)

    def teach(self, label: str | None, duration: float, until: Condition = lambda: False) -> None:
        """Teach a label, or the current one, for `duration` seconds or `until` that holds."""
        self._start(self._teach, label, duration, until)

    def classify(self) -> None:
        self._start(self._classify)

    def correct(self, label: str | None = None) -> None:
        """Say that the object is a label, or the current one."""
        self._start(self._correct, label)

    def reject(self) -> None:
        """Say that the object is nothing that was taught."""
        self._start(self._correct, NOTHING)

    def forget(self, label: str) -> None:
        self._start(self._change, "forget_class", label=label)

    def undo(self) -> None:
        self._start(self._change, "undo")

    def next_label(self) -> None:
        self.roster.advance()
        self._say(f"the label is now {self.roster.current!r}")

    def pick(self, pixel: Point | None) -> None:
        """Mark the object at a camera pixel, or with None go back to the one near the centre."""
        self.picked = pixel
        place = f"at ({pixel.x:.0f}, {pixel.y:.0f})" if pixel else "near the centre"
        self._say(f"picked the object {place}")

    async def locate(self) -> RegionOfInterest:
        """The region that a lesson would begin with, or ValueError."""
        where = {"point": self.picked, "at_point": True} if self.picked else {}
        return (await self._call("locate_object", **where)).box

    def _start(self, command: Callable[..., Awaitable[str]], *args: Any, **fields: Any) -> None:
        if self._busy:
            self._say("still busy: try again when the last command has ended")
            return

        async def run() -> None:
            try:
                outcome = await command(*args, **fields)
            except ValueError as error:
                outcome = f"failed: {error}"
            except Exception as error:
                outcome = f"failed: {self._node.fault(error)}"
            with self._node.surviving(), contextlib.suppress(ValueError):
                await self._list()
            self._busy = self.teaching = False
            self._say(outcome)

        self._busy = True
        self._node.spawn(run)

    async def _teach(self, label: str | None, duration: float, until: Condition) -> str:
        await self._list()  # a numbered label must not be one that is taken
        label = self.roster.chosen = label or self.roster.current
        roi = await self._roi()
        self.teaching, self._enough = True, until
        self._say(f"teaching {label!r}: turn it slowly")
        reply = await self._call("learn_class", label=label, roi=roi, duration=duration)
        self.picked = None
        return str(reply.message)

    async def _classify(self) -> str:
        reply = await self._call("classify", roi=await self._roi())
        label, confidence = reply.result.label, reply.result.confidence
        return f"this is {label!r} ({confidence:.0%})" if label else f"not known: {reply.message}"

    async def _correct(self, label: str | None) -> str:
        await self._list()
        if label is None:
            label = self.roster.chosen = self.roster.current
        roi = await self._picked_detection() or await self._roi()
        outcome = await self._change("correct", label=label, roi=roi)
        self.picked = None
        return outcome

    async def _picked_detection(self) -> RegionOfInterest | None:
        """The box of the most confident detection under the picked pixel."""
        if not (self.picked and self.roster.taught):
            return None
        pixel, found = (self.picked.x, self.picked.y), await self._call("find_objects")
        return next((each.box for each in found.detections if as_box(each.box).holds(pixel)), None)

    async def _change(self, service: str, **fields: object) -> str:
        return str((await self._call(service, **fields)).message)

    async def _roi(self) -> RegionOfInterest:
        """The picked object's region. An empty one leaves the choice to the classifier."""
        return await self.locate() if self.picked else RegionOfInterest()

    async def _list(self) -> None:
        self.roster.taught = list((await self._call("list_classes")).labels)

    async def _finish(self) -> None:
        await self._call("finish_learning")

    def _say(self, status: str) -> None:
        self.status = status
        self._status.publish(String(data=status))
        self._node.get_logger().info(status)
