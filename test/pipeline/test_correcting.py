"""Saying what an object really is, or that it is nothing that was taught."""

import json

import cv2
import numpy as np
import pytest
from drawn import thing, turned

from active_vision import Box, Recognizer, Status
from active_vision.cli import main

HERE, THERE, ASIDE = Box(120, 80, 140, 140), Box(230, 150, 120, 120), Box(30, 30, 130, 130)
MUG, PEN = thing(0, 256), thing(1, 256)
TWIN = MUG.copy()  # of the mug, but for a patch
TWIN[130:215, 60:190] = thing(2, 130)[:85]


def scene(room, *objects):
    """Round objects, each (picture, box), in a numbered room."""
    image = cv2.GaussianBlur(cv2.resize(thing(70 + room, 256), (400, 300)), (0, 0), 2)
    for picture, box in objects:
        disc = cv2.circle(np.zeros(box[2:], np.uint8), (box[2] // 2,) * 2, box[2] // 2, 1, -1) > 0
        image[box.slices][disc] = cv2.resize(picture, box[2:], interpolation=cv2.INTER_AREA)[disc]
    return image


@pytest.fixture
def eye(tmp_path):
    with Recognizer(tmp_path / "memory.db") as eye:
        eye.learn("mug", scene(0, (MUG, HERE)), HERE)
        eye.learn("pen", scene(0, (PEN, HERE)), HERE)
        yield eye


def contents(eye):
    return {label: eye.views(label) for label in eye.labels}, eye.negative_views


def test_a_view_is_taken_from_the_class_it_was_wrongly_taught_to_in_one_undo_step(eye):
    eye.learn("pen", scene(0, (thing(3, 256), HERE)), HERE)
    before, later = contents(eye), scene(1, (turned(thing(3, 256)), THERE))
    done = eye.correct(later, THERE, "cup")
    assert (done.mistaken_for, done.removed) == ("pen", {"pen": 1})
    assert eye.view_counts == {"cup": 1, "mug": 1, "pen": 1}
    assert eye.classify(scene(0, (thing(3, 256), HERE)), box=HERE).label == "cup"
    assert eye.undo() == "took back correcting a view to 'cup'" and contents(eye) == before


def test_a_look_alike_keeps_its_own_views(eye):
    done = eye.correct(scene(0, (TWIN, HERE)), HERE, "blue mug")
    assert (done.mistaken_for, done.removed) == ("mug", {})
    assert eye.view_counts == {"blue mug": 1, "mug": 1, "pen": 1}


def test_a_false_alarm_goes_from_other_frames_and_the_real_object_stays(eye):
    later = scene(1, (turned(TWIN, 10), THERE), (turned(MUG), ASIDE))
    assert [hit.label for hit in eye.find(later)] == ["mug", "mug"]
    assert eye.classify(later, box=THERE).label == "mug"
    done = eye.correct(scene(2, (TWIN, HERE)), HERE)
    assert (done.label, done.mistaken_for, done.removed) == (None, "mug", {})

    found = eye.find(later)
    assert [(hit.label, hit.box.overlap(ASIDE) > 0.7) for hit in found] == [("mug", True)]
    false, real = (eye.classify(later, box=box) for box in (THERE, ASIDE))
    assert (false.status, real.label) == (Status.UNKNOWN, "mug")
    assert not any(each.label for each in eye.refine(later, box=THERE))
    assert eye.classify(later, anywhere=True).box.overlap(ASIDE) > 0.7
    named = [*false.ranking, *found.hypotheses]
    assert {each.label for each in named} == {*eye.labels} == {*eye.view_counts} == {"mug", "pen"}

    assert eye.undo() == "took back rejecting a view" and len(eye.find(later)) == 2


def test_the_last_word_on_a_view_counts(eye):
    picture = scene(0, (PEN, HERE))
    assert eye.correct(picture, HERE).removed == {"pen": 1} and eye.labels == ["mug"]
    rejected = contents(eye)
    eye.learn("pen", picture, HERE)
    assert not eye.negative_views and eye.classify(picture, box=HERE).label == "pen"
    eye.undo()
    assert contents(eye) == rejected
    eye.forget("mug")
    assert eye.classify(picture).status is Status.UNKNOWN and not eye.find(picture)
    eye.forget_view(min(eye.negative_views))
    assert contents(eye) == ({}, {})


def test_negative_views_are_exported_and_imported_once(eye, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    eye.correct(scene(2, (TWIN, HERE)), HERE)
    assert main(["export", "out", "--memory", "memory.db"]) == 0
    for _ in range(2):
        assert main(["import", "out", "--memory", "two.db"]) == 0
    assert main(["list", "--memory", "two.db"]) == 0
    assert capsys.readouterr().out.count("negative views: 1") == 3
    rows = json.loads((tmp_path / "out" / "views.json").read_bytes())
    assert [row["label"] for row in rows] == ["mug", "pen", None]
    assert contents(Recognizer("two.db")) == contents(eye)


def test_a_bad_correction_changes_nothing(eye):
    before, picture = contents(eye), scene(0, (MUG, HERE))
    for arguments, cause in [
        ((picture, HERE, ""), "label is empty"),
        ((picture, (900, 0, 50, 50)), "outside"),
        ((picture * 0, HERE), "featureless"),
    ]:
        with pytest.raises(ValueError, match=cause):
            eye.correct(*arguments)
    assert contents(eye) == before
    with pytest.raises(ValueError, match="use 'default'"):
        Recognizer(profile="paper").correct(picture, HERE)
