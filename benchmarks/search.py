"""Closed-loop search: how many fixations guidance saves over salience alone.

    python -m benchmarks.search

The 20 objects of `scenes` are taught. Each seeded trial pastes new views of four of them and of two
untaught ones on a panorama of photographs. A simulated head then looks for one, from a start where
it is out of view.
The gaze is fixation_node's, and the calls to the recogniser are classifier_node's.
"""

from __future__ import annotations

import argparse
import csv
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from active_vision import Recognizer, attention, cortex
from active_vision.attention.gaze import Gaze
from active_vision.attention.head import Head
from active_vision.simulation import room

sys.path.append(str(Path(__file__).parents[1] / "fitting"))
import pictures
import staging

from benchmarks.bench import held_out

MOST_FIXATIONS = 60
PERIOD = 0.5  # seconds of simulated time for a fixation and its saccade
HEAD = Head()
PLACES = [(x, y) for x in range(360, 1561, 200) for y in (280, 480, 680)]  # that the head can face


class Trial(NamedTuple):
    seed: int
    label: str
    panorama: np.ndarray
    mask: np.ndarray  # the target's pixels
    start: np.ndarray  # the head's position


class Outcome(NamedTuple):
    found: bool  # the search ended, and on the target
    wrong: bool  # it ended on something else
    fixations: int


def new_view(label: str, random: np.random.Generator) -> np.ndarray:
    """A side that `scenes` does not teach."""
    angle = random.choice([angle for angle in range(0, 360, 10) if angle % 45])
    return staging.cut_out(f"coil100/{label}/{angle:03}.jpg")


def stage(seed: int, taught: list[str], untaught: list[str]) -> Trial:
    random = np.random.default_rng(seed)
    tiles = [[staging.background(random, (640, 480)) for _ in range(3)] for _ in range(2)]
    panorama = np.vstack([np.hstack(row) for row in tiles])
    labels = [*random.choice(untaught, 2, replace=False), *random.choice(taught, 4, replace=False)]
    for label, place in zip(labels, random.permutation(PLACES), strict=False):  # the target is last
        centre = place + random.uniform(-20, 20, 2)
        pose = centre, random.uniform(0.8, 1.5), random.uniform(-15, 15), random.uniform(0.6, 1.2)
        panorama, mask = staging.paste(panorama, new_view(label, random), *pose)
    while True:
        start = random.uniform((HEAD.pan_min, HEAD.tilt_min), (HEAD.pan_max, HEAD.tilt_max))
        if not room.viewpoint(*start).sees(room.direction(centre), margin=-0.1):
            return Trial(seed, str(label), panorama, mask, start)


def search(eye: Recognizer, trial: Trial, *, guided: bool) -> Outcome:
    """Unguided, the gaze hears no hypotheses. Either way, every fixation is checked.

    Time stands still for the unguided gaze: inhibition that faded would keep it circling.
    """
    gaze, position = Gaze(label=trial.label, head=HEAD, seed=trial.seed), trial.start
    while gaze.fixations < MOST_FIXATIONS:
        view = room.viewpoint(*position)
        image = room.look(trial.panorama, view)
        features = cortex.extract_features(image)
        if guided:
            *_, found = eye.explore(image, labels=[trial.label], features=features, confirm=False)
            gaze.weigh(view, found.hypotheses)
        target = gaze.next(view, attention.salience(image), guided * gaze.fixations * PERIOD)
        confirmed = eye.find(image, labels=[trial.label], features=features, at=target)
        if hit := gaze.conclude(view, confirmed):
            where = room.place(view.directions(hit.box.centre))
            pixels = np.argwhere(trial.mask)[:, ::-1]
            right = bool(((pixels.min(axis=0) <= where) & (where <= pixels.max(axis=0))).all())
            return Outcome(right, not right, gaze.fixations)
        position = HEAD.aim(view.directions(target))
    return Outcome(False, False, gaze.fixations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes: dict[bool, list[Outcome]] = {True: [], False: []}
    with Recognizer(profile=held_out("scenes")) as eye:
        with (pictures.DATA / "scenes.tsv").open(newline="") as file:
            rows = [row for row in csv.reader(file, delimiter="\t") if row[0] == "train"]
        eye.learn_all((label, pictures.read(path), box) for _, label, path, *box in rows)
        taught, untaught = eye.labels, sorted(set(staging.LABELS) - set(eye.labels))
        for number in tqdm(range(arguments.trials), "Searching", disable=None):
            trial = stage(arguments.first_seed + number, taught, untaught)
            for guided, listed in outcomes.items():
                listed.append(search(eye, trial, guided=guided))

    print(f"{arguments.trials} trials; one that fails counts {MOST_FIXATIONS} fixations\n")
    print("gaze              found  wrong   fixations: mean  median")
    scores = {}
    for guided, listed in outcomes.items():
        found, wrong, fixations = np.array(listed).T
        fixations = np.where(found, fixations, MOST_FIXATIONS)
        scores[guided] = found.mean(), fixations.mean()
        print(
            f"{'guided' if guided else 'salience alone':16}{found.mean():7.0%}{wrong.mean():7.0%}"
            f"{fixations.mean():18.1f}{np.median(fixations):8.1f}"
        )
    ratio = scores[True][1] / scores[False][1]
    print(f"\nGuided search takes {ratio:.0%} of the fixations.")
    if ratio > 0.5 or scores[True][0] < 0.9:
        raise SystemExit("guided search must find 90% of the targets, in half the fixations")


if __name__ == "__main__":
    main()
