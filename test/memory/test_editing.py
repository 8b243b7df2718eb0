"""Undoing, renaming, deleting a view, and a full class."""

import pytest
from drawn import thing, turned

from active_vision import Recognizer
from active_vision.memory.history import MOST_CHANGES
from active_vision.memory.redundancy import MOST_VIEWS


@pytest.fixture
def eye(tmp_path):
    with Recognizer(tmp_path / "memory.db") as eye:
        eye.learn_all([("mug", thing(0), None), ("mug", thing(1), None), ("cup", thing(2), None)])
        yield eye


def contents(eye):
    return {label: eye.views(label) for label in eye.labels}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda eye: eye.learn("pen", thing(3)), "teaching 'pen'"),
        (lambda eye: eye.learn("mug", thing(3)), "teaching 'mug'"),
        (lambda eye: eye.forget("mug"), "forgetting 'mug'"),
        (lambda eye: eye.forget_view(min(eye.views("mug"))), "deleting a view of 'mug'"),
        (lambda eye: eye.rename("mug", "jug"), "renaming 'mug' to 'jug'"),
        (lambda eye: eye.rename("mug", "cup", merge=True), "merging 'mug' into 'cup'"),
    ],
)
def test_undo_takes_back_the_last_change_and_says_which(eye, change, said):
    before, answer = contents(eye), eye.classify(turned(thing(0))).ranking
    change(eye)
    assert contents(eye) != before
    with pytest.raises(ValueError, match="never taught"):
        eye.forget("what fails is no change")
    assert eye.undo() == f"took back {said}"
    assert (contents(eye), eye.classify(turned(thing(0))).ranking) == (before, answer)
    assert eye.undo() == "took back teaching 2 classes" and not eye.labels
    with pytest.raises(ValueError, match="nothing to undo"):
        eye.undo()


def test_every_change_in_the_history_is_taken_back_in_turn(eye):
    view, states = eye.prepare("pen", thing(3)), []
    changes = [
        lambda: eye.learn_prepared([view, view]),
        lambda: eye.rename("pen", "quill"),
        lambda: eye.forget_view(min(eye.views("quill"))),
        lambda: eye.forget("quill"),
    ]
    for change in changes * 14:
        states.append(contents(eye))
        change()
    assert len(eye.history) == MOST_CHANGES >= 20
    for _ in range(MOST_CHANGES):
        eye.undo()
        assert contents(eye) == states.pop()


def test_an_earlier_change_is_taken_back_by_its_number(eye):
    eye.forget("mug")
    eye.forget("cup")
    (_, last), (number, earlier), _ = eye.history.items()
    assert (last, earlier) == ("forgetting 'cup'", "forgetting 'mug'")
    assert eye.undo(number) == "took back forgetting 'mug'" and eye.view_counts == {"mug": 2}
    with pytest.raises(ValueError, match=f"change {number} is not"):
        eye.undo(number)


def forget_a_view(eye):
    eye.forget_view(min(eye.views("mug")))


def fill(eye):
    eye.learn_prepared([eye.prepare("mug", thing(9))] * (MOST_VIEWS - 1))


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        (lambda a: a.forget("mug"), lambda b: b.learn("mug", thing(9)), "another 'mug'"),
        (lambda a: a.forget("mug"), lambda b: b.rename("cup", "mug"), "another 'mug'"),
        (forget_a_view, lambda b: b.forget("mug"), "'mug' has been forgotten"),
        (forget_a_view, fill, "more than 64 views"),
        (lambda a: a.learn("mug", thing(9)), lambda b: b.rename("mug", "pot"), "renamed"),
        (lambda a: a.rename("mug", "jug"), lambda b: b.rename("jug", "pot"), "renamed"),
        (lambda a: a.rename("mug", "jug"), lambda b: b.learn("mug", thing(9)), "another 'mug'"),
        (lambda a: a.rename("mug", "jug"), lambda b: b.learn("jug", thing(9)), "gained views"),
    ],
)
def test_undo_refuses_to_damage_what_others_did_since(eye, tmp_path, ours, theirs, cause):
    before = contents(eye)
    ours(eye)
    with Recognizer(tmp_path / "memory.db") as other:
        theirs(other)
        between = contents(other)
        with pytest.raises(ValueError, match=f"cannot take back .*{cause}"):
            eye.undo()
        assert contents(eye) == between
        other.undo()
    eye.undo()
    assert contents(eye) == before


def test_undo_leaves_what_others_taught(eye, tmp_path):
    eye.learn("pen", thing(3))
    with Recognizer(tmp_path / "memory.db") as other:
        other.learn("pen", thing(4))
    eye.undo()
    assert eye.view_counts["pen"] == 1 and eye.classify(thing(4)).label == "pen"


def test_a_renamed_class_answers_to_its_new_name_and_swallows_no_other(eye):
    eye.rename("mug", "jug")
    assert eye.classify(thing(0)).label == "jug"
    with pytest.raises(ValueError, match="already"):
        eye.rename("jug", "cup")


def test_classes_merge_when_asked_to_even_past_the_limit(eye):
    eye.learn_prepared([eye.prepare("mug", thing(9))] * (MOST_VIEWS - 2))
    before = contents(eye)
    with pytest.raises(ValueError, match="set merge"):
        eye.rename("mug", "cup")
    assert eye.rename("mug", "cup", merge=True) == 1 and eye.view_counts == {"cup": MOST_VIEWS}
    assert before["cup"].items() < eye.views("cup").items()
    eye.undo()
    assert contents(eye) == before


def test_a_new_label_that_differs_only_in_case_is_pointed_out(eye):
    lessons = [eye.learn(label, thing(3)) for label in ("Mug", "Mug", "pen")]
    assert [lesson.case_variant for lesson in lessons] == ["mug", None, None]


def test_a_deleted_view_is_no_longer_recognised(eye):
    eye.forget_view(min(eye.views("mug")))
    assert [eye.classify(thing(seed)).label for seed in (0, 1)] == [None, "mug"]
    with pytest.raises(ValueError, match="no view"):
        eye.forget_view(999)


def test_in_a_full_class_the_most_redundant_view_gives_way(eye):
    eye.learn_all(("full", thing(100 + seed), None) for seed in range(MOST_VIEWS))
    before = eye.views("full")
    lesson = eye.learn("full", turned(thing(107), 1, 1))
    assert (lesson.views, lesson.dropped) == (MOST_VIEWS, 1)
    assert before.keys() - eye.views("full").keys() == {list(before)[7]}
    eye.undo()
    assert eye.views("full") == before
