"""Telling an object from its background, with a box and without."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import skimage.data

from active_vision import images
from active_vision.attention.figure import cut_out, locate, locate_at
from active_vision.attention.foreground import Background, nearness
from active_vision.attention.segmenter import silhouette
from active_vision.geometry import Box
from active_vision.simulation.scene import Pose, render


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


def test_what_has_appeared_before_a_poster_is_taken_without_it():
    room, background = render("coffee", Pose(position=(0, 0, 0.6))).image, Background()
    image, box = render("cat", Pose(position=(0, 0, 1.4)), room)
    for frame in (room, image, image):
        background.see(frame)
    assert cut_out(image, foreground=background.changes(image)).box.overlap(box) > 0.7


def test_a_still_room_or_a_camera_that_has_turned_tells_nothing():
    image, background = staged()[0], Background()
    assert background.changes(image) is None
    for frame in (255 - image, image):
        background.see(frame)
    assert background.changes(image) is None


def test_depth_tells_an_object_from_its_table_and_the_wall():
    _, mask, box = staged()
    table = 1 / np.linspace(0.2, 2, 480)[:, None].repeat(640, axis=1)
    metres = np.where(mask, table[box.y + box.height], np.minimum(table, 1.4))
    metres[np.random.default_rng(0).random(mask.shape) < 0.4] = 0
    signs = cv2.resize(nearness(metres), (640, 480), interpolation=cv2.INTER_NEAREST)
    assert (signs[mask > 0] > 0).mean() > 0.5 and (signs[mask == 0] > 0).mean() < 0.02
    assert nearness(table) is None and nearness(np.full((48, 64), np.nan)) is None


def test_a_doubtful_figure_has_soft_weights_and_a_sure_one_has_none():
    sure, doubtful = cut_out(staged()[0]), cut_out(skimage.data.astronaut()[..., ::-1])
    assert sure.sure and sure.mask.sum() < 1.02 * sure.mask[sure.box.slices].sum()
    assert not doubtful.sure and doubtful.mask.sum() > doubtful.mask[doubtful.box.slices].sum()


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
