"""The demo's picture: what was taught, what was answered, and what the nodes saw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle

from active_vision.images import Array
from active_vision.ros.simulation.demo import Trial
from active_vision.simulation.scene import Rendering

BLUE, GREEN, RED = "#1f6fd0", "#14803c", "#c62828"
DRAWINGS = {"feature_node": "keypoints by scale", "fixation_node": "scan path"}


def write_poster(
    path: Path,
    taught: Mapping[str, Rendering],
    trials: Sequence[Trial],
    drawings: Mapping[str, Array],
) -> None:
    """Draw one taught view and the last trial of each class, above the nodes' debug images."""
    figure = Figure(figsize=(12, 8.4), layout="constrained")
    top, middle, bottom = figure.subfigures(3, 1, height_ratios=(1, 1, 2.3), squeeze=False)[:, 0]
    for axes, label in zip(_row(top, "Taught", len(taught)), taught, strict=True):
        _view(axes, taught[label], label, BLUE)
    last = {trial.label: trial for trial in trials}.values()
    for axes, trial in zip(_row(middle, "Answers for new views", len(last)), last, strict=True):
        answer = trial.result
        caption = f"{answer.label} {answer.confidence:.0%}" if answer.label else "no label"
        _view(axes, trial.view, caption, GREEN if answer.label == trial.label else RED)
    for axes, node in zip(_row(bottom, "Inside the nodes", len(drawings)), drawings, strict=True):
        _picture(axes, drawings[node], f"{node}: {DRAWINGS[node]}", "black")
    figure.savefig(path, dpi=100)


def _row(figure: SubFigure, title: str, count: int) -> list[Axes]:
    figure.suptitle(title, x=0.005, ha="left", fontweight="bold")
    return list(figure.subplots(1, count, squeeze=False)[0])


def _view(axes: Axes, view: Rendering, caption: str, colour: str) -> None:
    _picture(axes, view.image, caption, colour)
    x, y, width, height = view.box
    axes.add_patch(Rectangle((x, y), width, height, fill=False, color=colour, linewidth=1.5))


def _picture(axes: Axes, bgr: Array, caption: str, colour: str) -> None:
    axes.imshow(bgr[..., ::-1])
    axes.set_title(caption, color=colour, fontsize=11)
    axes.set_axis_off()
