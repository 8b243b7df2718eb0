"""Draw the stages of `find` on one frame, for the manual: python -m benchmarks.illustration"""

import cv2
import numpy as np
import skimage.data
from matplotlib.figure import Figure

from active_vision import Box, Recognizer, drawing, images
from active_vision.clock import Clock
from active_vision.cortex import extract_features
from active_vision.cortex.cells import complex_cells
from active_vision.matching import hough
from active_vision.pipeline import Run
from active_vision.profiles.default import DEFAULT
from active_vision.simulation.scene import Pose, render
from benchmarks.bench import ROOT


def main() -> None:
    frame = cv2.resize(skimage.data.rocket()[..., ::-1], (640, 480))
    frame = render("coffee", Pose((0.2, 0.5, -0.5), (0.45, 0.15, 1.6)), frame).image
    frame = render("cat", Pose((0, -0.4, 0.3), (-0.45, -0.1, 1.8)), frame).image
    with Recognizer() as eye:
        eye.learn_all((name, *render(name, Pose())) for name in ("cat", "coffee", "astronaut"))
        classes, found = eye._classes(), eye.find(frame)
    query = DEFAULT.query(frame, Box.whole(frame.shape), classes, np.arange(3), anywhere=True)
    list(Run(query, DEFAULT.find[:2], Clock(None, {})).steps())
    votes = np.hstack([each for _, each in query.votes._batches])
    pale, cells = images.bgr(images.grey(frame) // 2 + 128), complex_cells(images.grey(frame), 8)
    panels = {
        "1. The frame": frame,
        "2. Gabor complex cells": images.bgr(
            cv2.convertScaleAbs(cells.sum(0), alpha=80 / cells.sum(0).mean())
        ),
        "3. Keypoints, by octave": drawing.keypoints(frame, extract_features(frame)),
        "4. Hough votes for centres, by class": pale,
        "5. The best peaks' matches and boxes": pale,
        "6. After geometric verification": drawing.detections(frame, found),
    }
    figure = Figure(figsize=(12, 6.6), layout="constrained")
    axes = figure.subplots(2, 3).ravel()
    for each, (title, picture) in zip(axes, panels.items(), strict=True):
        each.imshow(picture[..., ::-1], extent=(0, 640, 480, 0))
        each.set(title=title, xticks=[], yticks=[], xlim=(0, 640), ylim=(480, 0))
    for k, label in enumerate(classes.labels):
        own = votes[:, votes[hough.CLASS] == k]
        axes[3].scatter(
            *own[: hough.Y + 1], 30 * own[hough.WEIGHT], f"C{k}", alpha=0.5, label=label
        )
    axes[3].legend(loc="lower left")
    for peak in query.peaks[:5]:
        x, y, width, height = peak.box
        axes[4].plot(
            x + width * np.r_[0, 1, 1, 0, 0], y + height * np.r_[0, 0, 1, 1, 0], f"C{peak.k}"
        )
        axes[4].scatter(*peak.peak.votes[hough.PX : hough.PY + 1], 6, f"C{peak.k}")
    figure.savefig(ROOT / "docs" / "images" / "stages.jpg", dpi=100)


if __name__ == "__main__":
    main()
