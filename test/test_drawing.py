"""Captions."""

import numpy as np
import pytest

from active_vision import Detection, drawing
from active_vision.geometry import Box


def captioned(label, shape=(120, 200)):
    return drawing.detections(np.zeros(shape, np.uint8), [Detection(label, 0.9, Box(2, 2, 10, 10))])


def test_letters_beyond_ascii_each_have_their_own_shape():
    assert len({captioned(letter).tobytes() for letter in "e?éèжΩ"}) == 6


@pytest.mark.parametrize("shape", [(16, 16), (480, 640), (2000, 3000)])
def test_long_text_fits_any_picture(shape):
    picture = drawing.banner(captioned("W" * 100, shape), ["", "word " * 200])
    assert picture.shape == (*shape, 3)
    assert tuple(picture[-1, 0]) == drawing.WHITE
