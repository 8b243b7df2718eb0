import math

import numpy as np
import pytest
from drawn import thing, turned
from scipy.optimize import nnls

from active_vision import images
from active_vision.cortex.colours import Colours
from active_vision.cortex.projection import UNIT
from active_vision.cortex.region import Region
from active_vision.memory import ranges


def seen(image):
    return Colours.of(Region(image))


def taught(*pictures):
    tones = np.vstack([seen(each).tones for each in pictures])
    palette = np.vstack([seen(each).in_every_light() for each in pictures])
    return ranges.Ranges(ranges.stored(tones), ranges.stored(palette))


def distances(model, image):
    """Outside as seen, excess, shortfall and breadth."""
    return [math.exp(each) for each in model.measures(seen(image))]


def test_a_side_between_two_taught_ones_is_in_range_though_far_from_each():
    front, back = thing(0), thing(1)
    between = np.hstack([front[:, :64], back[:, 64:]])
    nearest = min(distances(taught(side), between)[0] for side in (front, back))
    assert distances(taught(front, back), between)[0] < nearest / 4


def test_a_background_is_an_excess_and_a_lost_mark_a_shortfall():
    plain, marked = thing(0), thing(0)
    marked[40:90, 40:90] = 0, 0, 255
    _, excess, shortfall, _ = distances(taught(plain), marked)
    assert excess > 2 * shortfall
    _, excess, shortfall, _ = distances(taught(marked), plain)
    assert shortfall > 2 * excess


def test_another_light_is_allowed_for():
    warm = np.uint8(np.minimum(thing(0) * [0.87, 1, 1.12], 255))
    as_seen, excess, shortfall, _ = distances(taught(thing(0)), warm)
    assert excess + shortfall < as_seen / 4


def test_tones_stand_in_if_either_camera_is_grey():
    colour, grey = thing(0), images.grey(thing(0))
    for lesson, shown in ((colour, grey), (grey, colour)):
        assert distances(taught(lesson), shown) == pytest.approx(
            distances(taught(grey), grey), rel=0.05
        )
        assert distances(taught(lesson), turned(shown))[0] < distances(taught(lesson), thing(1))[0]


@pytest.mark.parametrize("views", [1, 4, 16])
def test_the_distance_to_a_blend_is_that_of_least_squares(views):
    rows = np.random.default_rng(views).normal(0.3, 1, (views + 1, 64))
    *others, row = np.int8(np.rint(rows / np.linalg.norm(rows, axis=1)[:, None] * UNIT))
    exact = nnls(np.transpose(others) / UNIT, row / UNIT)[1] ** 2
    assert ranges.off_blend(np.array(others), row) == pytest.approx(exact, abs=1e-3)
