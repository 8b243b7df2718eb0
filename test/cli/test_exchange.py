"""Moving classes between memories."""

import json

import pytest
from drawn import thing

from active_vision import Recognizer
from active_vision.cli import main

LABELS = ["../x", "..", "=1+1", "A", "a", "杯子"]


@pytest.fixture(autouse=True)
def exported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Recognizer("one.db") as eye:
        eye.learn_all((label, thing(k), (9, 9, 90, 99)) for k, label in enumerate(LABELS[1:]))
        eye.learn(LABELS[0], thing(9), mask=thing(10)[..., 0])
    assert main(["export", "out", "--memory", "one.db"]) == 0


def test_classes_merge_unchanged_and_only_once(tmp_path):
    assert len(list(tmp_path.glob("out/*/*.jpg"))) == len(LABELS)
    Recognizer("two.db").learn("a", thing(30))
    for _ in range(2):
        assert main(["import", "out", "--memory", "two.db"]) == 0
    one, two = Recognizer("one.db"), Recognizer("two.db")
    assert two.view_counts == one.view_counts | {"a": 2}
    assert all(set(one.views(name).values()) <= set(two.views(name).values()) for name in LABELS)


def test_an_export_overwrites_nothing(capsys):
    assert main(["export", "out", "--memory", "one.db"]) == 1
    assert "in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"path": "../one.db"}, "outside"),
        ({"path": "no.jpg"}, "no.jpg"),
        ({"box": 3}, "four"),
        ({"mask": "../one.db"}, "outside"),
        ({"mask": "no.png"}, "no.png"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(tmp_path, capsys, change, cause):
    listing = tmp_path / "out" / "views.json"
    rows = json.loads(listing.read_bytes())
    listing.write_text(json.dumps([*rows, rows[0] | change]))
    assert main(["import", "out", "--memory", "two.db"]) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "two.db").exists()
