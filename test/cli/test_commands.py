"""The commands, on real photographs and a real memory file."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import skimage.data
from PIL import Image

from active_vision import Box
from active_vision.cli import main

CLASSES = {"=1+1": "coffee", "café 杯子": "chelsea", "rocket": "rocket"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, and in it `photos/`, with four views of each class."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros"))
    for label, name in CLASSES.items():
        Path("photos", label).mkdir(parents=True)
        photo = Image.fromarray(getattr(skimage.data, name)()).resize((200, 150))
        for view in range(4):
            photo.rotate(2 * view).save(f"photos/{label}/{view}.JPG")


@pytest.fixture
def succeed(capsys):
    def run(*words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def fail(capsys):
    def run(*words):
        assert main(words) == 1
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


def test_learn_classify_list_and_forget_share_the_default_memory(succeed, capsys):
    assert succeed("list") == []
    assert not Path("ros").exists()
    assert succeed("learn", "~/photos") == [{"label": c, "added": 4, "views": 4} for c in CLASSES]
    answers = succeed("classify", "photos")
    assert [answer["label"] for answer in answers] == [c for c in CLASSES for _ in range(4)]
    assert succeed("forget", "=1+1", "rocket")[1] == {"label": "rocket", "views": 4}
    assert main(["list"]) == 0
    assert capsys.readouterr().out.split() == ["label", "views", "café", "杯子", "4"]
    assert list(Path("ros").rglob("*.db"))


def test_a_box_a_label_and_limits_reach_the_recogniser(succeed):
    picture = ["photos/rocket/0.JPG", "--memory", "m.db", "--box", "20", "10", "120", "100"]
    succeed("learn", *picture, "--label", "part")
    succeed("learn", "photos", "--memory", "m.db")
    (answer,) = succeed("classify", *picture, "--max-stages", "1", "--label", "part")
    assert answer["box"] == {"x": 20, "y": 10, "width": 120, "height": 100}
    assert [candidate["label"] for candidate in answer["ranking"]] == ["part"]
    assert len(answer["stages"]) == 1


@pytest.mark.parametrize("spoil", [Path.touch, Image.new("L", (64, 64)).save])
def test_one_unusable_picture_is_named_and_nothing_is_learned(succeed, fail, spoil):
    spoil(Path("photos/rocket/2b.png"))
    assert "2b.png" in fail("learn", "photos")
    assert succeed("list") == []


def test_classify_names_an_unreadable_picture_and_answers_for_the_rest(succeed, capsys):
    succeed("learn", "photos")
    Path("photos/rocket/bad.png").touch()
    assert main(["classify", "photos/rocket"]) == 1
    printed = capsys.readouterr()
    assert printed.out.count(".JPG  rocket") == 4
    assert "bad.png" in printed.err


def test_a_mistyped_label_forgets_nothing(succeed, fail):
    succeed("learn", "photos")
    assert "rockt" in fail("forget", "=1+1", "rockt")
    assert len(succeed("list")) == 3


def test_evaluate_takes_a_folder_a_split_or_a_memory(succeed):
    scored = succeed("evaluate", "photos", "--views", "1")
    assert (scored["accuracy"], scored["taught"], scored["tested"]) == (1, 3, 9)
    rows = ["role label path", "train a rocket/0.JPG", "train b =1+1/0.JPG"]
    rows += ["test a rocket/1.JPG", "test b rocket/2.JPG"]
    Path("photos/split.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    assert succeed("evaluate", "photos/split.tsv")["by_class"] == {"a": 1, "b": 0}
    assert not Path("ros").exists()
    succeed("learn", "photos/split.tsv", "--memory", "m.db")
    assert succeed("evaluate", "photos/split.tsv", "--memory", "m.db")["taught"] == 2


def test_evaluate_scores_finding_on_a_boxed_split_and_draws_its_mistakes(succeed):
    room = Image.fromarray(skimage.data.brick()).convert("RGB")
    room.save("photos/empty.png")
    room.paste(Image.open("photos/rocket/1.JPG"), (250, 300))
    room.paste(Image.open("photos/=1+1/1.JPG"), (20, 30))
    room.save("photos/room.png")
    rows = ["role,label,path,x,y,width,height", "train,a,rocket/0.JPG", "train,b,=1+1/0.JPG"]
    rows += ["test,a,room.png,250,300,200,150", "test,b,room.png,20,300,200,150", "test,,empty.png"]
    Path("photos/split.csv").write_text("\n".join(rows))
    scored = succeed("evaluate", "photos/split.csv")
    found = scored["finding"]
    assert (found["recall"], found["precision"]) == (0.5, 0.5)
    assert [each["label"] for each in found["misses"] + found["false_alarms"]] == ["b", "b"]
    assert Image.open(scored["mistakes"]).width > 1000
    assert (
        succeed("evaluate", "photos/split.csv", "--min-confidence", "1")["finding"]["recall"] == 0
    )


@pytest.mark.filterwarnings("error::UserWarning")
def test_evaluate_draws_charts_of_any_labels_and_replaces_its_own(succeed):
    Path("photos/rocket").rename("photos/$\\frac{$")
    for profile in ("default", "paper"):
        scored = succeed("evaluate", "photos", "--profile", profile)
        assert scored["by_stage"][-1]["accuracy"] == scored["accuracy"] == 1
        for chart in ("curve", "confusion"):
            with Image.open(scored[chart]) as picture:
                assert picture.convert("L").getextrema() == (0, 255)
    assert [point["stages"] for point in scored["by_stage"]] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("make", [Path.touch, Image.new("L", (64, 64)).save])
def test_evaluate_overwrites_nobody_elses_file(fail, make):
    mine = Path("active-vision-confusion.png")
    make(mine)
    before = mine.read_bytes()
    assert mine.name in fail("evaluate", "photos")
    assert mine.read_bytes() == before
    assert not Path("active-vision-accuracy.png").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("learn mug photos/rocket/0.JPG", "--label"),
        ("learn photos/rocket/0.JPG", "--label"),
        ("learn photos/rocket", "sub-folders"),
        ("learn photos --profile fast", "fast"),
        ("learn photos --box 900 0 50 50", "outside"),
        ("classify photos", "nothing has been taught"),
        ("list --memory typo.db", "typo.db"),
        ("list --memory photos/rocket/0.JPG", "0.JPG"),
        ("evaluate photos --views 4", "too few"),
        ("evaluate missing.tsv", "missing.tsv"),
        ("evaluate photos --curve nowhere/a.png", "no folder nowhere"),
        ("evaluate photos --curve a.pdf", ".png"),
        ("evaluate photos --curve a.png --confusion photos/../a.png", "a file of its own"),
    ],
)
def test_a_mistake_fails_in_one_line(fail, command, cause):
    assert cause in fail(*command.split())


@pytest.mark.parametrize("budget", ["-1", "0", "nan", "soon"])
def test_a_bad_budget_is_refused(capsys, budget):
    with pytest.raises(SystemExit, match="2"):
        main(["classify", "photos", "--time-budget", budget])
    (line,) = capsys.readouterr().err.splitlines()
    assert "--time-budget" in line


def test_help_does_not_load_the_library():
    command = [sys.executable, "-X", "importtime", "-m", "active_vision.cli", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "evaluate" in run.stdout
    assert "numpy" not in run.stderr


def test_find_boxes_each_object_and_draws_it(succeed, fail):
    scene = Image.new("RGB", (640, 480), "grey")
    for corner in ((30, 40), (400, 290)):
        scene.paste(Image.open("photos/rocket/0.JPG"), corner)
    scene.save("scene.png")
    assert "nothing has been taught" in fail("find", "scene.png")
    succeed("learn", "photos")
    report = succeed("find", "scene.png")
    hits = sorted(report["detections"], key=lambda hit: hit["box"]["x"])
    assert report["complete"] and [hit["label"] for hit in hits] == ["rocket", "rocket"]
    assert [hit["box"]["x"] for hit in hits] == pytest.approx([30, 400], abs=30)
    assert Image.open(report["picture"]).tobytes() != scene.tobytes()
    assert succeed("find", "scene.png", "--label", "=1+1")["detections"] == []
    assert "did you mean 'rocket'" in fail("find", "scene.png", "--label", "rockt")
    assert "picture itself" in fail("find", "scene.png", "--output", "./scene.png")
    assert "cannot write" in fail("find", "scene.png", "--output", "found.xyz")


def test_a_backup_and_a_repaired_memory_hold_every_class(succeed, fail):
    assert "there is no memory" in fail("backup", "copy.db")
    succeed("learn", "photos")
    classes = succeed("list")
    assert succeed("backup", "copy.db") == {"backup": "copy.db", "views": 12, "lost": []}
    assert "copy.db exists" in fail("backup", "copy.db")
    assert "no folder" in fail("backup", "nowhere/copy.db")
    assert succeed("repair", "--memory", "copy.db")["views"] == 12
    assert succeed("list", "--memory", "copy.db") == classes


def test_too_many_classes_are_refused_before_a_picture_is_read(fail):
    rows = "".join(f"train,class {k},missing.png\n" for k in range(5001))
    Path("split.csv").write_text(f"role,label,path\n{rows}")
    assert "5001 classes" in fail("learn", "split.csv")


def test_boxes_are_in_the_file_s_pixels_though_a_large_photograph_is_reduced(succeed):
    photograph = Image.new("RGB", (6000, 4000), "grey")
    photograph.paste(Image.open("photos/rocket/0.JPG").resize((2000, 1500)), (3600, 2000))
    photograph.save("large.jpg")
    box = ["--box", "3600", "2000", "2000", "1500"]
    succeed("learn", "large.jpg", "--label", "rocket", *box)
    assert succeed("classify", "photos/rocket/0.JPG")[0]["ranking"][0]["label"] == "rocket"
    assert succeed("classify", "large.jpg", *box)[0]["box"]["x"] == 3600
    (hit,) = succeed("find", "large.jpg", "--output", "found.jpg")["detections"]
    assert Box(**hit["box"]).overlap(Box(3600, 2000, 2000, 1500)) > 0.5
