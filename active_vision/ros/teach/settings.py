"""The parameters of teach_node."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from active_vision.panel.settings import PanelSettings
from active_vision.ros.node import NodeSettings
from active_vision.settings import setting

UNUSED = -1
BUTTON = (UNUSED, 127)
# Left at these defaults, they give way to another parameter that names their button.
YIELDING = {"correct_button": 4, "reject_button": 5}
WATCH = (0.0, 30.0)  # seconds


@dataclass(frozen=True)
class TeachSettings(PanelSettings, NodeSettings):
    # ROS cannot tell the type of an empty list, so the default holds one blank.
    labels: Sequence[str] = setting(("",), "Names to offer for new objects, before numbered ones")
    menu_duration: float = setting(3.0, "Seconds that a lesson from RViz watches", within=WATCH)
    longest_hold: float = setting(15.0, "Most seconds that a held button teaches", within=WATCH)
    teach_button: int = setting(0, "Teaches while it is held; -1: none", within=BUTTON)
    next_button: int = setting(1, "Selects the next label; -1: none", within=BUTTON)
    classify_button: int = setting(2, "Names the object in view; -1: none", within=BUTTON)
    undo_button: int = setting(3, "Takes back the last change; -1: none", within=BUTTON)
    correct_button: int = setting(4, "Says that this is the label; -1: none", within=BUTTON)
    reject_button: int = setting(5, "Says that this is nothing taught; -1: none", within=BUTTON)
    marker_frame: str = setting("active_vision", "The markers' frame: the camera's, x forward")
    image_rate: float = setting(
        10.0, "Most annotated images a second", within=(0.1, 60.0), live=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for (one, index), (other, same) in itertools.combinations(self.buttons.items(), 2):
            if index == same != UNUSED:
                raise ValueError(f"{one} and {other} are both {index}: give each its own button")
        if not self.marker_frame:
            raise ValueError("marker_frame is empty: give the name of RViz's fixed frame")

    @property
    def buttons(self) -> dict[str, int]:
        """The index in `Joy.buttons` that each parameter names."""
        buttons = {name: index for name, index in vars(self).items() if name.endswith("_button")}
        for name, default in YIELDING.items():
            if buttons[name] == default and list(buttons.values()).count(default) > 1:
                buttons[name] = UNUSED
        return buttons
