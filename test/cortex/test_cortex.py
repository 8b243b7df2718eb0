import cv2
import numpy as np
import pytest
from drawn import thing

from active_vision.cortex import (
    Features,
    cells,
    extract_features,
    features,
    foveal,
    keypoints,
    local,
)
from active_vision.cortex.region import WAVELENGTHS, Region


def grating(wavelength, angle):
    y, x = np.mgrid[:300, :300]
    phase = 2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / wavelength
    return (128 + 100 * np.sin(phase)).astype(np.float32)


def keypoint_map_as_written(responses):
    """The equations, term by term."""
    y, x = np.mgrid[: responses.shape[1], : responses.shape[2]].astype(np.float32)

    def at(plane, offset):
        maps = np.float32(x + offset[0]), np.float32(y + offset[1])
        return cv2.remap(plane, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    total = 0
    for o, angle in enumerate(cells.ANGLES):
        c, across = responses[o], responses[(o + 4) % 8]
        n = keypoints.DISTANCE * np.array([np.cos(angle), np.sin(angle)])
        t = np.array([n[1], -n[0]])
        total += np.maximum(c - at(c, 2 * t) / 2 - at(c, -2 * t) / 2, 0)
        for sign in (1, -1):
            total -= np.maximum(at(c, sign * n) - c, 0)
            total -= np.maximum(c - 16 * at(across, sign * n / 2), 0)
    return total


@pytest.mark.parametrize("orientation", range(8))
def test_a_cell_answers_most_to_its_own_orientation_and_wavelength(orientation):
    image = grating(WAVELENGTHS[3], cells.ANGLES[orientation])
    responses = np.array([np.median(cells.complex_cells(image, w), (1, 2)) for w in WAVELENGTHS])
    assert np.unravel_index(responses.argmax(), responses.shape) == (3, orientation)


def test_cells_ignore_uniform_light():
    assert cells.complex_cells(np.full((90, 70), 200, np.uint8), 16).max() < 1e-3


def test_the_keypoint_map_follows_the_equations():
    responses = cells.complex_cells(thing(0, 300)[:200, :, 1], 16)
    expected = keypoint_map_as_written(responses)
    error = np.abs(keypoints.keypoint_map(responses) - expected)
    assert error.mean() < 0.01 * np.abs(expected).mean()


def test_a_square_has_keypoints_at_its_corners_and_none_along_its_edges():
    image = np.zeros((300, 300), np.uint8)
    image[75:225, 75:225] = 200
    points = foveal.detect(Region(image), 16)[0] * 300
    corners = np.array([[75, 75], [75, 225], [225, 75], [225, 225]])
    distances = np.linalg.norm(points[:, None] - corners, axis=2)
    assert distances.min(axis=0).max() < 12
    assert distances.min(axis=1).max() < 24


def test_keypoints_turn_with_the_image():
    image = thing(1, 300)
    points = foveal.detect(Region(image), 16)[0]
    turned = foveal.detect(Region(np.rot90(image).copy()), 16)[0]
    expected = np.column_stack([points[:, 1], 1 - points[:, 0]])
    misses = np.linalg.norm(expected[:, None] - turned, axis=2).min(axis=1) * 300
    assert np.mean(misses < 1) > 0.9


def test_sensor_noise_has_no_keypoints():
    noise = np.random.default_rng(0).normal(120, 2, (240, 320)).astype(np.uint8)
    assert not len(foveal.detect(Region(noise), 16)[0])
    assert len(extract_features(noise)) < len(extract_features(thing(0, 320))) / 5


def test_a_frame_has_features_in_every_octave_and_they_see_colour():
    image = thing(2, 640)[:480]
    seen, swapped = extract_features(image), extract_features(image[..., ::-1].copy())
    assert set(seen.wavelengths) == {8, 16, 32}
    assert (seen.points > 0).all() and (seen.points < (640, 480)).all()
    assert np.abs(seen.descriptors.mean(axis=0) - swapped.descriptors.mean(axis=0)).max() > 3


@pytest.mark.parametrize("degrees", [30, 90, 200])
def test_local_descriptors_match_across_a_roll_and_their_angles_give_it(degrees):
    image, warp = thing(3, 256), cv2.getRotationMatrix2D((127.5, 127.5), degrees, 1)
    before, after = map(features.V1.keypoints, (image, cv2.warpAffine(image, warp, (256, 256))))
    before = before[np.linalg.norm(before.points - 128, axis=1) < 90]
    nearest = after[(before.descriptors @ after.descriptors.T.astype(int)).argmax(axis=1)]
    right = np.linalg.norm(before.points @ warp[:, :2].T + warp[:, 2] - nearest.points, axis=1) < 4
    rolls = np.cos(before.angles - nearest.angles - np.radians(degrees))
    assert right.mean() > 0.4 and np.median(rolls[right]) > 0.99


@pytest.mark.parametrize(
    ("count", "x", "wavelength", "angle"),
    [(2, 0, 16, 0), (1, np.nan, 16, 0), (1, 0, 0, 0), (1, 0, 16, np.inf)],
)
def test_inconsistent_features_are_refused(count, x, wavelength, angle):
    poses = np.full((count, 2), x), np.array([wavelength]), np.array([angle])
    with pytest.raises(ValueError):
        Features(*poses, np.zeros((1, local.SIZE)), np.zeros(1, np.uint8))
