"""The parameters of classifier_node."""

from collections.abc import Sequence
from dataclasses import dataclass

from active_vision.profiles import PROFILES
from active_vision.ros.node import NodeSettings
from active_vision.settings import setting


@dataclass(frozen=True)
class ClassifierSettings(NodeSettings):
    memory_path: str = setting("", "The memory file; empty for the default under ROS_HOME")
    profile: str = setting("default", "The recogniser's settings", choices=tuple(PROFILES))
    models: Sequence[str] = setting(("",), "ONNX files of networks, to run as the last stages")
    network: bool = setting(True, "Use the recommended network, if `model add` has added it")
    stale_after: float = setting(
        0.5,
        "Seconds after its receipt that a frame is too old to use",
        within=(0.01, 3600.0),
        live=True,
    )
    frame_wait: float = setting(
        2.0,
        "Seconds that a request waits for a frame stamped not_before",
        within=(0.0, 60.0),
        live=True,
    )
    fixation_window: float = setting(
        2.5, "Seconds that a fixation counts for, under the nimbler profile", within=(0.01, 3600.0)
    )
    ranking_size: int = setting(10, "Most candidates in a result", within=(1, 10_000), live=True)
    min_confidence: float = setting(
        PROFILES["default"].thresholds.final,
        "That a detection needs",
        within=(0.01, 1.0),
        live=True,
    )
    rate: float = setting(
        10.0, "Most results a second on each topic", within=(0.1, 100.0), live=True
    )
    idle_rate: float = setting(
        1.0,
        "Searches a second for list_objects, while nobody listens; 0: none",
        within=(0.0, 100.0),
        live=True,
    )
    target_frame: str = setting("", "The TF frame of positions; empty for the camera's")
    depth_topic: str = setting("", "Depth images aligned with the camera's; empty for none")
    depth_tolerance: float = setting(
        0.05,
        "Most seconds between the stamps of a frame and its depth",
        within=(0.0, 10.0),
        live=True,
    )
    time_budget: float = setting(
        0.0, "Seconds for each result on a topic; 0: no limit", within=(0.0, 60.0), live=True
    )
