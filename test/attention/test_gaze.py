"""Gaze geometry, ego-motion, the head's limits, and the evidence of a search."""

import math

import cv2
import numpy as np
import pytest
from drawn import thing

from active_vision.attention.gaze import Gaze
from active_vision.attention.head import Head
from active_vision.attention.motion import Odometer
from active_vision.attention.viewpoint import Viewpoint, bearings, facing, pinhole
from active_vision.geometry import Box
from active_vision.results import Detection, Hypothesis

SHAPE = (480, 640)
LENS = pinhole(SHAPE, 600)
BOX = Box.around(500, 100, 80, 80)


def view(pan=0.0, tilt=0.0):
    return Viewpoint(LENS, SHAPE, facing(pan, tilt))


def peaks(*places):
    """A salience map with peaks at these pixels, each lower than the one before."""
    salient = np.zeros((48, 64), np.float32)
    for rank, (x, y) in enumerate(places):
        salient[int(y / 10), int(x / 10)] = 0.3**rank
    return salient


def test_positive_pan_is_left_and_positive_tilt_is_down():
    assert bearings(view().directions((0, 240))) == pytest.approx((math.atan(320 / 600), 0))
    assert bearings(view().directions((320, 480))) == pytest.approx((0, math.atan(240 / 600)))
    assert not view().sees(np.array([0, 0, -1.0]))


@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1)])
def test_aiming_centres_a_pixel(signs):
    head = Head(*signs)
    target = Viewpoint(LENS, SHAPE, head.rotation(np.array([0.3, 0.1]))).directions((400, 200))
    aimed = Viewpoint(LENS, SHAPE, head.rotation(head.aim(target)))
    assert aimed.pixels(target) == pytest.approx((320, 240))
    assert (np.sign(head.aim(view().directions((0, 400)))) == signs).all()


def test_steps_are_short_and_lead_into_the_limits_even_from_outside_them():
    head, random = Head(max_speed=0.5), np.random.default_rng(0)
    for position, anywhere in random.uniform(-3, 3, (200, 2, 2)):
        waypoint, seconds = head.step(position, head.limited(anywhere))
        assert np.abs(waypoint - position).max() <= 0.5 * seconds + 1e-9 and seconds < 0.2501
        outside = [np.abs(each - head.limited(each)) for each in (waypoint, position)]
        assert (outside[0] <= outside[1] + 1e-9).all()


@pytest.mark.parametrize("settings", [{"pan_sign": 0}, {"tilt_min": 0.5}, {"max_speed": math.nan}])
def test_an_impossible_head_is_refused(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        Head(**settings)


def test_the_odometer_follows_a_turn_and_knows_a_blurred_frame():
    scene, odometer = thing(1, 1000), Odometer()
    for step in range(11):
        odometer.track(scene[200:680, 6 * step :][:, :640], LENS, step / 30)
        assert not odometer.blurred
    assert bearings(odometer.rotation[:, 2]) == pytest.approx((-0.1, 0), abs=0.025)
    frame = scene[200:680, 120:760]
    odometer.track(frame, LENS, 11 / 30)
    assert odometer.blurred
    odometer.track(frame, LENS, 12 / 30)
    assert not odometer.blurred
    odometer.track(cv2.blur(frame, (40, 1)), LENS, 13 / 30)
    assert odometer.blurred


def test_inhibition_of_return_follows_the_scene():
    gaze, turned = Gaze(seed=0), view(pan=-0.3)
    first = gaze.next(view(), peaks((505, 245)), 0)
    moved = turned.pixels(view().directions(first))
    assert gaze.next(turned, peaks(moved, first), 0) == pytest.approx(first)


def test_a_hypothesis_of_the_sought_label_wins_over_salience_until_it_is_refuted():
    gaze = Gaze(label="mug", seed=0)
    gaze.weigh(view(), [Hypothesis("cup", 1, Box(0, 0, 50, 50)), Hypothesis("mug", 0.8, BOX)])
    assert gaze.next(view(), peaks((105, 305)), 0) == pytest.approx(BOX.centre)
    assert gaze.conclude(view(), []) is None
    assert gaze.next(view(), peaks((105, 305)), 0.2) == pytest.approx((105, 305))


@pytest.mark.parametrize(("frames", "target"), [(1, (105, 305)), (4, BOX.centre)])
def test_weak_evidence_adds_up_over_frames(frames, target):
    gaze = Gaze(label="mug", seed=0)
    for _ in range(frames):
        gaze.weigh(view(), [Hypothesis("mug", 0.2, BOX)])
    assert gaze.next(view(), peaks((105, 305)), 0) == pytest.approx(target)


def test_a_search_with_a_head_ends_when_the_object_is_centred():
    gaze, found = Gaze(label="mug", head=Head()), Detection("mug", 0.9, BOX)
    assert gaze.conclude(view(), [found], can_turn=False) == found
    assert gaze.conclude(view(), [found]) is None
    turned = view(*Head().aim(view().directions(BOX.centre)))
    assert gaze.next(turned, peaks((5, 5)), 0) == pytest.approx((320, 240))
    assert gaze.conclude(turned, [found._replace(box=Box.around(320, 240, 80, 80))])


def test_a_confirmed_object_is_centred_by_its_box_and_not_by_the_votes():
    gaze = Gaze(label="mug", head=Head())
    assert gaze.conclude(view(), [Detection("mug", 0.9, BOX)]) is None
    rival, beside = Box.around(40, 400, 80, 80), Box.around(475, 100, 80, 80)
    gaze.weigh(view(), [Hypothesis("mug", 0.99, rival), Hypothesis("mug", 0.6, beside)])
    assert gaze.next(view(), peaks(), 0) == pytest.approx(BOX.centre)


@pytest.mark.parametrize(("x", "followed"), [(20, True), (560, False)])
def test_a_weak_lead_is_followed_if_it_lies_towards_unseen_scene(x, followed):
    gaze, rightmost = Gaze(label="mug", head=Head(), seed=0), view(pan=-1)
    gaze.weigh(rightmost, [Hypothesis("mug", 0.15, Box.around(x, 240, 40, 40))])
    assert (gaze.next(rightmost, peaks(), 0) == pytest.approx((x, 240))) == followed


def test_a_long_search_tries_weaker_leads():
    gaze, rightmost = Gaze(label="mug", head=Head(), seed=0), view(pan=-1)
    for now in range(20):
        gaze.weigh(rightmost, [])
        gaze.next(rightmost, peaks(), now)
    gaze.weigh(rightmost, [Hypothesis("mug", 0.15, Box.around(560, 240, 40, 40))])
    assert gaze.next(rightmost, peaks(), 20) == pytest.approx((560, 240))


def test_a_search_turns_to_what_it_has_not_seen():
    head, position, pans = Head(), np.zeros(2), []
    gaze = Gaze(label="mug", head=head, seed=0)
    for now in range(10):
        gaze.weigh(view(*position), [])
        target = gaze.next(view(*position), peaks(), now)
        position = head.aim(view(*position).directions(target))
        pans.append(position[0])
    assert min(pans) < -0.6 and max(pans) > 0.6


def test_a_search_goes_first_to_where_its_object_was_though_the_base_has_turned():
    gaze, salient = Gaze(label="mug", head=Head(), seed=0), peaks((100, 400))
    gaze.expect(facing(0.9, 0)[:, 2])
    assert gaze.next(view(), salient, 0.0) == pytest.approx((0, 240))
    gaze.turn(facing(0.9, 0).T)
    assert gaze.next(view(), salient, 0.1) == pytest.approx((320, 240))
    assert gaze.next(view(), salient, 0.2) != pytest.approx((320, 240))


def test_evidence_stays_on_the_scene_as_the_base_turns():
    gaze = Gaze(label="mug", head=Head(), seed=0)
    gaze.weigh(view(), [Hypothesis("mug", 0.9, BOX)])
    gaze.turn(facing(-0.2, 0).T)
    expected = view(-0.2).pixels(view().directions(BOX.centre))
    assert gaze.next(view(), peaks((100, 400)), 0.0) == pytest.approx(expected)
