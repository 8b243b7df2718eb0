"""RViz's menu: a server of one interactive marker."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from visualization_msgs.msg import (
    InteractiveMarker,
    InteractiveMarkerControl,
    InteractiveMarkerFeedback,
    InteractiveMarkerUpdate,
    MenuEntry,
)
from visualization_msgs.srv import GetInteractiveMarkers

from active_vision.ros.node import VisionNode
from active_vision.ros.teach import markers
from active_vision.ros.teach.settings import TeachSettings
from active_vision.ros.teach.teacher import Teacher

NAME = "teach"
QUEUE = 100  # as RViz's own; a gap in the updates makes it start again

Path = tuple[str, ...]  # the titles that lead to an entry


class Menu:
    """Sends an update only when the entries change, because RViz then rebuilds the menu.

    An entry keeps its number for good, so a click on an old menu never hits another class.
    """

    def __init__(self, node: VisionNode[TeachSettings], teacher: Teacher) -> None:
        self._node, self._teacher = node, teacher
        self._numbers: dict[Path, int] = {(): 0}
        self._commands = self._offer()
        self._sequence = 0
        self._updates = node.create_publisher(InteractiveMarkerUpdate, "~/menu/update", QUEUE)
        node.create_subscription(InteractiveMarkerFeedback, "~/menu/feedback", self._select, QUEUE)
        node.create_service(GetInteractiveMarkers, "~/menu/get_interactive_markers", self._get)
        teacher.audiences.append(self._updates.get_subscription_count)
        self._shown: list[str] = []  # the classes in the menu
        node.regularly(self._update)

    def _offer(self) -> dict[Path, Callable[[], None]]:
        teacher, roster = self._teacher, self._teacher.roster
        teach = partial(teacher.teach, duration=self._node.settings.menu_duration)
        submenus: list[tuple[str, list[str], Callable[[str], None]]] = [
            ("Teach a new object", roster.new, teach),
            ("Add views to", roster.taught, teach),
            ("Correct: this is", [*roster.taught, *roster.new], teacher.correct),
            ("Forget", roster.taught, teacher.forget),
        ]
        return {
            # The quotes keep RViz from reading a label's "[x]" as a tick.
            **{
                (title, f"“{label}”"): partial(command, label)
                for title, labels, command in submenus
                for label in labels
            },
            ("Correct: this is nothing you know",): teacher.reject,
            ("Classify",): teacher.classify,
            ("Pick the object near the centre",): partial(teacher.pick, None),
            ("Undo",): teacher.undo,
        }

    def _marker(self) -> InteractiveMarker:
        # RViz needs each parent before its children.
        paths = dict.fromkeys(part for path in self._commands for part in (path[:1], path))
        entries = [
            MenuEntry(
                id=self._numbers.setdefault(path, len(self._numbers)),
                parent_id=self._numbers[path[:-1]],
                title=path[-1].replace("&", "&&"),  # a single one marks a shortcut in Qt
                command_type=MenuEntry.FEEDBACK,
            )
            for path in paths
        ]
        control = InteractiveMarkerControl(
            name="menu",
            interaction_mode=InteractiveMarkerControl.MENU,
            always_visible=True,
            markers=[markers.button()],
        )
        marker = InteractiveMarker(name=NAME, scale=0.3, menu_entries=entries, controls=[control])
        marker.header.frame_id = self._node.settings.marker_frame
        return marker

    def _update(self) -> None:
        if self._shown != self._teacher.roster.taught:
            self._shown, self._commands = self._teacher.roster.taught, self._offer()
            self._sequence += 1
            update = InteractiveMarkerUpdate(
                server_id=self._node.get_fully_qualified_name(),
                seq_num=self._sequence,
                type=InteractiveMarkerUpdate.UPDATE,
                markers=[self._marker()],
            )
            self._updates.publish(update)

    def _get(
        self, _: GetInteractiveMarkers.Request, reply: GetInteractiveMarkers.Response
    ) -> GetInteractiveMarkers.Response:
        reply.sequence_number, reply.markers = self._sequence, [self._marker()]
        return reply

    def _select(self, feedback: InteractiveMarkerFeedback) -> None:
        if feedback.event_type == feedback.MENU_SELECT and feedback.marker_name == NAME:
            offered = {self._numbers.get(path): each for path, each in self._commands.items()}
            if command := offered.get(feedback.menu_entry_id):
                command()
            else:
                self._node.complain("that entry has left the menu: open it again")
