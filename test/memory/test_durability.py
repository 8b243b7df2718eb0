"""The file, whatever happens to it."""

import dataclasses
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from drawn import thing, turned

from active_vision import Recognizer
from active_vision.cli.copying import backup, repair
from active_vision.profiles import PROFILES, Profile
from active_vision.progress import under_way

HERE = Path(__file__).parent


@pytest.fixture
def path(tmp_path):
    with Recognizer(tmp_path / "memory.db") as eye:
        eye.learn_all((label, thing(seed), None) for seed, label in enumerate(["mug", "cup"]))
    return tmp_path / "memory.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_kills_lose_nothing_that_was_acknowledged():
    subprocess.run([sys.executable, HERE / "crashing.py", "15"], check=True)


def test_a_full_disk_fails_the_call_and_changes_nothing(path):
    with Recognizer(path) as eye:
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, limits[1]))
        try:
            with pytest.raises(OSError, match=r"memory\.db"):
                eye.learn("pen", thing(2))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            signal.signal(signal.SIGXFSZ, handler)
        assert eye.labels == Recognizer(path).labels == ["cup", "mug"]
        assert eye.learn("pen", thing(2)).views == 1


def make_read_only(path, monkeypatch):
    path.chmod(0o400)
    if os.geteuid() == 0:  # whom permissions do not stop
        connect = sqlite3.connect
        monkeypatch.setattr(
            sqlite3, "connect", lambda name, **kw: connect(f"file:{name}?mode=ro", uri=True, **kw)
        )


def test_a_read_only_file_answers_but_refuses_changes(path, monkeypatch):
    make_read_only(path, monkeypatch)
    for profile in ("default", "paper"):
        with Recognizer(path, profile) as eye:
            for change in (lambda: eye.learn("pen", thing(2)), lambda: eye.forget("mug")):
                with pytest.raises(OSError, match="readonly"):
                    change()
            assert eye.labels == ["cup", "mug"] and eye.classify(thing(0)).label == "mug"


def flip_a_byte_of(path, table, column):
    data, ((blob,), *_) = bytearray(path.read_bytes()), sql(path, f"SELECT {column} FROM {table}")
    data[data.index(blob[1000:1020])] ^= 1
    path.write_bytes(data)


HARMS = {
    "text": lambda path: path.write_text("shopping list\n" * 100),
    "one byte": lambda path: path.write_text("x"),
    "foreign": lambda path: sql(path, "PRAGMA application_id = 0"),
    "newer": lambda path: sql(path, "PRAGMA user_version = 3"),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_foreign_or_newer_file_is_refused_by_name_and_left_alone(path, harm):
    HARMS[harm](path)
    before = path.read_bytes()
    with pytest.raises(OSError, match=r"memory\.db"):
        Recognizer(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("harm", ["crc = crc + 1", "dtype = 'junk'", "columns = 99991"])
def test_a_bad_cache_row_is_derived_again(path, harm):
    sound = sorted(sql(path, "SELECT * FROM descriptions"))
    sql(path, f"UPDATE descriptions SET {harm} WHERE rowid = 1")
    with Recognizer(path) as eye:
        assert eye.classify(thing(0)).label == "mug" and not eye.damaged_views
    assert sorted(sql(path, "SELECT * FROM descriptions")) == sound


def test_a_bad_picture_costs_that_view_and_is_reported(path, caplog):
    Recognizer(path).learn("mug", thing(5))
    flip_a_byte_of(path, "views", "picture")
    with Recognizer(path) as eye:
        assert eye.view_counts == {"cup": 1, "mug": 1} and eye.damaged_views == {"mug": [1]}
        assert eye.learn("mug", thing(6)).views == len(eye.views("mug")) == 2
        assert caplog.text.count("1 of 'mug'") == 1
        assert repair(path)[1:] == (3, [1])
        assert eye.classify(thing(5)).label == "mug" and not eye.damaged_views


def blank_the_root_of(path, name):
    ((page,),) = sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    ((size,),) = sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


@pytest.mark.parametrize("part", ["descriptions", "views_by_label", "sqlite_sequence", "the end"])
def test_repair_keeps_the_views_of_a_file_whose_structure_is_damaged(path, part):
    if part == "the end":
        os.truncate(path, path.stat().st_size - 8192)
    else:
        blank_the_root_of(path, part)
    with pytest.raises(OSError, match="active-vision repair"):
        Recognizer(path)
    damaged = path.read_bytes()
    assert repair(path).file.read_bytes() == damaged
    with Recognizer(path) as eye:
        assert [eye.classify(thing(seed)).label for seed in (0, 1)] == ["mug", "cup"]


@pytest.mark.parametrize("harm", ["text", "foreign", "newer"])
def test_repair_leaves_alone_what_it_does_not_understand(path, harm):
    HARMS[harm](path)
    before = path.read_bytes()
    with pytest.raises(OSError, match=r"memory\.db"):
        repair(path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_backup_made_during_teaching_is_whole_and_private(path):
    with Recognizer(path) as eye, ThreadPoolExecutor(1) as pool:
        three = [eye.prepare("pen", thing(seed)) for seed in range(3)]
        lessons = pool.map(eye.learn_prepared, [three] * 10)
        copies = [backup(path, path.with_name(f"{k}.db")) for k in range(8)]
        assert len(list(lessons)) == 10
    assert all(copy.views % 3 == 2 and not copy.lost for copy in copies)
    assert sum(Recognizer(copies[-1].file).view_counts.values()) == copies[-1].views
    assert copies[-1].file.stat().st_mode & 0o777 == 0o600
    with pytest.raises(OSError, match="exists"):
        backup(path, path)


@pytest.mark.parametrize("replace", [shutil.copyfile, os.replace])
def test_a_file_that_is_replaced_while_in_use_is_loaded_again(path, replace):
    """The other file has the same labels, view numbers and count of transactions."""
    with Recognizer(other := path.with_name("other.db")) as eye:
        eye.learn_all([("mug", thing(7), None), ("cup", thing(8), None)])
        eye.learn("pen", thing(9))
    with Recognizer(path) as eye:
        eye.learn("pen", thing(2))
        replace(other, path)
        with pytest.raises(ValueError, match="another 'pen'"):
            eye.undo()
        eye.learn("box", thing(3))
        for each in (eye, Recognizer(path)):
            labels = [each.classify(thing(seed)).label for seed in (7, 8, 9, 3)]
            assert labels == ["mug", "cup", "pen", "box"]
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_file_that_is_moved_or_half_copied_is_refused_until_it_is_back(path):
    with Recognizer(path) as eye:
        whole = path.rename(path.with_name("away.db")).read_bytes()
        with pytest.raises(OSError, match="moved or deleted"):
            eye.learn("pen", thing(2))
        assert not path.exists()
        for part in (b"", whole[: len(whole) // 2]):
            path.write_bytes(part)
            with pytest.raises(OSError, match=r"memory\.db"):
                eye.learn("pen", thing(2))
            assert path.read_bytes() == part
        path.write_bytes(whole)
        eye.learn("pen", thing(2))
    assert Recognizer(path).labels == ["cup", "mug", "pen"]


def test_two_users_of_one_file_see_each_other(path):
    with Recognizer(path) as first, Recognizer(path) as second, ThreadPoolExecutor(2) as pool:
        eyes = [first, second] * 4
        list(pool.map(lambda eye, seed: eye.learn("pen", thing(seed)), eyes, range(10, 18)))
        second.forget("mug")
        assert first.view_counts == second.view_counts == {"cup": 1, "pen": 8}


def test_other_settings_derive_again_from_the_pictures(path, capsys):
    revised = dataclasses.replace(PROFILES["default"], revision="another")
    for profile in ("paper", revised):
        with Recognizer(path, profile) as eye:
            assert eye.classify(turned(thing(0))).label == "mug"
        assert not capsys.readouterr().err, "progress bars are for terminals"
    kept = {name for (name,) in sql(path, "SELECT fingerprint FROM descriptions")}
    assert kept == {PROFILES["paper"].fingerprint, revised.fingerprint}


def test_deriving_again_tells_how_far_it_is(path, monkeypatch):
    sql(path, "DELETE FROM descriptions")
    seen, describe = [], Profile.describe
    activity = "describing the stored classes"
    monkeypatch.setattr(
        Profile, "describe", lambda *a: seen.append(under_way.get(activity)) or describe(*a)
    )
    Recognizer(path).close()
    assert seen[:2] == ["0 of 2", "1 of 2"] and not under_way


def test_the_file_is_private_and_forgets_for_good(path):
    with Recognizer(path) as eye:
        (view,) = eye.views("mug").values()
        traces = view.picture[1000:1032], view.picture[-100:-68]
        assert traces[0] in path.read_bytes()
        eye.forget("mug")
        assert not any(trace in path.read_bytes() for trace in traces)
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_format_1_opens_whole(tmp_path):
    """Never remake this file: it stands for the memories that users have."""
    with Recognizer(shutil.copy(HERE / "format-1.db", tmp_path)) as eye:
        assert eye.view_counts == {"mug": 2, "杯子": 1}
        assert [view.box for view in eye.views("杯子").values()] == [(8, 8, 80, 80)]
        assert eye.classify(turned(thing(0))).ranking[0].label == "mug"
        assert eye.learn("mug", thing(5)).views == 3


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(HERE / "format-1.db", tmp_path))


def test_format_1_becomes_format_2_with_its_first_new_view_and_not_before(old):
    with Recognizer(old) as eye, Recognizer(old) as other:
        before = eye.views("mug")
        example = eye.prepare("mug", thing(5), mask=thing(6)[..., 0])
        with pytest.raises(TypeError):  # half way through the transaction
            eye.learn_prepared([example, None])
        assert sql(old, "PRAGMA user_version") == [(1,)] and eye.views("mug") == before
        eye.learn_prepared([example])
        assert sql(old, "PRAGMA user_version") == [(2,)]
        assert list(other.views("mug").values()) == [*before.values(), example.view]


def test_format_1_is_repaired_and_if_read_only_is_read_and_left_alone(old, monkeypatch):
    before, copy = old.read_bytes(), backup(old, old.with_name("copy.db"))
    original, *counts = repair(old)
    assert counts == [3, []] and original.read_bytes() == before
    views = Recognizer(copy.file).views("mug")
    make_read_only(original, monkeypatch)
    with Recognizer(original) as eye:
        assert eye.views("mug") == views and len(views) == 2
        with pytest.raises(OSError, match="readonly"):
            eye.learn("pen", thing(2))
    assert original.read_bytes() == before


def test_a_mask_is_under_the_checksum(path):
    Recognizer(path).learn("pen", thing(2), mask=thing(3)[..., 0])
    flip_a_byte_of(path, "views WHERE label = 'pen'", "mask")
    assert Recognizer(path).damaged_views == {"pen": [3]}


@pytest.mark.parametrize("label", ["../x", "'; DROP TABLE views; --", "<b>", "=1+1", "42", "杯子"])
def test_labels_stay_text(path, label):
    Recognizer(path).learn(label, thing(2))
    assert Recognizer(path).classify(thing(2)).label == label


def test_spacing_and_unicode_form_make_one_class():
    with Recognizer() as eye:
        for label in ("café mug", " cafe\u0301\u00a0 mug\n"):
            eye.learn(label, thing(0))
        assert eye.view_counts == {"café mug": 2}
