"""Folders, split files, and the score."""

from pathlib import Path

import pytest

from active_vision.datasets.evaluation import Answer, accuracy
from active_vision.datasets.folders import divided, read_folder
from active_vision.datasets.samples import Sample
from active_vision.datasets.splits import read_split
from active_vision.geometry import Box
from active_vision.results import Candidate, Result, Status

SPLIT = "role\tlabel\tpath\ntrain\tcafé\ta/1.png\ntest\t42\tb/2.png\n"


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_is_read_without_its_litter_and_strays_are_named(tmp_path, caplog):
    pictures = ["mug/2.JPG", "mug/10.jpg", "mug/more/1.webp"]
    litter = [".DS_Store", "mug/Thumbs.db", "mug/._2.JPG", "__MACOSX/mug/2.JPG"]
    touch(tmp_path, *pictures, *litter, "mug/a.txt", "loose.png")
    (tmp_path / "mug/more/loop").symlink_to(tmp_path / "mug")
    assert read_folder(tmp_path) == [Sample("mug", tmp_path / name) for name in pictures]
    assert len(caplog.messages) == 2
    assert "a.txt" in caplog.text and "loose.png" in caplog.text


def test_unicode_forms_of_a_folder_name_are_one_class(tmp_path):
    touch(tmp_path, "caf\u00e9/1.png", "cafe\u0301/2.png")
    assert [sample.label for sample in read_folder(tmp_path)] == ["café", "café"]


def test_a_class_is_divided_evenly_and_always_keeps_a_test_picture():
    samples = [Sample("mug", Path(str(number))) for number in range(9)]
    train, test = divided(samples, 3)
    assert train == samples[::3]
    assert sorted(train + test) == samples
    with pytest.raises(ValueError, match="'mug' has too few"):
        divided(samples, 9)


@pytest.mark.parametrize(
    "text",
    [
        SPLIT,
        "\ufeff" + SPLIT.replace("\n", "\r\n"),
        "My split\n\n" + SPLIT.replace("\t", " ; ") + ";;\n",
        SPLIT.replace("\t", ",").replace("role", '"Role"').replace("café", '"cafe\u0301"'),
        SPLIT.replace("/", "\\").replace("train", "TRAIN"),
    ],
)
def test_a_split_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "split.tsv").write_bytes(text.encode())
    assert read_split(tmp_path / "split.tsv") == (
        [Sample("café", tmp_path / "a/1.png")],
        [Sample("42", tmp_path / "b/2.png")],
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "needs a header"),
        (SPLIT.encode("utf-16"), "UTF-8"),
        (SPLIT.replace("test", "val").encode(), "line 3: the role"),
        (SPLIT.replace("café", "").encode(), "line 2: .*label"),
        (SPLIT.replace("\tb/2.png", "").encode(), "line 3: the path"),
        (SPLIT.replace("42", "4\t2").encode(), "line 3: .*more cells"),
        (b"role,label,path,x,y,width,height\ntrain,a,b,1,2,3,\n", "line 2: x, y"),
        (b"role,label,path,x,y,width,height\ntrain,a,b,1,2,3,1.200\n", "whole numbers"),
    ],
)
def test_a_bad_split_is_refused_with_its_cause(tmp_path, content, complaint):
    (tmp_path / "split.tsv").write_bytes(content)
    with pytest.raises(ValueError, match=complaint):
        read_split(tmp_path / "split.tsv")


def test_a_split_may_have_boxes_and_empty_scenes(data):
    train, test = read_split(data / "scenes.tsv")
    assert len(train) == 160 and all(sample.box.area and sample.path.exists() for sample in train)
    assert sum(bool(sample.label) for sample in test) == 150


def test_every_class_counts_the_same():
    def answer(label, *guesses):
        ranking = tuple(Candidate(guess, 1) for guess in guesses)
        return Answer(Sample(label, Path()), Result(Status.UNKNOWN, Box(0, 0, 8, 8), 0, ranking))

    assert accuracy([*[answer("a", "a")] * 8, answer("b", "a", "b"), answer("b")]) == 0.5
