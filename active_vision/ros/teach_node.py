"""Lets a person teach from RViz, a joystick or a browser. Its parts are in `teach/`."""

from __future__ import annotations

from active_vision.ros.node import VisionNode, run
from active_vision.ros.teach.joystick import Joystick
from active_vision.ros.teach.markers import Markers
from active_vision.ros.teach.menu import Menu
from active_vision.ros.teach.panel.panel import Panel
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.teach.teacher import Teacher
from active_vision.ros.teach.viewfinder import Viewfinder


class TeachNode(VisionNode[TeachSettings]):
    def __init__(self) -> None:
        super().__init__("teach_node", TeachSettings)
        teacher = Teacher(self)
        for part in (Joystick, Markers, Menu, Viewfinder):
            part(self, teacher)
        self.close_with(Panel(self).close)


if __name__ == "__main__":
    run(TeachNode, niceness=5)
