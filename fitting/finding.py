"""Fit the scores of proposals and the confidence of detections: python fitting/finding.py"""

import collections

import logistic
import patrols

from active_vision import Recognizer, images
from active_vision.cortex import survey
from active_vision.cortex.region import FINEST, WAVELENGTHS
from active_vision.finding import confirmation, proposals

FRAMES = 120  # for each memory
INSPECTED = 12  # of the proposals in a frame


def inspections(size, camera):
    """(name of the weights, measures, whether it is right) for proposals in staged frames."""
    with Recognizer() as eye:
        for image, objects in patrols.patrol(eye, size, camera, FRAMES):
            ballot = proposals.Ballot(eye._memory.classes.models)
            list(ballot.count(survey(image, (*WAVELENGTHS, FINEST)), image))
            for rank, proposal in enumerate(ballot.proposals):
                boxes = [box for label, box in objects if label == proposal.model.label]
                yield *proposal.measures(image), any(b.overlap(proposal.box) > 0.3 for b in boxes)
                if rank < INSPECTED and (seen := confirmation.inspect(image, proposal)):
                    yield *seen[1:], any(box.overlap(seen.box) >= 0.5 for box in boxes)


def main():
    rows = collections.defaultdict(list)
    for camera, sizes in ((images.bgr, [20] * 12 + [3, 1] * 2), (images.grey, [20] * 4 + [3, 1])):
        for size in sizes:
            for name, measures, right in inspections(size, camera):
                rows[name].append((measures, right))
    fitted = {
        name: logistic.fit(*zip(*found, strict=True), penalty=4) for name, found in rows.items()
    }
    logistic.ship(fitted)


if __name__ == "__main__":
    main()
