"""A view's mask: how it is given, and that it is kept."""

import numpy as np
import pytest
from drawn import thing

from active_vision import Recognizer
from active_vision.cli.copying import backup

BOX = (30, 20, 60, 80)
MASK = np.zeros((128, 128), bool)
MASK[20:100, 30:90] = True


@pytest.fixture(scope="module")
def eye():
    with Recognizer() as eye:
        yield eye


@pytest.mark.parametrize("one", [np.uint8(255), np.uint8(1), 1, 1.0, np.float32(1)])
def test_every_kind_of_mask_means_the_same_and_gives_the_box(eye, one):
    example = eye.prepare("mug", thing(0), mask=MASK * one)
    assert example.box == BOX and example.view == eye.prepare("mug", thing(0), BOX, MASK).view
    weights = example.view.weights()
    assert weights.dtype == np.float32 and weights.sum() == weights[example.view.box.slices].size


def test_soft_weights_shrink_with_a_large_picture(eye):
    view = eye.prepare("mug", thing(0, 900), mask=np.full((900, 900), 0.4)).view
    assert view.weights().shape == view.decoded().shape[:2] == (400, 400)
    assert np.allclose(view.weights(), 0.4)


def test_alpha_is_the_mask_and_what_it_hides_is_not_kept(eye):
    cutouts = [
        np.dstack([np.where(MASK[..., None], thing(0), thing(hidden)), MASK * np.uint8(255)])
        for hidden in (1, 2)
    ]
    first, second = (eye.prepare("mug", cutout) for cutout in cutouts)
    assert first.box == BOX and first.view == second.view
    assert first.view.mask == eye.prepare("mug", thing(0), mask=MASK).view.mask
    opaque = np.dstack([thing(0), np.full((128, 128), 255, np.uint8)])
    assert eye.prepare("mug", opaque).view == eye.prepare("mug", thing(0)).view
    with pytest.raises(ValueError, match="wholly transparent"):
        eye.prepare("mug", opaque * np.uint8([1, 1, 1, 0]))


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        (MASK[1:], "image's shape"),
        ("mask.png", "NumPy array"),
        (MASK * 255.0, "0 to 1"),
        (MASK * np.nan, "0 to 1"),
        (MASK * -1, "0 to 255"),
        (~MASK, "0 all over"),
    ],
)
def test_a_bad_mask_is_refused_with_the_cause(eye, mask, cause):
    with pytest.raises(ValueError, match=cause):
        eye.learn("mug", thing(0), BOX, mask)
    assert not eye.labels


def test_a_mask_survives_undo_and_backup(tmp_path):
    with Recognizer(tmp_path / "memory.db") as eye:
        eye.learn("mug", thing(0), mask=MASK)
        views = eye.views("mug")
        eye.forget("mug")
        eye.undo()
    copy = backup(tmp_path / "memory.db", tmp_path / "copy.db")
    assert Recognizer(copy.file).views("mug") == views and views[1].mask
