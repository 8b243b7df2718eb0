"""Teaching with a joystick's buttons."""

from __future__ import annotations

import threading

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Joy

from active_vision.ros.node import VisionNode
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.teach.teacher import Teacher
from active_vision.ros.topics import Tap


class Joystick:
    """`Joy` repeats while nothing changes, so only a button's edges count."""

    def __init__(self, node: VisionNode[TeachSettings], teacher: Teacher) -> None:
        self._node, self._teacher = node, teacher
        self._down = set(node.settings.buttons)  # a button must be seen up before it can act
        self._released = threading.Event()  # of the teach button's latest press
        self._commands = {
            "next_button": teacher.next_label,
            "teach_button": self._hold,
            "classify_button": teacher.classify,
            "undo_button": teacher.undo,
            "correct_button": teacher.correct,
            "reject_button": teacher.reject,
        }
        Tap(node, Joy, "joy", self._on_joy, qos=qos_profile_sensor_data)
        teacher.audiences.append(lambda: node.count_publishers(node.resolve_topic_name("joy")))

    def _on_joy(self, message: Joy) -> None:
        down, count = set(), len(message.buttons)
        for name, index in self._node.settings.buttons.items():
            if index >= count:
                self._node.complain(f"{name} is {index}, but the joystick has {count} buttons")
            elif index >= 0 and message.buttons[index]:
                down.add(name)
        pressed, self._down = down - self._down, down
        if "teach_button" not in down:
            self._released.set()
        for name, command in self._commands.items():
            if name in pressed:
                command()

    def _hold(self) -> None:
        self._released = threading.Event()
        self._teacher.teach(None, self._node.settings.longest_hold, until=self._released.is_set)
