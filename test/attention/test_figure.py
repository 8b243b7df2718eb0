"""Telling an object from its background, with a box and without."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import skimage.data

from active_vision import images
from active_vision.attention.figure import Locator, locate, locate_at
from active_vision.attention.hints import Hints, changes, sketch
from active_vision.attention.silhouette import silhouette
from active_vision.geometry import Box
from active_vision.ros.simulation.scene import Pose, render


def staged(height=240):
    """An oval of cat's fur in front of a launch pad, its mask, and its box."""
    behind, fur = (
        cv2.resize(photograph[..., ::-1], (640, 480))
        for photograph in (skimage.data.rocket(), skimage.data.chelsea())
    )
    mask = np.zeros((480, 640), np.uint8)
    cv2.ellipse(mask, ((340, 230), (0.7 * height, height), 10), 1, cv2.FILLED)
    return np.where(mask[..., None], fur, behind), mask, Box(*cv2.boundingRect(mask))


@pytest.mark.parametrize("looseness", [1, 1.2])
def test_the_silhouette_leaves_out_the_background_in_the_box(looseness):
    image, truth, box = staged()
    mask = silhouette(image, box.grown(looseness))
    assert (mask & truth).sum() / (mask | truth).sum() > 0.9


@pytest.mark.parametrize("box", [Box(0, 0, 640, 480), Box(0, 0, 8, 8), Box(0, 200, 640, 8)])
def test_a_silhouette_is_never_empty_nor_outside_its_box(box):
    mask = silhouette(np.zeros((480, 640), np.uint8), box)
    assert mask.sum() == mask[box.slices].sum() > 0.2 * box.area


@pytest.mark.parametrize(("height", "least"), [(80, 0.5), (240, 0.7), (380, 0.7)])
def test_the_central_object_is_located(height, least):
    image, _, box = staged(height)
    assert locate(image).overlap(box) > least


@pytest.mark.parametrize(
    ("neighbour", "clicked", "x"),
    [
        ("cat", "coffee", 0.6),
        ("astronaut", "coins", 0.47),
        ("astronaut", "rocket", 0.44),  # they touch
        ("coffee", "cat", 0.44),
    ],
)
def test_the_object_under_a_point_is_not_merged_with_its_neighbour(neighbour, clicked, x):
    beside, other = render(neighbour, Pose(position=(0, 0, 1.8)))
    image, box = render(clicked, Pose(position=(x, 0, 1.8)), beside)
    found = locate_at(image, box.centre)
    assert found.overlap(box) > 0.7 and not found.holds(other.centre)


def test_a_point_near_a_corner_still_gives_the_whole_object():
    image, box = render("photographer", Pose())
    assert locate_at(image, (box.x + 39, box.y + 209)).overlap(box) > 0.8


@pytest.mark.parametrize("coin", [Box(305, 16, 60, 56), Box(186, 105, 40, 39)])
def test_a_real_object_is_picked_from_among_its_like(coin):
    assert locate_at(skimage.data.coins(), coin.centre).overlap(coin) > 0.7


def test_a_poster_that_fills_the_frame_is_not_learned_with_the_object():
    room = render("coffee", Pose(position=(0, 0, 0.6))).image
    room_and_cat = render("cat", Pose(position=(0, 0, 1.4)), room).image
    with pytest.raises(ValueError, match="nothing stands out"):
        locate(room_and_cat)


@pytest.mark.parametrize("earlier", ["the same", "another"])
def test_a_frame_that_has_not_changed_is_located_as_before(earlier):
    image, locator = staged()[0], Locator()
    assert locator.locate(image, earlier) == locator.locate(image, "the same") == locate(image)


def test_what_has_changed_is_hinted_at_in_any_window():
    (image, _, box), (before, _, _) = staged(), staged(2)
    hints = Hints(since_others=changes(sketch(image), [sketch(before)]))
    assert hints.maps(box.grown(0.5), image.shape)[..., 1].mean() > 0.9
    assert hints.maps(Box(0, 0, 200, 480), image.shape)[..., 1].max() == -1
    assert not changes(sketch(image), [sketch(255 - image)]).any()  # another room


def test_a_grey_camera_serves():
    image, _, box = staged()
    assert locate(images.grey(image)).overlap(box) > 0.7


def test_an_object_may_fill_the_frame(data):
    image = cv2.imread(str(min((data / "coil100").rglob("*.jpg"))))
    bright = Box(*cv2.boundingRect(np.uint8(image.max(axis=2) > 60)))
    assert locate(image).overlap(bright) > 0.7


@pytest.mark.parametrize(
    "wall",
    [
        np.zeros((8, 8), np.uint8),
        np.full((480, 640, 3), 200, np.uint8),
        np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8),
        skimage.data.brick(),
        skimage.data.grass(),
    ],
)
def test_a_wall_is_refused(wall):
    with pytest.raises(ValueError, match="nothing stands out near the centre"):
        locate(wall)


def test_threads_agree():
    image = staged()[0]
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(locate, [image] * 6)) == {locate(image)}
