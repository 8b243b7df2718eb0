"""A contact sheet of what `find` missed, and of what it found that is not there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from active_vision import images
from active_vision.cli.charts import AS_TEXT, LONGEST_NAME
from active_vision.datasets.detections import Tally
from active_vision.datasets.pictures import read_region
from active_vision.geometry import Box

COLUMNS, MOST_SHOWN = 8, 24  # of each kind
AMBER, RED = "#ffb000", "#e02020"


def sheet(tallies: Sequence[Tally]) -> Figure:
    """An even sample of the misses, above the most confident false alarms."""
    missed = [(t.path, s.box, s.label) for t in tallies for s in t.misses if s.box]
    alarms = sorted(((d, t.path) for t in tallies for d in t.false_alarms), key=lambda a: -a[0][1])
    false = [(path, d.box, f"{d.confidence:.0%} {d.label}") for d, path in alarms]
    kinds = (
        ("Misses", len(missed), missed[:: max(math.ceil(len(missed) / MOST_SHOWN), 1)], AMBER),
        ("False alarms", len(false), false[:MOST_SHOWN], RED),
    )
    rows = [max(math.ceil(len(shown) / COLUMNS), 1) for _, _, shown, _ in kinds]
    figure = Figure(figsize=(1.6 * COLUMNS, 2 * sum(rows) + 0.6), layout="constrained")
    parts = figure.subfigures(2, 1, height_ratios=rows, squeeze=False)[:, 0]
    for part, count, (title, total, shown, colour) in zip(parts, rows, kinds, strict=True):
        part.suptitle(f"{title}: {len(shown)} of {total}" if total else f"{title}: none")
        for place, mistake in enumerate(shown, 1):
            _cell(part.add_subplot(count, COLUMNS, place), *mistake, colour)
    return figure


def _cell(axes: Axes, path: Path, box: Box, caption: str, colour: str) -> None:
    image, _, reduction = read_region(path, None)
    box = box.scaled(1 / reduction)
    around = Box.around(*box.centre, *[1.6 * max(box[2:])] * 2).intersection(Box.whole(image.shape))
    crop, shrink = images.capped(images.bgr(image[around.slices]), 240)
    x, y, width, height = box._replace(x=box.x - around.x, y=box.y - around.y).scaled(shrink)
    axes.imshow(crop[..., ::-1])
    axes.add_patch(Rectangle((x, y), width, height, fill=False, color=colour, linewidth=1.5))
    axes.set_title(f"{caption[:LONGEST_NAME]}\n{path.name[-LONGEST_NAME:]}", size=8, **AS_TEXT)
    axes.set_axis_off()
