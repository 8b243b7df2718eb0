"""Tracks, memory and events, in a simulated room."""

import cv2
import numpy as np
import pytest
import skimage.data

from active_vision import Box, Detection, Recognizer
from active_vision.simulation.scene import LENS, Pose, depth_of, render, staged, wall
from active_vision.world import DepthImage, Happening, World, memory

LEFT, RIGHT = (Pose(position=(x, 0, 1.6)) for x in (-0.45, 0.45))


@pytest.fixture(scope="module")
def eye():
    with Recognizer() as eye:
        eye.learn_all((name, *render(name, Pose())) for name in ("cat", "coffee"))
        yield eye


class Room:
    """Shows a world five frames a second."""

    def __init__(self, eye):
        self.world, self.time = World(eye), 0.0

    def see(self, image, frames=3, depth=None):
        events = []
        for _ in range(frames):
            self.time += 0.2
            events += self.world.see(image, self.time, depth)
        return events

    def hold(self, *held, frames=3, camera_x=None, metres=None):
        """The kinds and ids of the events. With `camera_x` there is depth, and a fixed frame."""
        depth, pose = None, np.eye(4)
        if camera_x is not None:
            pose[0, 3] = camera_x
            measured = depth_of(each for _, each in held) if metres is None else metres
            depth = DepthImage(measured, LENS, pose)
        return [(kind.name, each.id) for kind, each in self.see(staged(held), frames, depth)]

    def weigh(self, *confidences):
        image, box = render("cat", LEFT)
        for confidence in confidences:
            self.time += 0.1
            list(self.world.follow(image, self.time))
            found = [Detection("cat", confidence, box)] if confidence else []
            list(self.world.weigh(self.world.snapshot(), found))
        return self.world.objects


@pytest.fixture
def room(eye):
    return Room(eye)


def test_a_one_frame_alarm_never_appears_and_a_doubtful_object_does(room):
    assert not room.weigh(0.99, 0, 0, 0, 0.99, 0, 0) and not room.weigh(*[0.2] * 20)
    (cat,) = room.weigh(*[0.45] * 6)
    assert cat.confidence > 0.55 and room.weigh(0, 0.45, 0, 0, 0.45)[0].visible


def test_two_copies_keep_their_own_ids_as_they_move_and_after_both_were_hidden(room):
    def sides():
        return [each.id for each in sorted(room.world.objects, key=lambda each: each.box.x)]

    room.hold(("cat", LEFT), ("cat", RIGHT))
    before = sides()
    for y in np.linspace(0, 0.3, 8):
        poses = Pose(position=(-0.45, y, 1.6)), Pose(position=(0.45, -y, 1.6))
        room.hold(*(("cat", pose) for pose in poses), frames=1)
    assert sorted(room.hold(frames=8)) == [("LEFT", 1), ("LEFT", 2)]
    room.hold(("cat", RIGHT), ("cat", LEFT))
    assert sides() == before and sorted(before) == [1, 2]


def test_an_object_appears_moves_leaves_and_is_gone_before_a_still_camera(room):
    assert room.hold() == [] and room.hold(("cat", LEFT), frames=8) == [("APPEARED", 1)]
    steps = [("cat", Pose(position=(x, 0, 1.6))) for x in (-0.37, -0.29, -0.21, -0.13)]
    assert [event for step in steps for event in room.hold(step, frames=1)] == [("MOVED", 1)]
    assert not room.world.is_gone("cat")
    assert room.hold(frames=15) == [("LEFT", 1), ("GONE", 1)] and room.world.is_gone("cat")


def test_a_place_is_remembered_until_it_is_seen_empty(room):
    room.hold(("cat", LEFT), camera_x=1.0)
    assert room.hold(frames=12, camera_x=9.0) == [("LEFT", 1)]
    assert room.hold(frames=5, camera_x=1.0, metres=np.full((480, 640), 0.5)) == []
    (cat,) = room.world.objects
    assert cat.place.position == pytest.approx((0.55, 0, 1.6), abs=0.03) and not cat.visible
    assert cat.place.size[:2] == pytest.approx((0.43, 0.43), abs=0.04)
    assert not room.world.is_gone("cat") and room.hold(camera_x=1.0) == [("GONE", 1)]
    assert room.hold(("cat", RIGHT), camera_x=1.0) == [("APPEARED", 1), ("MOVED", 1)]


def test_the_cameras_own_movement_moves_nothing_and_a_far_copy_is_another_object(room):
    room.hold(("cat", LEFT), camera_x=0.0)
    for x in (0.1, 0.2, 0.3, 0.4):
        assert not room.hold(("cat", Pose(position=(x - 0.45, 0, 1.6))), frames=1, camera_x=-x)
    room.hold(frames=12, camera_x=5.0)
    assert room.hold(("cat", LEFT), camera_x=5.0) == [("APPEARED", 2)]


def test_the_memory_is_bounded_and_can_be_cleared(room, monkeypatch):
    monkeypatch.setattr(memory, "MOST_OBJECTS", 1)
    room.hold(("cat", LEFT))
    room.hold(frames=7)
    room.hold(("coffee", RIGHT))
    assert [each.label for each in room.world.objects] == ["coffee"]
    room.world.clear()
    assert not room.world.objects


@pytest.mark.parametrize("backdrop", [wall(), cv2.resize(skimage.data.rocket(), (640, 480))])
def test_an_untaught_thing_is_reported_once_when_it_comes_and_not_when_it_goes(room, backdrop):
    image, box = render("astronaut", RIGHT, backdrop)
    room.see(backdrop)
    ((kind, new),) = room.see(image, 12)
    assert kind is Happening.UNKNOWN and new.box.overlap(box) > 0.7
    assert not room.see(backdrop, 8)


@pytest.mark.parametrize(
    "light",
    [
        lambda x, y: 0.5,
        lambda x, y: np.array([0.7, 1, 1.25]),
        lambda x, y: 0.4 + x / 640,
        lambda x, y: (
            1 + 0.9 * np.exp(-((x - 400) ** 2 + (y - 200) ** 2) / 9000) * np.array([0.5, 0.9, 1])
        ),
    ],
)
@pytest.mark.parametrize("scene", [wall(), staged([("astronaut", RIGHT)])])
def test_a_change_of_light_raises_no_event(room, scene, light):
    y, x = np.mgrid[:480, :640][..., None]
    room.see(scene // 2, 1)
    assert not room.see(np.uint8((scene // 2 * light(x, y)).clip(0, 255)), 7)


def test_a_nudged_camera_raises_no_event(room):
    scene = staged([("astronaut", RIGHT)])
    room.see(scene, 1)
    assert not room.see(np.roll(scene, 14, axis=1), 8)


def ring(on_ring):
    image, box = wall().copy(), Box(220, 140, 200, 200)
    cv2.circle(image, (320, 240), 90, (30, 30, 200), 20)
    metres = cv2.circle(np.full((480, 640), 2.0, np.float32), (320, 240), 90, on_ring, 20)
    return DepthImage(metres, LENS).place(image, box)


def test_a_ring_gets_its_own_depth_or_none_and_never_the_walls():
    assert ring(0.8).position == pytest.approx((0, 0, 0.8), abs=0.01)
    assert ring(0.0) is None and ring(65.535) is None and ring(np.nan) is None


def test_positions_on_a_shelf_with_half_its_depth_missing_are_right_or_absent(data):
    pytest.importorskip("onnx")  # which the benchmarks' peers import
    from benchmarks.bench import Bench  # it reads the image sets
    from benchmarks.sections.tracks import placed

    row = placed(Bench(data))
    assert row["With a position, %"] > 75 and row["Worst, mm"] < 50
