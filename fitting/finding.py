"""Fit the scores of proposals and the confidence of detections: python fitting/finding.py"""

import collections

import logistic
import numpy as np
import patrols
import training

from active_vision import Recognizer, constants, images
from active_vision.cortex import survey
from active_vision.cortex.region import FINEST, WAVELENGTHS
from active_vision.finding import confirmation, proposals

FRAMES = 120  # for each memory
INSPECTED = 12  # of the proposals in a frame


def proposed():
    """(frame, rank, proposal, the true boxes of its class) in staged frames."""
    for camera, sizes in ((images.bgr, [20] * 12 + [3, 1] * 2), (images.grey, [20] * 4 + [3, 1])):
        for size in sizes:
            with Recognizer() as eye:
                for image, objects in patrols.patrol(eye, size, camera, FRAMES):
                    ballot = proposals.Ballot(eye._memory.classes.models)
                    list(ballot.count(survey(image, (*WAVELENGTHS, FINEST)), image))
                    for rank, each in enumerate(ballot.proposals):
                        yield image, rank, each, [b for n, b in objects if n == each.model.label]


def main():
    """The scores that ship choose which proposals are inspected. If they move much, run again."""
    scores, fits = collections.defaultdict(list), collections.defaultdict(list)
    for image, rank, proposal, boxes in proposed():
        name, measures = proposal.measures(image)
        scores[name].append((measures, any(box.overlap(proposal.box) > 0.3 for box in boxes)))
        if rank < INSPECTED and (seen := confirmation.inspect(image, proposal)):
            right = any(box.overlap(seen.box) >= 0.5 for box in boxes)
            fits[seen.kind].append((seen.measures, right))
    logistic.ship({name: logistic.fit(*zip(*rows, strict=True)) for name, rows in scores.items()})
    weights = training.committees(fits, np.random.default_rng(0))
    np.savez(constants.FOLDER / "detections.npz", **weights)


if __name__ == "__main__":
    main()
