"""Owns the gaze: it chooses where to look, and turns the head. Its parts are in `fixation/`."""

from __future__ import annotations

from std_srvs.srv import SetBool, Trigger

from active_vision.ros.fixation.looking import Looking
from active_vision.ros.fixation.searching import Searching
from active_vision.ros.fixation.settings import FixationSettings
from active_vision.ros.node import VisionNode, run
from active_vision.ros.services import Services


class FixationNode(VisionNode[FixationSettings]):
    def __init__(self) -> None:
        super().__init__("fixation_node", FixationSettings)
        self._looking = Looking(self)
        self._searching = Searching(self, self._looking)
        services = Services(self)
        services.offer(SetBool, "~/enable", self._enable)
        services.offer(Trigger, "~/reset", self._reset)
        self.close_with(self._looking.stop)
        self.regularly(self._rest_if_inactive)

    def _rest_if_inactive(self) -> None:
        if not self.active:
            self._looking.enabled = False
            self._searching.end("fixation_node was deactivated")
            self._looking.begin()

    async def _enable(self, request: SetBool.Request, reply: SetBool.Response) -> None:
        if request.data and not self.settings.pan_joint:
            raise ValueError("there is no head: set the parameters pan_joint and tilt_joint")
        self._looking.enabled = request.data
        if not request.data:
            self._searching.end("the head was disabled")
        if not self._searching.active:
            self._looking.begin()
        reply.message = "the head follows the gaze" if request.data else "the head holds still"

    async def _reset(self, _: Trigger.Request, reply: Trigger.Response) -> None:
        self._looking.reset()
        reply.message = "forgot the fixations and their evidence"


if __name__ == "__main__":
    run(FixationNode, niceness=5)
