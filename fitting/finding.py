"""Fit the confidence of a detection, on staged scenes: python fitting/finding.py"""

import collections

import episodes
import logistic
import numpy as np
import pictures
import staging

from active_vision import Recognizer, images
from active_vision.cortex import survey
from active_vision.cortex.region import FINEST, WAVELENGTHS
from active_vision.finding import confirmation, proposals

FRAMES = 100  # for each memory
TAUGHT_IN_VIEW = (0, 0, 0, 1, 2, 3)  # a robot mostly sees none
INSPECTED = 14  # of the proposals in a frame
RELIT = 0.25  # of the frames


def inspections(taught, camera, random):
    """(name of the weights, measures, whether it is right) for proposals in staged frames."""
    others = sorted(set(staging.LABELS) - set(taught))
    with Recognizer() as eye:
        scenes = (scene for label in taught for scene in staging.lessons(label, random))
        eye.learn_all((s.objects[0][0], camera(s.image), s.objects[0][1]) for s in scenes)
        models = eye._memory.classes.models
    for _ in range(FRAMES):
        present = random.choice(taught, random.choice(TAUGHT_IN_VIEW))
        scene = staging.frame([*present, *random.choice(others, 2)], random)
        if not len(present) and random.random() < 0.5:  # a room alone, as sharp as it was taken
            scene = scene._replace(image=pictures.read(random.choice(staging.BACKGROUNDS)))
        image = camera(episodes.relit(scene.image) if random.random() < RELIT else scene.image)
        ballot = proposals.Ballot(models)
        list(ballot.count(survey(image, (*WAVELENGTHS, FINEST)), image))
        for rank, proposal in enumerate(ballot.proposals):
            boxes = [box for label, box in scene.objects if label == proposal.model.label]
            yield *proposal.measures(image), any(b.overlap(proposal.box) > 0.3 for b in boxes)
            if rank < INSPECTED and (seen := confirmation.inspect(image, proposal)):
                yield *seen[1:], any(box.overlap(seen.box) >= 0.5 for box in boxes)


def main():
    random = np.random.default_rng(0)
    rows = collections.defaultdict(list)
    for camera, sizes in ((images.bgr, [20] * 8 + [3, 1] * 2), (images.grey, [20] * 3 + [3, 1])):
        for size in sizes:
            taught = list(random.choice(staging.LABELS, size, replace=False))
            for name, measures, right in inspections(taught, camera, random):
                rows[name].append((measures, right))
    fitted = {
        name: logistic.fit(*zip(*found, strict=True), penalty=4) for name, found in rows.items()
    }
    logistic.ship(fitted)


if __name__ == "__main__":
    main()
