"""What the page's controls do: each is a call to the classifier."""

from __future__ import annotations

from concurrent import futures
from typing import Any

from active_vision.attention.figure import cut_out
from active_vision.memory import labels
from active_vision.panel.text import plain
from active_vision.ros.node import VisionNode
from active_vision.ros.teach.calls import Calls
from active_vision.ros.teach.panel import wire

COMMANDS = ["memory", "views", "classify", "locate"]
COMMANDS += ["teach", "correct", "rename", "forget", "forget_view", "undo"]
QUICK = ["list_classes", "list_changes", "finish_learning"]  # these never wait for other work
SLOW = ["classify", "list_views", "learn_class", "correct", "undo_change"]
SLOW += ["rename_class", "forget_class", "forget_view"]
QUICK_PATIENCE, PATIENCE = 1.0, 25.0  # seconds
LONGEST_BUDGET = 10.0  # seconds
LAST_ID = 2**53  # past this, JavaScript's numbers are not exact


class Commands:
    """Its methods block, so they are for the server's threads and never the node's."""

    def __init__(self, node: VisionNode[Any]) -> None:
        self._node = node
        self._quick, self._slow = Calls(node, QUICK, QUICK_PATIENCE), Calls(node, SLOW, PATIENCE)

    def memory(self) -> object:
        """The classes, and the changes that can be taken back."""
        classes, changes = self.call("list_classes"), self.call("list_changes")
        rows = zip(classes.labels, classes.views, classes.revisions, strict=True)
        return {
            "classes": [
                dict(zip(("label", "views", "revision"), row, strict=True)) for row in rows
            ],
            "changes": dict(zip(changes.ids, map(plain, changes.descriptions), strict=True)),
        }

    def views(self, label: object) -> object:
        return list(map(wire.from_view, self.call("list_views", label=labels.checked(label)).views))

    def classify(self, budget: object, picture: object = None, box: object = None) -> object:
        """The answer for a box in a picture, or else for the live frame."""
        seconds = wire.to_number("budget", budget, float, LONGEST_BUDGET)
        region = wire.to_region(picture, box) if picture else {}
        result = self.call("classify", time_budget=seconds, **region).result
        return {
            "label": result.label,
            "guess": result.ranking[0].label,
            "unknown": result.status == result.UNKNOWN,
            "confidence": result.confidence,
            "elapsed": result.elapsed,
            "stages": [
                {"leader": stage.leader, "left": stage.classes_left, "time": stage.time}
                for stage in result.stages
            ],
        }

    def locate(self, picture: object, x: object = None, y: object = None) -> object:
        """The box of the object under a pixel of a picture, or else near its centre."""
        point = None
        if x is not None:
            point = tuple(
                wire.to_number("a pixel", each, float, wire.LONGEST_SIDE) for each in (x, y)
            )
        return cut_out(wire.to_pixels(picture), point).box

    def teach(self, label: object, picture: object, box: object) -> object:
        region = wire.to_region(picture, box)
        return changed(self.call("learn_class", label=labels.checked(label), **region))

    def correct(self, label: object, picture: object, box: object, id: object) -> object:
        name, number = "" if label is None else labels.checked(label), _id(id)
        return changed(
            self.call("correct", label=name, object_id=number, **wire.to_region(picture, box))
        )

    def rename(self, label: object, new_label: object) -> object:
        names = {"label": labels.checked(label), "new_label": labels.checked(new_label)}
        return changed(self.call("rename_class", **names))

    def forget(self, label: object) -> object:
        return changed(self.call("forget_class", label=labels.checked(label)))

    def forget_view(self, id: object) -> object:
        return changed(self.call("forget_view", id=_id(id)))

    def undo(self, id: object) -> object:
        return {"message": plain(self.call("undo_change", id=_id(id)).message)}

    def call(self, service: str, **fields: object) -> Any:
        return self.start(service, **fields).result(PATIENCE + 1)

    def start(self, service: str, **fields: object) -> futures.Future[Any]:
        """Have the node's thread make a call."""
        reply: futures.Future[Any] = futures.Future()

        async def relay() -> None:
            try:
                reply.set_result(
                    await (self._quick if service in QUICK else self._slow)(service, **fields)
                )
            except Exception as error:  # it is for the server's thread to answer
                reply.set_exception(error)

        self._node.spawn(relay)
        return reply


def changed(reply: Any) -> dict[str, object]:
    return {"message": plain(reply.message), "change": reply.change}


def _id(value: object) -> int:
    return int(wire.to_number("id", value, int, LAST_ID))
